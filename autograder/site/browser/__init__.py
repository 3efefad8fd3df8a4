"""The code that runs in the browser's Python.

`start.py` loads and adapts our packages, and `requests.py` answers the page. The build also uses
`notebooks`, `outputs` and `steps`.
"""

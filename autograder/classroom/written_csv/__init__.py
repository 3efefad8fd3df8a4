"""written.csv, in which people mark written answers with a spreadsheet.

`writing.py` lists the answers, `reading.py` reads a filled-in copy, and `taking.py` enters its
marks.
"""

"""From a download to work that is filed in submitted/. The work goes one way, in this order:

1. `download.py` lists the files of the zip or the folder.
2. `owners.py` works out whose each file is, which makes a delivery for each student.
3. `choosing.py` picks the notebooks to grade from each delivery, and `other_files.py` the
   modules and data that an instructor's own tests may need.
4. `filing.py` puts what was picked in the student's folder (`folder.py`), unless the work on file
   is later.

`plan.py` takes steps 1 and 2, and opens the sheet. Nothing is written before step 4.
"""

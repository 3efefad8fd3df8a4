"""The one judge behind `check`, `cartlib check` and class grading. Start reading at verdict.py."""

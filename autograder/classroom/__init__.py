"""The instructor's side: a course, its handouts, and grading a class.

`grade` runs three steps, each of which can be repeated at no cost:
intake (download, platforms, intake) files one notebook per student under submitted/;
marking (paper, work, marking, assignment) judges those that changed, as `nbgrader autograde` does;
and the results (marks, sheet, pages) are written afresh from the gradebook.
"""

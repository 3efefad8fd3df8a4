"""Tools for those who write the course: `python -m autograder.authoring --help`."""

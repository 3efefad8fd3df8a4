"""The functions of the lessons, one module to a lesson, in the order that they are taught.

A body between solution markers is an exercise. The other functions are given to the student.
"""

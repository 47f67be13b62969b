"""A rule as a program of steps over named values, and the lifting of plain Python into one."""

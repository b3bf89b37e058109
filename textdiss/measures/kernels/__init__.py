"""The compiled loops behind the word measures.

Importing numba takes half a second, and compiling a loop takes a few seconds more the first time.
So each of these modules is imported by the function that needs it, and only for a job that is
large enough to repay that. No result depends on the number of threads.
"""

"""The programs that call a solution, one for each language. They import nothing of ours.

A harness is given FILE FIRST STEP LAST. For n = FIRST, FIRST + STEP, ... up to LAST, it calls the
solution in a fresh state, and adds a line with the answer to FILE. It may end after any answer, and
is then started again for the rest. On a fault, it says what happened on standard error, and fails.
"""

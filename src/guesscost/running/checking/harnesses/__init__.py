"""The programs that call a solution, one for each language. They import nothing of ours."""

"""The statistics, on numpy and scipy alone. docs/method.md gives the formulas.

Shapes in docstrings: n rows, m variables, q groups.
"""

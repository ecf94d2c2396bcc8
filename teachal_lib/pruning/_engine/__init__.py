"""Algorithm 1 compiled by numba, with all that only speed needs. ../algorithm1.py defines it."""

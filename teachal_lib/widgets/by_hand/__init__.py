"""Steppers on problems small enough to check by hand. Each reads a run of the library."""

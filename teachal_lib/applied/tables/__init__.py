"""Read a user's table."""

from .table import Table, read_table

__all__ = ["Table", "read_table"]

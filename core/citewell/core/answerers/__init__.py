"""The ways to answer, a file each. table.py chooses among them."""

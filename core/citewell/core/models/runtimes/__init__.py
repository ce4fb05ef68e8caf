"""What runs a model. table.py chooses."""

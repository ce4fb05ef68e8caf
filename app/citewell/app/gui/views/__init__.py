"""Widgets. They show state and pass on wishes; the work is done elsewhere."""

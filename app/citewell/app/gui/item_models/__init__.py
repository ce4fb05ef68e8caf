"""Rows for Qt's lists and tables."""

"""The window's tabs, and the sidebar beside them."""

"""What the window holds and does, apart from how it looks."""

"""Putting a prompt to the generator, and turning its tokens back into people's text."""

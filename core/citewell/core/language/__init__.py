"""English words and grammar, as the rest of the core needs them."""

"""Models run by transformers in torch: the reference, and what runs on a GPU."""

"""The shared vocabulary, as frozen dataclasses."""

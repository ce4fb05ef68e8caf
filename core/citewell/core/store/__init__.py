"""Knowledge bases: one SQLite file each, and the indexes derived from it."""

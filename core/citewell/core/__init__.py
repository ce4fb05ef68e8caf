"""Everything Citewell can do, with no interface. See docs/architecture.md."""

"""The two interfaces to the core: the command line and the window."""

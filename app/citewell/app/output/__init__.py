"""Records as JSON, text, exports and wording, for the command line and the window alike."""

"""Files to passages: a reader for each format, and the chunker they all feed."""

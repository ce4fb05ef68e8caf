"""Retrieval-augmented generation as Lewis et al. (2020, arXiv:2005.11401) define it."""

"""Scoring a set of questions: retrieval, reading and declining, each on its own."""

"""What a person has asked of a knowledge base, and corrected. It never counts as evidence."""

"""How far an answer can be relied on: confidence, support and disagreement."""

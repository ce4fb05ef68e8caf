"""The tuned path: BERT and T5 checkpoints rewritten as 8-bit graphs for ONNX Runtime."""

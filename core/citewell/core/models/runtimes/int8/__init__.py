"""The default runtime: checkpoints rewritten as 8-bit graphs for ONNX Runtime."""

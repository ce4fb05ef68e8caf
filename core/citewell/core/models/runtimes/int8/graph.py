"""Writing an ONNX graph, and the quantised matrix products that are nearly all of its work."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

FLOAT, INTEGER = TensorProto.FLOAT, TensorProto.INT64
_CONTRIBUTED = {
    "DynamicQuantizeMatMul", "FastGelu", "FusedMatMul", "GroupQueryAttention",
    "MatMulIntegerToFloat", "MultiHeadAttention", "QuickGelu",
}  # fmt: skip
_PAGE = 4096
MIDDLE = np.uint8(128)
_FINE = 254  # How many of the remainder's steps make one step of the first eight bits.


class Graph:
    """Values are names. Large constants go straight to `weights`, which the runtime maps."""

    def __init__(self, weights: BinaryIO) -> None:
        self._weights = weights
        self._nodes: list[onnx.NodeProto] = []
        self._inputs: list[onnx.ValueInfoProto] = []
        self._constants: list[TensorProto] = []

    def input(self, name: str, kind: int, rank: int) -> str:
        self._inputs.append(helper.make_tensor_value_info(name, kind, [None] * rank))
        return name

    def constant(self, value: Any) -> str:
        array, name = np.asarray(value), f"c{len(self._constants)}"
        if array.dtype == np.float64:
            array = array.astype(np.float32)
        if array.nbytes < _PAGE:
            self._constants.append(numpy_helper.from_array(array, name))
            return name
        self._weights.write(bytes(-self._weights.tell() % _PAGE))
        kind = helper.np_dtype_to_tensor_dtype(array.dtype)
        tensor = TensorProto(name=name, data_type=kind, dims=array.shape, data_location="EXTERNAL")
        place = Path(self._weights.name).name, self._weights.tell(), array.nbytes
        for key, entry in zip(("location", "offset", "length"), place, strict=True):
            tensor.external_data.add(key=key, value=str(entry))
        self._weights.write(np.ascontiguousarray(array).data)
        self._constants.append(tensor)
        return name

    def op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        return self.ops(kind, 1, *inputs, **attributes)[0]

    def ops(self, kind: str, count: int, *inputs: Any, **attributes: Any) -> list[str]:
        """An operator with `count` outputs. An input that isn't a name becomes a constant."""
        names = [each if isinstance(each, str) else self.constant(each) for each in inputs]
        outputs = [f"n{len(self._nodes)}_{n}" for n in range(count)]
        domain = "com.microsoft" if kind in _CONTRIBUTED else ""
        self._nodes.append(helper.make_node(kind, names, outputs, domain=domain, **attributes))
        return outputs

    def linear(self, x: str, weight: Any, bias: Any = "") -> str:
        """x Wᵀ + b, with one 8-bit scale for all of x. So x must hold a single text."""
        return self.op("DynamicQuantizeMatMul", x, *quantised(weight), "", bias)

    def linear_by_token(self, x: str, *weights: Any) -> list[str]:
        """x Wᵀ for each W and x [1, tokens, width], with an 8-bit scale for each token: for values
        with large outliers. These arrays outgrow the cache, so none is copied that needn't be."""
        size = self._step(x)
        middles = self.op("Expand", MIDDLE, self.op("Shape", x, start=1, end=2))
        bytes_ = self.op("QuantizeLinear", x, self.op("Reshape", size, [-1]), middles, axis=1)
        return [self.op("Mul", self._product(bytes_, weight), size) for weight in weights]

    def fine_linear(self, x: str, *weights: Any) -> list[str]:
        """The same for Ws of one shape, with each token's values in two bytes.

        With one, the last bit of a sum can tip a rounding and move a score by a hundredth, and
        that bit depends on the rest of the batch. Decoding waits on memory, not arithmetic, so
        the second byte costs little.
        """
        size = self._step(x)
        steps = self.op("Div", x, size)
        whole = self.op("Round", steps)
        rest = self.op("Mul", self.op("Sub", steps, whole), float(_FINE))
        bytes_ = self.op("QuantizeLinear", self.op("Concat", whole, rest, axis=1), 1.0, MIDDLE)
        both = self._product(bytes_, np.concatenate(weights))
        coarse, fine = self.ops("Split", 2, both, axis=1, num_outputs=2)
        joined = self.op("Mul", self.op("Add", coarse, self.op("Mul", fine, 1 / _FINE)), size)
        count = len(weights)
        return (
            self.ops("Split", count, joined, axis=-1, num_outputs=count) if count > 1 else [joined]
        )

    def save(self, path: Path, outputs: Sequence[str]) -> None:
        described = [helper.make_tensor_value_info(name, FLOAT, None) for name in outputs]
        graph = helper.make_graph(self._nodes, path.stem, self._inputs, described, self._constants)
        versions = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
        model = helper.make_model(graph, opset_imports=versions, ir_version=10)
        path.write_bytes(model.SerializeToString())

    def _step(self, x: str) -> str:
        """For each token, the size of step that puts its values within ±127."""
        high, low = (self.op(kind, x, [-1]) for kind in ("ReduceMax", "ReduceMin"))
        largest = self.op("Max", high, self.op("Neg", low))
        return self.op("Add", self.op("Mul", largest, 1 / 127), 1e-20)

    def _product(self, bytes_: str, weight: Any) -> str:
        integers, scales = quantised(weight)
        return self.op("MatMulIntegerToFloat", bytes_, integers, 1.0, scales, MIDDLE)


def quantised(weight: Any) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """A torch-style [outputs, inputs] matrix as [inputs, outputs] bytes, with each output's scale.

    An x86 processor without VNNI adds each two neighbouring products in 16 bits, and clips the
    sum. So no two neighbours may add up to more than 128, which gives up about half a bit.
    """
    matrix = np.asarray(weight, np.float32)
    pairs = np.abs(matrix[:, :-1:2] + matrix[:, 1::2])
    scales = np.maximum(np.abs(matrix).max(1), pairs.max(1)) / 127 + 1e-20
    return np.rint(matrix / scales[:, None]).astype(np.int8).T, scales

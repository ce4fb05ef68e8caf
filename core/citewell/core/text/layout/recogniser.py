"""Reading the picture of one line, with PP-OCR's recogniser and most of its work in 8 bits."""

import math
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper
from PIL import Image

from citewell.core.text.scripts import tidy

_HEIGHT = 48
_LEAST_WIDTH = 320
_TALL = 1.5  # From this height to width, a line is taken to run downwards.
_LEAST_WEIGHTS = 96 * 192  # Smaller convolutions gain less than their rounding costs.


class Recogniser:
    """It may be called from several threads."""

    def __init__(self, session: Any, characters: str) -> None:
        self._session, self._characters = session, ["", *characters.splitlines(), " "]

    def read(self, strip: Image.Image) -> tuple[str, float]:
        """The text, by greedy CTC decoding, and the mean probability of its characters."""
        if strip.height >= _TALL * strip.width:
            strip = strip.rotate(90, expand=True)
        width = math.ceil(_HEIGHT * strip.width / strip.height)
        pixels = np.asarray(strip.resize((width, _HEIGHT), Image.Resampling.BILINEAR), np.float32)
        line = np.zeros((1, 3, _HEIGHT, max(width, _LEAST_WIDTH)), np.float32)
        line[..., :width] = pixels.transpose(2, 0, 1)[::-1] / 127.5 - 1  # Blue comes first.
        steps = self._session.run(None, {"x": line})[0][0]  # [steps, characters]
        best = steps.argmax(1)
        (kept,) = np.nonzero((best != 0) & (np.diff(best, prepend=0) != 0))
        text = "".join(self._characters[each] for each in best[kept])
        return tidy(text), float(steps[kept, best[kept]].sum() / max(len(kept), 1))


def quantised(stored: bytes) -> tuple[bytes, str]:
    """The model, and the characters that it knows.

    Each large 1×1 convolution, with the bias that is added next, becomes an 8-bit product.
    """
    model = onnx.load_from_string(stored)
    graph, nodes = model.graph, []
    constants = {each.name: each for each in graph.initializer}
    waiting = iter(graph.node)
    for node in waiting:
        weight = constants.get(node.input[1]) if node.op_type == "Conv" else None
        if weight and weight.dims[2:] == [1, 1] and math.prod(weight.dims) >= _LEAST_WEIGHTS:
            after = next(waiting)
            if after.op_type == "Add" and (bias := constants.get(after.input[1])):
                nodes += _product(graph, node.input[0], weight, bias, after.output[0])
            else:
                nodes += [node, after]
        else:
            nodes.append(node)
    graph.ClearField("node")
    graph.node.extend(nodes)
    model.opset_import.append(helper.make_opsetid("com.microsoft", 1))
    characters = next(each.value for each in model.metadata_props if each.key == "character")
    return model.SerializeToString(), characters


def _product(
    graph: onnx.GraphProto, x: str, weight: onnx.TensorProto, bias: onnx.TensorProto, y: str
) -> list[onnx.NodeProto]:
    """Channels go last for it. The runtime cancels the transposes between two of these."""
    matrix = numpy_helper.to_array(weight)[:, :, 0, 0]
    # An x86 processor without VNNI adds two neighbouring products in 16 bits, and clips the sum.
    pairs = np.abs(matrix[:, ::2] + matrix[:, 1::2])
    scales = np.maximum(np.abs(matrix).max(1), pairs.max(1)) / 127 + np.float32(1e-20)
    arrays = {
        f"{y}.steps": np.rint(matrix.T / scales).astype(np.int8),
        f"{y}.scales": scales,
        f"{y}.bias": numpy_helper.to_array(bias).ravel(),
    }
    graph.initializer.extend(numpy_helper.from_array(arrays[name], name) for name in arrays)
    inputs = f"{y}.in", f"{y}.steps", f"{y}.scales", "", f"{y}.bias"
    return [
        helper.make_node("Transpose", [x], [f"{y}.in"], perm=[0, 2, 3, 1]),
        helper.make_node("DynamicQuantizeMatMul", inputs, [f"{y}.out"], domain="com.microsoft"),
        helper.make_node("Transpose", [f"{y}.out"], [y], perm=[0, 3, 1, 2]),
    ]

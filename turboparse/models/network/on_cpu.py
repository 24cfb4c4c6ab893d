"""The encoder in ONNX Runtime, with its products of matrices in 8-bit integers.

ONNX Runtime's own quantisation takes one scale from a whole batch. Here each piece has its own, so that no
sentence affects another.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

import numpy as np
import onnx
import onnxruntime
from numpy.typing import NDArray
from onnx.helper import make_empty_tensor_value_info, make_node, make_opsetid, make_tensor_value_info

from turboparse.models.network.pieces import Window, batches
from turboparse.models.network.stored import CASINGS, FineTuned, Forward, guarded

OPSET = 20
INPUT = "embedded"
BATCH_PIECES = 256  # more would no longer fit the processor's cache
# Arithmetic and changes of shape: nothing that loops, branches or reads a file.
OPERATIONS = """
Abs Add And Cast Ceil Clip Concat Constant ConstantOfShape Conv Cos Div Equal Erf Exp Expand Flatten
Floor Gather GatherElements Gelu Gemm Greater GreaterOrEqual Identity LayerNormalization Less
LessOrEqual Log MatMul Max Min Mod Mul Neg Not Or Pad Pow Range Reciprocal ReduceMean Relu Reshape Shape
Sigmoid Sign Sin Slice Softmax Split Sqrt Squeeze Sub Tanh Tile Transpose Unsqueeze Where
"""
CONSTANTS = {
    "last axis": np.array([-1]),
    "tiny": np.array(1e-12, np.float32),
    "step": np.array(1 / 127, np.float32),
    "zero": np.array(128, np.uint8),
}


def checked_graph(stored: bytes) -> Any:
    graph = onnx.load_from_string(stored).graph
    for node in graph.node:
        if (
            node.domain
            or node.op_type not in OPERATIONS.split()
            or any(one.t.external_data for one in node.attribute)
        ):
            raise ValueError(f"the encoder uses the operation {node.op_type[:40]}, which is not supported")
    return graph


def multiplied(graph: Any) -> dict[str, str]:
    """The weights that are only ever a linear layer's matrix, by the name of their transposed copy."""
    weights = {one.name for one in graph.input} - {INPUT}
    found = {
        one.output[0]: one.input[0]
        for one in graph.node
        if one.op_type == "Transpose" and one.input[0] in weights
    }
    others = {name for one in graph.node for name in one.input[: 1 if one.op_type == "MatMul" else None]}
    return {copy: name for copy, name in found.items() if copy not in others}


def _rounding(rows: str, name: str, is_centred: bool) -> list[Any]:
    given = f"{name}:even" if is_centred else rows
    return [
        *[make_node("Sub", [rows, f"{name}:mean"], [f"{name}:centred"])] * is_centred,
        *[make_node("Mul", [f"{name}:centred", f"{name}:columns"], [given])] * is_centred,
        make_node("Abs", [given], [f"{name}:abs"]),
        make_node("ReduceMax", [f"{name}:abs", "last axis"], [f"{name}:largest"]),
        make_node("Add", [f"{name}:largest", "tiny"], [f"{name}:scale"]),
        make_node("Div", [given, f"{name}:scale"], [f"{name}:unit"]),
        make_node("QuantizeLinear", [f"{name}:unit", "step", "zero"], [f"{name}:rounded"]),
    ]


def _product(rows: str, matrix: str, result: str) -> list[Any]:
    inputs = [f"{rows}:rounded", f"{matrix}:values", "step", f"{matrix}:scales", "zero"]
    return [
        make_node("MatMulIntegerToFloat", inputs, [f"{result}:unit"], domain="com.microsoft"),
        make_node("Mul", [f"{result}:unit", f"{rows}:scale"], [result]),
    ]


def in_integers(encoder: FineTuned) -> Forward:
    session = guarded(_session, encoder)
    session.lent = encoder.matrices  # They must live as long as it does.

    def forward(windows: Sequence[Window]) -> Iterator[tuple[int, NDArray[np.float32]]]:
        """Only windows of one length run together, so that none is padded and none affects another."""
        lengths = [len(window.pieces) for window in windows]
        for _, alike in groupby(sorted(range(len(windows)), key=lengths.__getitem__), lengths.__getitem__):
            for places in batches(lengths, alike, BATCH_PIECES):
                embedded = encoder.embedded([windows[place] for place in places])
                for place, rows in zip(places, guarded(session.run, None, {INPUT: embedded})[0], strict=True):
                    yield place, rows[windows[place].firsts]

    return forward


def inputs_of_matrices(
    encoder: FineTuned, windows: Iterable[NDArray[np.float32]]
) -> Iterator[tuple[str, NDArray[np.float32]]]:
    """Each matrix's name, and all the rows that it is multiplied with."""
    graph = checked_graph(encoder.graph.tobytes())
    matrices = multiplied(graph)
    uses = [one.input for one in graph.node if one.op_type == "MatMul" and one.input[1] in matrices]
    names = [*dict.fromkeys(rows for rows, _ in uses)]
    session = _session(encoder, names)
    seen = [dict(zip(names, session.run(names, {INPUT: own[None]}), strict=True)) for own in windows]
    for name in dict.fromkeys(matrices[copy] for _, copy in uses):
        values = (own[rows] for own in seen for rows, copy in uses if matrices[copy] == name)
        yield name, np.concatenate([one.reshape(-1, one.shape[-1]) for one in values])


def _outside(name: str, shape: tuple[int, ...]) -> Any:
    kinds, place = onnx.TensorProto, {"key": "location", "value": "memory"}
    return kinds(
        name=name, data_type=kinds.INT8, dims=shape, data_location=kinds.EXTERNAL, external_data=[place]
    )


def _session(encoder: FineTuned, shown: Sequence[str] = ()) -> Any:
    """`shown` names values that are outputs too."""
    graph = checked_graph(encoder.graph.tobytes())
    matrices, nodes, rounded = multiplied(graph), [], dict[tuple[str, bytes], str]()
    weights: dict[str, Any] = encoder.weights | CONSTANTS
    for node in graph.node:
        if node.op_type == "MatMul" and node.input[1] in matrices:
            rows, name = node.input[0], matrices[node.input[1]]
            matrix, mean, result = encoder.matrices[name], encoder.means.get(name), node.output[0]
            # Queries, keys and values share one rounding.
            given = rounded.setdefault((rows, matrix.column_scales.tobytes()), own := f"{result}:input")
            nodes += _rounding(rows, given, mean is not None) * (given == own)
            nodes += _product(given, name, result if mean is None else f"{result}:centred")
            if mean is not None:
                weights[f"{given}:mean"], weights[f"{given}:columns"] = mean, matrix.column_scales
                weights[f"{result}:mean"] = (
                    np.einsum("oi,i", matrix.values, mean * matrix.column_scales) * matrix.scales
                )
                nodes.append(make_node("Add", [f"{result}:centred", f"{result}:mean"], [result]))
            weights[f"{name}:scales"] = matrix.scales
        elif node.output[0] not in matrices:
            nodes.append(node)
    # The runtime reads the matrices where they lie. Within the graph they would be copied three times more.
    lent = {name: encoder.matrices[name].values for name in matrices.values()}
    nodes[:0] = [make_node("Transpose", [name], [f"{name}:values"]) for name in lent]
    used = dict.fromkeys(name for node in nodes for name in node.input if name in weights)
    entry = make_tensor_value_info(
        INPUT, onnx.TensorProto.FLOAT, ["windows", "pieces", weights[CASINGS].shape[1]]
    )
    model = onnx.helper.make_model(
        onnx.helper.make_graph(
            nodes, "encoder", [entry], [*graph.output, *map(make_empty_tensor_value_info, shown)]
        ),
        opset_imports=[make_opsetid("", OPSET), make_opsetid("com.microsoft", 1)],
        ir_version=9,
    )
    model.graph.initializer.extend(onnx.numpy_helper.from_array(weights[name], name) for name in used)
    model.graph.initializer.extend(_outside(name, values.shape) for name, values in lent.items())
    options = onnxruntime.SessionOptions()
    options.add_external_initializers(
        [*lent], [*map(onnxruntime.OrtValue.ortvalue_from_numpy, lent.values())]
    )
    options.intra_op_num_threads, options.log_severity_level = 1, 4  # The command has threads of its own.
    return onnxruntime.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])

"""The encoder in ONNX Runtime, with its products of matrices in 8-bit integers.

ONNX Runtime's own quantisation takes one scale from a whole batch. Here each piece has its own, so that no
sentence affects another.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
import onnx
import onnxruntime
from numpy.typing import NDArray
from onnx.helper import make_empty_tensor_value_info, make_node, make_opsetid, make_tensor_value_info

from turboparse.errors import TurboparseError
from turboparse.models.network.stored import CASINGS, FineTuned, Forward

OPSET = 20
INPUT = "embedded"
WORTH_CENTRING = 0.75  # of the largest value, at most, is left
# Arithmetic and changes of shape: nothing that loops, branches or reads a file.
OPERATIONS = """
Abs Add And Cast Ceil Clip Concat Constant ConstantOfShape Cos Div Equal Erf Exp Expand Flatten Floor
Gather GatherElements Gelu Gemm Greater GreaterOrEqual Identity LayerNormalization Less LessOrEqual
Log MatMul Max Min Mod Mul Neg Not Or Pow Range Reciprocal ReduceMean Relu Reshape Shape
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


def _rounding(name: str, is_centred: bool) -> list[Any]:
    given = f"{name}:centred" if is_centred else name
    return [
        *[make_node("Sub", [name, f"{name}:mean"], [given])] * is_centred,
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
    session = _guarded(_session, encoder)
    return lambda embedded: _guarded(session.run, None, {INPUT: embedded})[0]


def learn_means(encoder: FineTuned, windows: Iterable[NDArray[np.float32]]) -> dict[str, NDArray[np.float32]]:
    """In some encoders a few dimensions are always huge, and would leave the others few of the 8 bits."""
    graph = checked_graph(encoder.graph.tobytes())
    matrices = multiplied(graph)
    names = [*{one.input[0]: 0 for one in graph.node if one.op_type == "MatMul" and one.input[1] in matrices}]
    session, means = _session(encoder, names), {}
    seen = [session.run(names, {INPUT: embedded[None]}) for embedded in windows]
    for name, *values in zip(names, *seen, strict=True):
        rows = np.concatenate([one.reshape(-1, one.shape[-1]) for one in values])
        if abs(rows - rows.mean(0)).max(1).mean() < WORTH_CENTRING * abs(rows).max(1).mean():
            means[name] = rows.mean(0)
    return means


def _guarded(function: Callable[..., Any], *arguments: Any) -> Any:
    try:
        return function(*arguments)
    except MemoryError:
        raise
    except Exception as error:  # ONNX Runtime has a class for each kind of fault.
        raise TurboparseError(f"the encoder cannot be run ({str(error)[:200]})") from None


def _session(encoder: FineTuned, shown: Sequence[str] = ()) -> Any:
    """`shown` names values that are outputs too."""
    graph = checked_graph(encoder.graph.tobytes())
    matrices, nodes, rounded = multiplied(graph), [], set()
    weights: dict[str, Any] = encoder.weights | CONSTANTS
    for node in graph.node:
        if node.op_type == "MatMul" and node.input[1] in matrices:
            rows, name = node.input[0], matrices[node.input[1]]
            matrix, mean, result = encoder.matrices[name], encoder.means.get(rows), node.output[0]
            nodes += _rounding(rows, mean is not None) * (rows not in rounded)
            nodes += _product(rows, name, result if mean is None else f"{result}:centred")
            if mean is not None:
                weights[f"{rows}:mean"] = mean
                weights[f"{result}:mean"] = np.einsum("oi,i", matrix.values, mean) * matrix.scales
                nodes.append(make_node("Add", [f"{result}:centred", f"{result}:mean"], [result]))
            rounded.add(rows)
            weights[f"{name}:values"] = matrix.values.T
            weights[f"{name}:scales"] = matrix.scales
        elif node.output[0] not in matrices:
            nodes.append(node)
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
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 4  # The command has threads of its own.
    return onnxruntime.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])

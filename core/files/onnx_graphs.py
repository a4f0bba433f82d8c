"""A network as an ONNX model that takes and gives the user's own units."""

import json
from importlib.metadata import version

import numpy as np
from numpy.typing import ArrayLike, DTypeLike
from onnx import NodeProto, TensorProto, helper, numpy_helper

from ovule.core.substrate import INPUT, OUTPUT, Substrate
from ovule.core.substrate.encoding import Column, Encoding
from ovule.core.substrate.individual import Sheet
from ovule.core.substrate.kernels.running import STEEPNESS

OPSET = 13
_IR_VERSION = 7  # That of the opset's own release. A runtime refuses any newer than itself.


class _Graph:
    """Each method adds a value and returns its name."""

    def __init__(self) -> None:
        self.nodes: list[NodeProto] = []
        self.constants: dict[str, TensorProto] = {}

    def constant(self, values: ArrayLike, dtype: DTypeLike = np.float32, name: str = "") -> str:
        name = name or f"constant_{len(self.constants)}"
        if name not in self.constants:
            self.constants[name] = numpy_helper.from_array(np.asarray(values, dtype), name)
        return name

    def add(self, operator: str, *inputs: str, name: str = "", **attributes: float) -> str:
        name = name or f"{operator.lower()}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [name], name))
        self.nodes[-1].attribute.extend(helper.make_attribute(*it) for it in attributes.items())
        return name

    def columns(self, table: str, places: ArrayLike) -> str:
        return self.add("Gather", table, self.constant(places, np.int64), axis=1)


def to_onnx(network: Substrate, encoding: Encoding, name: str) -> bytes:
    """It computes `encoding.answers(network, x)`, in single precision."""
    graph = _Graph()
    answers = _unscaled(
        graph, _output(graph, _scaled(graph, encoding), network, encoding), encoding
    )
    rows, columns = encoding.output_shape
    gives = (rows, columns) if rows > 1 else (columns,)
    graph.add("Reshape", answers, graph.constant([-1, *gives], np.int64), name="y")
    x, y = [
        helper.make_tensor_value_info(end, TensorProto.FLOAT, ["batch", *shape])
        for end, shape in (("x", encoding.row_shape), ("y", gives))
    ]
    model = helper.make_model(
        helper.make_graph(graph.nodes, name or "network", [x], [y], [*graph.constants.values()]),
        opset_imports=[helper.make_opsetid("", OPSET)],
        ir_version=_IR_VERSION,
        producer_name="Ovule",
        producer_version=version("ovule"),
    )
    names = {"inputs": _described(encoding.inputs), "targets": _described(encoding.targets)}
    helper.set_model_props(model, names)
    return bytes(model.SerializeToString())


def _described(columns: tuple[Column, ...]) -> str:
    return json.dumps([{"name": it.name, "categories": it.categories} for it in columns])


def _scaled(graph: _Graph, encoding: Encoding) -> str:
    """As `Encoding.scaled`, and bits from −1 to 1 as the first sheet holds them."""
    raw = graph.add("Flatten", "x", axis=1) if encoding.image else "x"
    owners = [at for at, column in enumerate(encoding.inputs) for _ in range(column.width)]
    columns = [encoding.inputs[at] for at in owners]
    is_choice = [bool(column.categories) for column in columns]
    if any(is_choice):
        raw = graph.columns(raw, owners)
    values = graph.add("Sub", raw, graph.constant([column.offset for column in columns]))
    values = graph.add("Div", values, graph.constant([column.scale for column in columns]))
    values = graph.add("Where", graph.add("IsNaN", values), graph.constant(0), values)
    if any(is_choice):
        codes = graph.constant([code for it in encoding.inputs for code in range(it.width)])
        chosen = graph.add("Cast", graph.add("Equal", raw, codes), to=TensorProto.FLOAT)
        values = graph.add("Where", graph.constant(is_choice, np.bool_), chosen, values)
    if encoding.bits:
        values = graph.add("Sub", graph.add("Add", values, values), graph.constant(1))
    return values


def _output(graph: _Graph, inputs: str, network: Substrate, encoding: Encoding) -> str:
    """The steps of a sequence are written out, which every runtime can follow."""
    size, weights, biases = network.sheets[0].size, network.weights, network.biases
    remembers = any(mapping.kind == "recurrent" for mapping in network.mappings)
    now: dict[str, str] = {}
    for step in range(0 if remembers else encoding.steps - 1, encoding.steps):
        shown = np.arange(size) + step * size
        before, now = now, {INPUT: graph.columns(inputs, shown) if encoding.steps > 1 else inputs}
        for sheet in network.sheets[1:]:
            total = graph.constant(biases[sheet.id], name=f"biases {sheet.id}")
            heard = [
                (source, weights[it.node].T, f"weights {it.node}")
                for it in network.mappings
                if it.target == sheet.id
                and (source := (before if it.kind == "recurrent" else now).get(it.source))
            ]
            # A sheet that hears nothing still needs a row for each of the batch's.
            silence = now[INPUT], np.zeros((size, sheet.size)), f"silence {sheet.id}"
            for source, matrix, name in heard or [silence]:
                product = graph.add("MatMul", source, graph.constant(matrix, name=name))
                total = graph.add("Add", product, total)
            now[sheet.id] = _activated(graph, total, sheet, network.bits)
    return now[OUTPUT]


def _activated(graph: _Graph, total: str, sheet: Sheet, bits: bool) -> str:
    if sheet.id != OUTPUT:
        return graph.add("LeakyRelu", total, alpha=float(sheet.leak))
    if not bits:
        return total
    squashed = graph.add("Softsign", graph.add("Mul", total, graph.constant(STEEPNESS)))
    half = graph.constant(0.5)
    return graph.add("Add", graph.add("Mul", squashed, half), half)


def _unscaled(graph: _Graph, outputs: str, encoding: Encoding) -> str:
    """As `Encoding.unscaled`."""
    columns = [column for column in encoding.targets for _ in range(column.width)]
    values = graph.add("Mul", outputs, graph.constant([column.scale for column in columns]))
    values = graph.add("Add", values, graph.constant([column.offset for column in columns]))
    if not any(column.bounds for column in columns):
        return values
    low, high = np.array([column.bounds or (-np.inf, np.inf) for column in columns]).T
    return graph.add("Min", graph.add("Max", values, graph.constant(low)), graph.constant(high))

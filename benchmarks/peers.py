"""Other ways to render a genome, each written as well as its tool allows.

Each takes a genome and a size, does its preparation, and returns a function that paints.
"""

import ctypes
import math
import subprocess
from collections.abc import Callable
from functools import partial
from graphlib import TopologicalSorter
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from typing import Any

import numpy as np
from neat.nn import FeedForwardNetwork
from numpy.typing import NDArray

from ovule.core.genome import PICTURE_INPUTS, Genome, Link, Node
from ovule.core.genome.graph import prune

Pixels = NDArray[np.uint8]
Painter = Callable[[], Pixels]

C_FLAGS = "-O3 -march=native -ffast-math -fno-tree-pre -fno-thread-jumps -mprefer-vector-width=512"

_C_ACTIVATIONS = {
    "identity": "z",
    "abs": "fabsf(z)",
    "sin": "sinf(z)",
    "cos": "cosf(z)",
    "relu": "fmaxf(z, 0)",
    "saw": "z - floorf(z + .5f)",
    "gaussian": "expf(fmaxf(-z * z, -80))",
    "signed_gaussian": "2 * expf(fmaxf(-z * z, -80)) - 1",
    "sigmoid": "2 / (1 + expf(clip(-z, -80, 80))) - 1",
    "tanh": "2 / (1 + expf(clip(-2 * z, -80, 80))) - 1",
    "positive_tanh": "2 / (1 + expf(clip(-2 * z, -80, 0))) - 1",
}
_C_SOURCE = """
#include <math.h>
#define clip(v, low, high) fminf(fmaxf(v, low), high)
#define level(v) fminf(fabsf(v), 1)
static inline float hsb(float n, float h, float s, float b) {
    float k = n + 6 * (h - floorf(h));
    k -= k < 6 ? 0 : 6;
    return level(b) * (1 - clip(s, 0, 1) * clip(fminf(k, 4 - k), 0, 1));
}
void paint(unsigned char *restrict pixels) {
    for (int row = 0; row < SIZE; row++) {
        int rgb[3][SIZE];
        for (int column = 0; column < SIZE; column++) {
            float x = (2 * column + 1.f - SIZE) / SIZE, y = (2 * row + 1.f - SIZE) / SIZE;
            float d = sqrtf(x * x + y * y), angle = atan2f(y, x), bias = 1, z;
            BODY
        }
        for (int column = 0; column < SIZE; column++)
            for (int c = 0; c < 3; c++) pixels[3 * (row * SIZE + column) + c] = rgb[c][column];
    }
}
"""


def _activations(m: Any) -> dict[str, Callable[[Any], Any]]:
    """From a module of mathematics: numpy for arrays, or its like for single numbers."""
    return {
        "identity": lambda z: z,
        "abs": abs,
        "sin": m.sin,
        "cos": m.cos,
        "relu": lambda z: m.maximum(z, 0),
        "saw": lambda z: z - m.floor(z + 0.5),
        "gaussian": lambda z: m.exp(-z * z),
        "signed_gaussian": lambda z: 2 * m.exp(-z * z) - 1,
        "sigmoid": lambda z: m.tanh(0.5 * z),
        "tanh": m.tanh,
        "positive_tanh": lambda z: m.maximum(m.tanh(z), 0),
    }


def _live_nodes(genome: Genome) -> list[tuple[Node, list[Link]]]:
    """The nodes that reach an output, each after its sources, with its incoming links."""
    genome = prune(genome)
    nodes = {node.id: node for node in genome.nodes}
    incoming: dict[str, list[Link]] = {name: [] for name in nodes}
    for link in genome.links:
        incoming[link.target].append(link)
    order = TopologicalSorter({name: [link.source for link in incoming[name]] for name in nodes})
    return [(nodes[name], incoming[name]) for name in order.static_order() if name in nodes]


def _inputs(size: int) -> dict[str, Any]:
    axis = (2 * np.arange(size, dtype=np.float32) + 1 - size) / size
    x, y = np.meshgrid(axis, axis)
    return {"x": x, "y": y, "d": np.hypot(x, y), "angle": np.arctan2(y, x), "bias": np.float32(1)}


def _to_pixels(genome: Genome, channels: list[Any], size: int) -> Pixels:
    if genome.colour == "hsb":
        hue, saturation, brightness = channels
        hue, saturation = 6 * (hue - np.floor(hue)), np.clip(saturation, 0, 1)
        brightness = np.minimum(np.abs(brightness), 1)
        sixths = [hue + n - np.float32(6) * (hue >= 6 - n) for n in (5, 3, 1)]
        dips = [np.clip(np.minimum(k, 4 - k), 0, 1) for k in sixths]
        levels = [brightness * (1 - saturation * dip) for dip in dips]
    else:
        levels = [np.minimum(np.abs(channel), 1) for channel in channels]
    rounded = [(level * 255 + 0.5).astype(np.uint8) for level in levels]
    pixels = np.empty((size, size, 3), np.uint8)
    for channel in range(3):
        pixels[..., channel] = rounded[channel % len(rounded)]
    return pixels


def with_numpy(genome: Genome, size: int) -> Painter:
    """Float32, one array a node. The inputs are made beforehand and the bias stays a scalar."""
    nodes, inputs, activations = _live_nodes(genome), _inputs(size), _activations(np)

    def paint() -> Pixels:
        values = dict(inputs)
        for node, links in nodes:
            terms = (link.weight * values[link.source] for link in links)
            z = next(terms, np.float32(0))
            for term in terms:
                if node.combine == "product":
                    z *= term
                else:
                    z += term
            values[node.id] = activations[node.activation](z)
        return _to_pixels(genome, [values[name] for name in genome.outputs], size)

    return paint


def with_neat_python(genome: Genome, size: int) -> Painter:
    """Its feed-forward network, pixel by pixel."""
    activations = _activations(SimpleNamespace(**vars(math), maximum=max))
    steps = [
        (
            node.id,
            activations[node.activation],
            math.prod if node.combine == "product" and links else sum,
            0.0,
            1.0,
            [(link.source, link.weight) for link in links],
        )
        for node, links in _live_nodes(genome)
    ]
    network = FeedForwardNetwork(list(PICTURE_INPUTS), list(genome.outputs), steps)
    points = np.stack(np.broadcast_arrays(*_inputs(size).values()), -1).reshape(-1, 5).tolist()

    def paint() -> Pixels:
        values = np.array([network.activate(point) for point in points])
        return _to_pixels(genome, list(values.T.reshape(-1, size, size)), size)

    return paint


def _c_body(genome: Genome) -> str:
    names = {name: name for name in PICTURE_INPUTS}
    lines = []
    for number, (node, links) in enumerate(_live_nodes(genome)):
        names[node.id] = f"n{number}"
        terms = [f"({link.weight:.9e}f * {names[link.source]})" for link in links]
        z = (" * " if node.combine == "product" else " + ").join(terms) or "0"
        lines.append(f"z = {z}; float n{number} = {_C_ACTIVATIONS[node.activation]};")
    outputs = [names[name] for name in genome.outputs]
    for channel, sixths in enumerate((5, 3, 1)):
        plain = f"level({outputs[channel % len(outputs)]})"
        level = f"hsb({sixths}, {', '.join(outputs)})" if genome.colour == "hsb" else plain
        lines.append(f"rgb[{channel}][column] = 255 * {level} + .5f;")
    return "\n".join(lines)


def with_c(genome: Genome, size: int) -> Painter:
    """C written for this genome and size, vectorised by gcc with glibc's libmvec."""
    source = _C_SOURCE.replace("BODY", _c_body(genome)).replace("SIZE", str(size))
    with TemporaryDirectory() as folder:
        library = str(Path(folder, "paint.so"))
        command = ["gcc", *C_FLAGS.split(), "-shared", "-fPIC", "-xc", "-", "-o", library]
        subprocess.run([*command, "-lmvec", "-lm"], input=source, text=True, check=True)
        return partial(_paint_in_c, ctypes.CDLL(library).paint, size)


def _paint_in_c(function: Callable[..., None], size: int) -> Pixels:
    pixels = np.empty((size, size, 3), np.uint8)
    function(ctypes.c_void_p(pixels.ctypes.data))
    return pixels

"""Other ways to render a genome, each written as well as its tool allows.

Each takes a genome and a size, does its preparation, and returns the jobs that paint the picture.
"""

import ctypes
import math
import os
import re
import subprocess
from collections.abc import Callable, Sequence
from functools import partial
from graphlib import TopologicalSorter
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
from neat.nn import FeedForwardNetwork
from numpy.typing import NDArray

from ovule.core.genome import PICTURE_INPUTS, Genome, Link, Node
from ovule.core.genome.graph import prune
from ovule.core.genome.roles import Role
from ovule.core.rendering.pool import core_count, run_all

Pixels = NDArray[np.uint8]

C_FLAGS = [
    f"-march={os.environ.get('NUMBA_CPU_NAME', 'native')}",  # The processor that Ovule targets.
    *("-O3", "-ffast-math"),
    *("-fno-tree-pre", "-fno-thread-jumps"),  # These passes make branches that stop the vectoriser.
]
_C_BANDS = 4

_C_ACTIVATIONS = {
    "identity": "z",
    "abs": "fabsf(z)",
    "sin": "SIN(z)",
    "cos": "COS(z)",
    "relu": "fmaxf(z, 0)",
    "saw": "z - rintf(z)",
    "gaussian": "EXP(fmaxf(-z * z, -80))",
    "signed_gaussian": "2 * EXP(fmaxf(-z * z, -80)) - 1",
    "sigmoid": "2 / (1 + EXP(clip(-z, -80, 80))) - 1",
    "tanh": "2 / (1 + EXP(clip(-2 * z, -80, 80))) - 1",
    "positive_tanh": "2 / (1 + EXP(clip(-2 * z, -80, 0))) - 1",
    "step": "z > 0",
    "square": "z * z",
    "sqrt": "sqrtf(fabsf(z))",
}
_C_SOURCE = """
#include <math.h>
#ifdef __SSE__
#include <xmmintrin.h>
#else
#define _mm_getcsr() 0
#define _mm_setcsr(mode)
#endif
#define TINY_AS_ZERO 0x8040
#define clip(v, low, high) fminf(fmaxf(v, low), high)
#define level(v) fminf(fabsf(v), 1)
#define INLINE static inline __attribute__((always_inline))
/* Polynomials, as in Ovule. A call to libmvec would spill every register. */
INLINE float fast_exp(float z) {
    float t = z * 1.44269504f, n = rintf(t), r = t - n;
    float p = 0.05550381f + r * (0.0096663685f + r * 0.0013381303f);
    p = 0.69314718f + r * (0.24022349f + r * p);
    union { float f; unsigned bits; } u = {1 + r * p};
    u.bits += (unsigned)(int)n << 23;
    return u.f;
}
INLINE float sin_of_turns(float t) {
    t -= rintf(t);
    t = clip(t, -.5f - t, .5f - t);
    float r = t * t;
    return t * (6.2831805f + r * (-41.339246f + r * (81.408007f + r * -71.60768f)));
}
#ifdef LIBMVEC
#define EXP expf
#define SIN sinf
#define COS cosf
#else
#define EXP fast_exp
#define SIN(z) sin_of_turns(z * .159154943f)
#define COS(z) sin_of_turns(z * .159154943f + .25f)
#endif
INLINE float hsb(float n, float h, float s, float b) {
    float k = n + 6 * (h - floorf(h));
    k -= k < 6 ? 0 : 6;
    return level(b) * (1 - clip(s, 0, 1) * clip(fminf(k, 4 - k), 0, 1));
}
void paint(unsigned char *restrict pixels, int top, int bottom) {
    unsigned mode = _mm_getcsr();
    _mm_setcsr(mode | TINY_AS_ZERO);
    for (int row = top; row < bottom; row++) {
        /* Bytes make gcc run four vectors at once, so that one hides the latency of another. */
        unsigned char rgb[3][SIZE];
        for (int column = 0; column < SIZE; column++) { /* The network. */
            float x = (2 * column + 1.f - SIZE) / SIZE, y = (2 * row + 1.f - SIZE) / SIZE;
            float d = sqrtf(x * x + y * y), angle = atan2f(y, x), bias = 1, z;
            BODY
        }
        unsigned char *line = pixels + 3L * SIZE * row;
        for (int column = 0; column < SIZE; column++)
            for (int c = 0; c < 3; c++) line[3 * column + c] = rgb[c][column];
    }
    _mm_setcsr(mode);
}
"""
_NETWORK_LINE = _C_SOURCE.partition("The network.")[0].count("\n") + 1

_SCALAR_ACTIVATIONS: dict[str, Callable[[float], float]] = {
    "identity": float,
    "abs": abs,
    "sin": math.sin,
    "cos": math.cos,
    "relu": lambda z: z if z > 0 else 0.0,
    "saw": lambda z: z - math.floor(z + 0.5),
    "gaussian": lambda z: math.exp(-z * z),
    "signed_gaussian": lambda z: 2 * math.exp(-z * z) - 1,
    "sigmoid": lambda z: math.tanh(0.5 * z),
    "tanh": math.tanh,
    "positive_tanh": lambda z: math.tanh(z) if z > 0 else 0.0,
    "square": lambda z: z * z,
    "sqrt": lambda z: math.sqrt(abs(z)),
}


def _gaussian(z: Any) -> Any:
    """Clamped, since arithmetic is slow where it underflows, even in a product of two."""
    np.square(z, out=z)
    np.negative(z, out=z)
    return np.exp(z.clip(-40, 0, out=z), out=z)


_ACTIVATIONS_IN_PLACE: dict[str, Callable[[Any], Any]] = {
    "identity": lambda z: z,
    "abs": lambda z: np.abs(z, out=z),
    "sin": lambda z: np.sin(z, out=z),
    "cos": lambda z: np.cos(z, out=z),
    "relu": lambda z: z.clip(0, np.inf, out=z),
    "saw": lambda z: np.subtract(z, np.rint(z), out=z),
    "gaussian": _gaussian,
    "signed_gaussian": lambda z: np.subtract(np.add(_gaussian(z), z, out=z), 1, out=z),
    "sigmoid": lambda z: np.tanh(np.multiply(z, 0.5, out=z), out=z),
    "tanh": lambda z: np.tanh(z, out=z),
    "positive_tanh": lambda z: np.tanh(z.clip(0, np.inf, out=z), out=z),
    "step": lambda z: np.greater(z, 0, out=z),
    "square": lambda z: np.square(z, out=z),
    "sqrt": lambda z: np.sqrt(np.abs(z, out=z), out=z),
}


class Painting(NamedTuple):
    """Jobs that fill `pixels`, in any order and on any thread."""

    pixels: Pixels
    jobs: list[Callable[[], None]]


def on_threads(name: str, paintings: Sequence[Painting]) -> dict[str, Callable[[], object]]:
    """Rivals for a race: on one thread, and on Ovule's own pool. The faster is the one to quote."""
    jobs = [job for painting in paintings for job in painting.jobs]
    return {
        f"{name}, threads: 1": lambda: [job() for job in jobs],
        f"{name}, threads: {core_count()}": partial(run_all, jobs),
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


def _activation(node: Node) -> str:
    """An outline's edges are so steep that a comparison will do."""
    is_step = node.role is Role.EDGE and node.activation == "positive_tanh"
    return "step" if is_step else node.activation


def _inputs(size: int) -> dict[str, Any]:
    """Each in the least shape that broadcasts to the picture."""
    axis = (2 * np.arange(size, dtype=np.float32) + 1 - size) / size
    x, y = np.meshgrid(axis, axis, sparse=True)
    bias = np.ones((1, 1), np.float32)
    return {"x": x, "y": y, "d": np.hypot(x, y), "angle": np.arctan2(y, x), "bias": bias}


def _store(genome: Genome, channels: list[Any], pixels: Pixels) -> None:
    if genome.colour == "hsb":
        hue, saturation, brightness = channels
        hue, brightness = 6 * (hue - np.floor(hue)), 255 * np.clip(np.abs(brightness), 0, 1)
        depth = brightness * np.clip(saturation, 0, 1)
        dips = 2 - np.abs(hue - 3), np.abs(hue - 2) - 1, np.abs(hue - 4) - 1
        levels = [brightness - depth * np.clip(dip, 0, 1, out=dip) for dip in dips]
    else:
        levels = [255 * np.clip(np.abs(channel), 0, 1) for channel in channels]
    rounded = [np.add(level, 0.5, out=level).astype(np.uint8) for level in levels]
    for channel in range(3):
        pixels[..., channel] = rounded[channel % len(rounded)]


def _combined(node: Node, links: list[Link], values: dict[str, Any]) -> Any:
    """A new array. The smallest terms come first, so that few passes cover the whole picture."""
    is_product = node.combine == "product"
    terms = sorted(((values[it.source], it.weight) for it in links), key=lambda it: it[0].size)
    if not terms:
        return np.zeros((1, 1), np.float32)
    z = terms[0][0] * (math.prod(weight for _, weight in terms) if is_product else terms[0][1])
    for value, weight in terms[1:]:
        out = z if z.shape == value.shape else None
        if is_product:
            z = np.multiply(z, value, out=out)
        elif abs(weight) == 1:
            z = (np.add if weight > 0 else np.subtract)(z, value, out=out)
        else:
            z = np.add(z, weight * value, out=out)
    return z


def with_numpy(genome: Genome, size: int) -> Painting:
    """Float32 and in place. A node of x or y alone stays one row, and spent arrays are freed."""
    nodes, inputs = _live_nodes(genome), _inputs(size)
    last_reader = {link.source: node.id for node, links in nodes for link in links}
    pixels = np.empty((size, size, 3), np.uint8)

    def paint() -> None:
        values = dict(inputs)
        for node, links in nodes:
            activate = _ACTIVATIONS_IN_PLACE[_activation(node)]
            values[node.id] = activate(_combined(node, links, values))
            for link in links:
                if last_reader[link.source] == node.id and link.source not in genome.outputs:
                    del values[link.source]
        _store(genome, [values[name] for name in genome.outputs], pixels)

    return Painting(pixels, [paint])


def with_neat_python(genome: Genome, size: int) -> Painting:
    """Its feed-forward network, pixel by pixel."""
    steps = [
        (
            node.id,
            _SCALAR_ACTIVATIONS[node.activation],
            math.prod if node.combine == "product" and links else sum,
            0.0,
            1.0,
            [(link.source, link.weight) for link in links],
        )
        for node, links in _live_nodes(genome)
    ]
    network = FeedForwardNetwork(list(PICTURE_INPUTS), list(genome.outputs), steps)
    points = np.stack(np.broadcast_arrays(*_inputs(size).values()), -1).reshape(-1, 5).tolist()
    pixels = np.empty((size, size, 3), np.uint8)

    def paint() -> None:
        values = np.array([network.activate(point) for point in points])
        _store(genome, list(values.T.reshape(-1, size, size)), pixels)

    return Painting(pixels, [paint])


def _c_body(genome: Genome) -> str:
    names = {name: name for name in PICTURE_INPUTS}
    lines = []
    for number, (node, links) in enumerate(_live_nodes(genome)):
        names[node.id] = f"n{number}"
        terms = [f"({link.weight:.9e}f * {names[link.source]})" for link in links]
        z = (" * " if node.combine == "product" else " + ").join(terms) or "0"
        lines.append(f"z = {z}; float n{number} = {_C_ACTIVATIONS[_activation(node)]};")
    outputs = [names[name] for name in genome.outputs]
    for channel, sixths in enumerate((5, 3, 1)):
        plain = f"level({outputs[channel % len(outputs)]})"
        level = f"hsb({sixths}, {', '.join(outputs)})" if genome.colour == "hsb" else plain
        lines.append(f"rgb[{channel}][column] = 255 * {level} + .5f;")
    return "\n".join(lines)


def _compiled(genome: Genome, size: int, *flags: str) -> Painting:
    """C written for this genome and size, vectorised by gcc."""
    source = _C_SOURCE.replace("BODY", _c_body(genome)).replace("SIZE", str(size))
    with TemporaryDirectory() as folder:
        code, library = Path(folder, "paint.o"), Path(folder, "paint.so")
        command = ["gcc", *C_FLAGS, *flags, "-fopt-info-vec", "-fPIC", "-c", "-xc", "-", "-o", code]
        notes = subprocess.run(command, input=source, text=True, check=True, capture_output=True)
        if not re.search(rf":{_NETWORK_LINE}:\d+: optimized: loop vectorized", notes.stderr):
            raise SystemExit(f"gcc did not vectorise the C for {genome}, so it is no fair rival.")
        # Linked apart: -ffast-math would flush tiny numbers to zero for its rivals too.
        subprocess.run(["gcc", "-shared", code, "-o", library, "-lmvec", "-lm"], check=True)
        paint = ctypes.CDLL(str(library)).paint
    pixels = np.empty((size, size, 3), np.uint8)
    address = pixels.ctypes.data_as(ctypes.c_void_p)
    edges = [size * band // _C_BANDS for band in range(_C_BANDS + 1)]
    return Painting(pixels, [partial(paint, address, *band) for band in pairwise(edges)])


def with_c(genome: Genome, size: int) -> Painting:
    """With inlined polynomials and the widest vectors. Only angles come from glibc's libmvec."""
    return _compiled(genome, size, "-mprefer-vector-width=512")


def with_libmvec(genome: Genome, size: int) -> Painting:
    """As most people would write it, with the library's exp, sin and cos."""
    return _compiled(genome, size, "-DLIBMVEC")


IN_C = {"C": with_c, "C with libmvec": with_libmvec}

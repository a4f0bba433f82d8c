"""The genome format's definition, evaluated the slow and obvious way in numpy."""

from graphlib import TopologicalSorter

import numpy as np

FUNCTIONS = {
    "identity": lambda z: z,
    "abs": np.abs,
    "sin": np.sin,
    "cos": np.cos,
    "relu": lambda z: np.maximum(z, 0),
    "saw": lambda z: z - np.floor(z + 0.5),
    "gaussian": lambda z: np.exp(-z * z),
    "signed_gaussian": lambda z: 2 * np.exp(-z * z) - 1,
    "sigmoid": lambda z: np.tanh(z / 2),
    "tanh": np.tanh,
    "positive_tanh": lambda z: np.maximum(np.tanh(z), 0),
    "square": lambda z: z * z,
    "sqrt": lambda z: np.sqrt(abs(z)),
}


def node_values(genome, inputs):
    """Every node's values, given an array for each input id."""
    values = dict(inputs)
    nodes = {node.id: node for node in genome.nodes}
    incoming = {name: [] for name in nodes}
    for link in genome.links:
        if link.enabled:
            incoming[link.target].append(link)
    order = TopologicalSorter({n: [link.source for link in incoming[n]] for n in nodes})
    for name in order.static_order():
        if name in nodes:
            terms = [link.weight * values[link.source] for link in incoming[name]]
            combine = np.prod if nodes[name].combine == "product" else np.sum
            z = combine(terms, axis=0) if terms else np.zeros_like(values["bias"])
            values[name] = FUNCTIONS[nodes[name].activation](z)
    return values


def picture_inputs(width, height):
    """The five inputs at pixel centres, the longer side spanning −1 to 1."""
    step = 2 / max(width, height)
    x, y = np.meshgrid(*[(np.arange(n) + 0.5 - n / 2) * step for n in (width, height)])
    return {"x": x, "y": y, "d": np.hypot(x, y), "angle": np.arctan2(y, x), "bias": np.ones_like(x)}


def picture(genome, width, height=None):
    """Float64 RGB from 0 to 1."""
    values = node_values(genome, picture_inputs(width, height or width))
    channels = np.stack([values[name] for name in genome.outputs], axis=-1)
    if genome.colour != "hsb":
        return np.broadcast_to(np.minimum(np.abs(channels), 1), (*channels.shape[:2], 3))
    hue, saturation, brightness = np.split(channels, 3, axis=-1)
    k = (np.array([5, 3, 1]) + 6 * (hue % 1)) % 6
    dip = np.clip(np.minimum(k, 4 - k), 0, 1)
    return np.minimum(np.abs(brightness), 1) * (1 - np.clip(saturation, 0, 1) * dip)

"""Sums over small pictures, whose last digits do not depend on the number of threads.

A picture is (channel, point), in float32. One with a single channel stands for three.
"""

import math

import numpy as np

from ovule.core.jit import kernel
from ovule.core.rendering.lanes import NARROW, Floats, fill_narrow, load_narrow, multiply_add, store


@kernel
def difference(first: Floats, second: Floats) -> float:
    """The root mean square of first − second."""
    channels, count = max(len(first), len(second)), first.shape[1]
    if second.shape[1] != count:
        raise ValueError("Only pictures of one size can be compared.")
    whole, lanes, total = count - count % NARROW, fill_narrow(0.0), 0.0
    for channel in range(channels):
        a, b = first[channel % len(first)], second[channel % len(second)]
        for at in range(0, whole, NARROW):
            gap = load_narrow(a, at) - load_narrow(b, at)
            lanes = multiply_add(gap, gap, lanes)
        for at in range(whole, count):
            total += (a[at] - b[at]) ** 2
    sums = np.empty(NARROW, np.float32)
    store(sums, 0, lanes)
    for at in range(NARROW):
        total += sums[at]
    return math.sqrt(total / (channels * count))


@kernel
def deviation(picture: Floats) -> float:
    """The root mean square of each channel less its mean."""
    means, sums = np.empty_like(picture), np.empty(NARROW, np.float32)
    count = picture.shape[1]
    for channel in range(len(picture)):
        lanes, total = fill_narrow(0.0), 0.0
        for at in range(0, count - count % NARROW, NARROW):
            lanes = lanes + load_narrow(picture[channel], at)
        store(sums, 0, lanes)
        for at in range(NARROW):
            total += sums[at]
        for at in range(count - count % NARROW, count):
            total += picture[channel, at]
        for at in range(count):
            means[channel, at] = total / count
    return difference(picture, means)

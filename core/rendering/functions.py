"""The activations and other functions of lanes, to float32 accuracy and free of branches."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.polynomial import Chebyshev, Polynomial

from ovule.core.genome import Activation
from ovule.core.jit import inlined
from ovule.core.rendering.lanes import Lanes, if_less, multiply_add, polynomial, power_of_two

CODES = {activation: code for code, activation in enumerate(Activation)}
IDENTITY = CODES[Activation.IDENTITY]
ABS = CODES[Activation.ABS]
SIN = CODES[Activation.SIN]
COS = CODES[Activation.COS]
RELU = CODES[Activation.RELU]
SAW = CODES[Activation.SAW]
GAUSSIAN = CODES[Activation.GAUSSIAN]
SIGNED_GAUSSIAN = CODES[Activation.SIGNED_GAUSSIAN]
SIGMOID = CODES[Activation.SIGMOID]
TANH = CODES[Activation.TANH]
POSITIVE_TANH = CODES[Activation.POSITIVE_TANH]
SQUARE = CODES[Activation.SQUARE]
SQRT = CODES[Activation.SQRT]

HUGE = 1e16
"""Weights and values are held within ±HUGE, so no sum of their products overflows float32."""

TURNS_PER_RADIAN = 1 / math.tau
_LOG2_E = math.log2(math.e)


def _fit(function: Callable[[Any], Any], degree: int, *domain: float) -> tuple[float, ...]:
    """The coefficients of a polynomial close to the best one over the domain."""
    series = Chebyshev.interpolate(function, degree, domain)
    return tuple(map(float, series.convert(kind=Polynomial).coef))


# Each is fitted divided by its argument, which keeps small results accurate to the last digits.
_EXP2_MINUS_1 = _fit(lambda f: np.expm1(f / _LOG2_E) / f, 4, -0.5, 0.500001)
_EXP2 = 1.0, *_EXP2_MINUS_1
_TWICE_EXP2 = tuple(2 * coefficient for coefficient in _EXP2)
_SINE = _fit(lambda square: np.sin(math.tau * square**0.5) / square**0.5, 4, 0, 1 / 16)
_ARCTANGENT = _fit(lambda square: np.arctan(square**0.5) / square**0.5, 8, 0, 1)


@inlined
def clamp(value: Lanes) -> Lanes:
    return min(max(value, -HUGE), HUGE)


@inlined
def _split(power: Lanes) -> tuple[Lanes, Lanes]:
    """Two to the nearest whole power, and the fraction that is left. For powers up to 127."""
    power = max(power, -127.0)
    whole = round(power)
    return power_of_two(whole), power - whole


@inlined
def _exp2(power: Lanes) -> Lanes:
    scale, fraction = _split(power)
    return scale * polynomial(fraction, _EXP2)


@inlined
def exp(power: Lanes) -> Lanes:
    return _exp2(power * _LOG2_E)


@inlined
def _tanh(z: Lanes, steepness: float) -> Lanes:
    """tanh(steepness·z), which reaches exactly ±1. 1 is subtracted before any digits are lost."""
    scale, fraction = _split(min(z * (2 * _LOG2_E * steepness), 60.0))
    grown = multiply_add(scale * fraction, polynomial(fraction, _EXP2_MINUS_1), scale - 1.0)
    return grown / (grown + 2.0)


@inlined
def _sine(turns: Lanes) -> Lanes:
    """Within a quarter turn of 0."""
    return turns * polynomial(turns * turns, _SINE)


@inlined
def activate(code: int, z: Lanes) -> Lanes:
    if code == GAUSSIAN:
        return _exp2(z * z * -_LOG2_E)
    if code == SIGNED_GAUSSIAN:
        scale, fraction = _split(z * z * -_LOG2_E)
        return multiply_add(scale, polynomial(fraction, _TWICE_EXP2), -1.0)
    if code == SIGMOID:
        return _tanh(z, 0.5)
    if code == TANH:
        return _tanh(z, 1.0)
    if code == POSITIVE_TANH:
        return _tanh(max(z, 0.0), 1.0)
    z = clamp(z)
    if code == IDENTITY:
        return z
    if code == ABS:
        return abs(z)
    if code == RELU:
        return max(z, 0.0)
    if code == SQUARE:
        return min(z * z, HUGE)
    if code == SQRT:
        return math.sqrt(abs(z))
    if code == SAW:
        return z - math.floor(z + 0.5)
    turns = z * TURNS_PER_RADIAN
    turns = turns - round(turns)
    if code == COS:
        return _sine(0.25 - abs(turns))
    return _sine(max(min(turns, 0.5 - turns), -0.5 - turns))


@inlined
def slope(code: int, z: Lanes, value: Lanes) -> Lanes:
    """The derivative of `activate`, which gave `value` at `z`. At a corner it is 0."""
    if code in (IDENTITY, SAW):
        return 0.0 * value + 1.0
    if code == GAUSSIAN:
        return -2.0 * z * value
    if code == SIGNED_GAUSSIAN:
        return -2.0 * z * (value + 1.0)
    if code == SIGMOID:
        return 0.5 - 0.5 * value * value
    if code == TANH:
        return 1.0 - value * value
    if code == POSITIVE_TANH:
        return if_less(0.0, z, 1.0 - value * value, 0.0)
    if code == RELU:
        return if_less(0.0, z, 1.0, 0.0)
    if code == SQUARE:
        return 2.0 * z
    if code in (ABS, SQRT):
        sign = if_less(0.0, z, 1.0, if_less(z, 0.0, -1.0, 0.0))
        return sign if code == ABS else sign * 0.5 / max(value, 1e-6)
    return activate(COS, z) if code == SIN else -activate(SIN, z)


@inlined
def distance(x: Lanes, y: Lanes) -> Lanes:
    return math.sqrt(x * x + y * y)


@inlined
def angle(x: Lanes, y: Lanes) -> Lanes:
    """atan2(y, x), unfolded from the first eighth of the circle."""
    slope = min(abs(x), abs(y)) / max(max(abs(x), abs(y)), 1e-37)
    turned = slope * polynomial(slope * slope, _ARCTANGENT)
    turned = if_less(abs(x), abs(y), math.pi / 2 - turned, turned)
    turned = if_less(x, 0.0, math.pi - turned, turned)
    return if_less(y, 0.0, -turned, turned)


@inlined
def hsb_channel(sixths: Lanes, saturation: Lanes, brightness: Lanes) -> Lanes:
    """One of red, green and blue, given the hue in sixths of a turn plus 5, 3 or 1."""
    sixths = if_less(sixths, 6.0, sixths, sixths - 6.0)
    dip = min(max(min(sixths, 4.0 - sixths), 0.0), 1.0)
    return brightness * (1.0 - saturation * dip)

"""An environment's observations and actions as an `Encoding`."""

from itertools import count

import numpy as np

from ovule.core import limits
from ovule.core.errors import OvuleError
from ovule.core.substrate.encoding import Column, Encoding
from ovule.core.substrate.simulators import Simulator

_SAMPLED_STEPS, _STEPS_IN_AN_EPISODE = 600, 200
_FIRST_SEED = 2**28
_FURTHER = 10
_LARGEST = float(np.finfo(np.float32).max)  # JSON has no infinity.


def encoding_of(simulator: Simulator, name: str) -> Encoding:
    """Observations are scaled by what random actions meet, since declared bounds are often vast."""
    _check_spaces(simulator, name)
    seen = np.ma.masked_invalid(_random_observations(simulator))
    means, spreads = seen.mean(axis=0).filled(0), seen.std(axis=0).filled(0)
    space = simulator.observation_space
    spans = space.high.astype(float) - space.low
    inputs = [
        _observed(f"observation {at + 1}", *figures)
        for at, figures in enumerate(np.array([means, spreads, spans], float).T.tolist())
    ]
    return Encoding(tuple(inputs), _actions(simulator))


def check_fit(encoding: Encoding, simulator: Simulator, name: str) -> None:
    """A saved encoding may be that of another environment of the same name."""
    _check_spaces(simulator, name)
    plain = Encoding(encoding.inputs, _actions(simulator))
    shapes = {(len(encoding.inputs),), encoding.input_shape[1:], simulator.observation_space.shape}
    if encoding != plain or len(shapes) > 1:
        raise OvuleError(f"{name} has other observations or actions than this network was made for")


def _observed(name: str, mean: float, spread: float, span: float) -> Column:
    if spread <= 1e-6 * abs(mean):  # Random actions never moved it.
        return Column(name, mean, abs(mean) or 1.0)
    if abs(mean) <= spread:  # So small a mean is mostly chance, and would spoil a symmetry.
        return Column(name, 0.0, spread)
    # It rests somewhere in its range, and a good controller will take it much further from there.
    reach = min(span / 4, _FURTHER * spread) if span < _LARGEST else 0.0
    return Column(name, mean, max(spread, reach))


def _check_spaces(simulator: Simulator, name: str) -> None:
    from gymnasium.spaces import Box, Discrete

    seen, done = simulator.observation_space, simulator.action_space
    if not isinstance(seen, Box) or len(seen.shape) != 1:
        kind = f"arrays of shape {seen.shape}" if isinstance(seen, Box) else type(seen).__name__
        raise OvuleError(f"{name}'s observations are {kind}, and Ovule needs a vector of numbers")
    is_continuous = isinstance(done, Box) and np.issubdtype(done.dtype, np.floating)
    if not is_continuous and not isinstance(done, Discrete):
        kind = "a Box of whole numbers" if isinstance(done, Box) else type(done).__name__
        raise OvuleError(
            f"{name}'s actions are {kind}, and Ovule needs Discrete or a Box of floats"
        )
    actions = done.low.size if is_continuous else done.n
    for what, size in ("observations", seen.shape[0]), ("actions", actions):
        if not 1 <= size <= limits.DATA_COLUMNS:
            raise OvuleError(f"{name} has {size:,} {what}; the limit is {limits.DATA_COLUMNS:,}")


def _actions(simulator: Simulator) -> tuple[Column, ...]:
    space = simulator.action_space
    if hasattr(space, "n"):
        return (Column("action", categories=tuple([str(space.start + n) for n in range(space.n)])),)
    ends = np.clip([space.low.ravel(), space.high.ravel()], -_LARGEST, _LARGEST).T.tolist()
    return tuple([_bounded(f"action {at + 1}", *pair) for at, pair in enumerate(ends)])


def _bounded(name: str, low: float, high: float) -> Column:
    """Outputs from −1 to 1 span the bounds, if there are both."""
    if high - low >= _LARGEST / 2:
        return Column(name, min(max(0.0, low), high), bounds=(low, high))
    return Column(name, (low + high) / 2, (high - low) / 2 or 1.0, bounds=(low, high))


def _random_observations(simulator: Simulator) -> list[list[float]]:
    simulator.action_space.seed(_FIRST_SEED)
    seen: list[list[float]] = []
    seeds = count(_FIRST_SEED)
    while len(seen) < _SAMPLED_STEPS:
        seen.append(np.asarray(simulator.reset(seed=next(seeds))[0], float).tolist())
        for _ in range(_STEPS_IN_AN_EPISODE):
            observation, _, ended, cut, _ = simulator.step(simulator.action_space.sample())
            seen.append(np.asarray(observation, float).tolist())
            if ended or cut:
                break
    return seen

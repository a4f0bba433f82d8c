"""Letting a network act in an environment."""

from collections.abc import Callable, Iterator
from contextlib import closing
from typing import Any

import numpy as np

from ovule.core.substrate.decoding import Numbers, Substrate
from ovule.core.substrate.encoding import Encoding
from ovule.core.substrate.simulators import Registration, Simulator

Policy = Callable[[Any], Any]
"""From observations, (episode, value), to an action for each episode."""

_WORTH_A_VECTOR = 4
_LARGEST_REWARD = 1e100


def policy_of(network: Substrate, encoding: Encoding, space: Any) -> Policy:
    """Acts as `encoding.answers` says, with all that it can prepare done once and not each step."""
    offsets, scales = np.array([(it.offset, it.scale) for it in encoding.inputs], np.float32).T
    count = encoding.output_shape[1]

    def outputs(observations: Any) -> Numbers:
        inputs = ((np.asarray(observations, np.float32) - offsets) / scales).astype(float, "C")
        inputs[inputs != inputs] = 0
        return network.neurons(inputs)[-count:]

    if encoding.targets[0].categories:
        actions = np.arange(count) + space.start
        return lambda observations: actions[outputs(observations).argmax(0)]
    columns = [(it.offset, it.scale, *(it.bounds or ())) for it in encoding.targets]
    middles, reaches, low, high = np.array(columns).T

    def act(observations: Any) -> Any:
        values = np.minimum(np.maximum(outputs(observations).T * reaches + middles, low), high)
        return values.astype(space.dtype).reshape(-1, *space.shape)

    return act


def steps(
    simulator: Simulator, policy: Policy, seed: int, most: int
) -> Iterator[tuple[Any, Any, float]]:
    """One episode: what the network saw, what it did, and the reward for that."""
    observation, _ = simulator.reset(seed=seed)
    for _ in range(most):
        seen = np.array(observation, ndmin=2)  # A copy, as a step may write over the original.
        action = policy(seen)[0]
        observation, reward, ended, cut, _ = simulator.step(action)
        yield seen[0], action, float(reward)
        if ended or cut:
            return


def total_rewards(
    registration: Registration, network: Substrate, encoding: Encoding, seeds: range, floor: float
) -> Numbers:
    """Of an episode for each seed. One that is not a number counts as the worst."""
    if registration.has_vector and len(seeds) >= _WORTH_A_VECTOR:
        with closing(registration.make_vector(len(seeds))) as vector:
            policy = policy_of(network, encoding, vector.single_action_space)
            totals = side_by_side(vector, policy, seeds[0], registration.steps)
    else:
        with closing(registration.make()) as simulator:
            policy = policy_of(network, encoding, simulator.action_space)
            episodes = [steps(simulator, policy, seed, registration.steps) for seed in seeds]
            totals = np.array([total_of(it, floor, registration.steps) for it in episodes])
    return np.nan_to_num(totals, nan=-_LARGEST_REWARD).clip(-_LARGEST_REWARD, _LARGEST_REWARD)


def total_of(episode: Iterator[tuple[Any, Any, float]], floor: float, most: int) -> float:
    """One that sinks below `floor` is cut short, and taken to go on losing at that rate."""
    total = 0.0
    for count, (_, _, reward) in enumerate(episode, 1):
        total += reward
        if total < floor:
            return total * most / count
    return total


def side_by_side(vector: Simulator, policy: Policy, seed: int, most: int) -> Numbers:
    """The total reward of the first episode of each of a vector's environments."""
    observations, _ = vector.reset(seed=seed)
    totals, going = np.zeros(vector.num_envs), np.ones(vector.num_envs, bool)
    for _ in range(most):
        observations, rewards, ended, cut, _ = vector.step(policy(observations))
        np.add(totals, rewards, out=totals, where=going)
        going &= ~(ended | cut)
        if not going.any():
            break
    return totals

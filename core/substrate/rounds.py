"""Scoring a generation in an environment, in rounds that spend episodes on those that do well."""

import math
from collections.abc import Sequence
from contextlib import closing
from functools import partial

import numpy as np

from ovule.core.substrate.decoding import Numbers, Substrate, decode
from ovule.core.substrate.environments import HELD_BACK, ROUNDS, Environment, passes, training_seeds
from ovule.core.substrate.individual import Individual
from ovule.core.substrate.problems import Score, Verdict
from ovule.core.substrate.workers import Workers

MOST_JUDGED = 8
"""In a generation. Of many near misses, one would pass the held-back episodes by luck."""
_SHARE_GOING_ON = 0.2
_HELD_BACK_AT_ONCE = 10

Played = list[Numbers]
"""A member's rewards in each round so far."""


class Rounds:
    """All members meet the same episodes. The individuals given must be without their parents."""

    def __init__(self, environment: Environment, workers: Workers) -> None:
        self._environment, self._workers = environment, workers
        self._judged: tuple[Individual, Numbers] | None = None

    def scores(self, population: Sequence[Individual], luck: int) -> list[Score]:
        """Fewer than there are members if one solves it, as the rest need not play."""
        environment, threshold = self._environment, self._environment.threshold
        played: list[Played] = []
        judged, first_round = 0, partial(_first_round, environment, luck)
        with closing(self._workers.interpreted(first_round, population)) as results:
            for individual, rounds in zip(population, results, strict=True):
                played.append(rounds)
                if judged < MOST_JUDGED and passes(np.concatenate(rounds), threshold):
                    judged += 1
                    if self._solves(individual):
                        return _ranked(played, [0] * (len(played) - 1) + [1])
        reached, going = [0] * len(played), list(range(len(played)))
        for round_ in range(1, len(ROUNDS)):
            # Children, who come last, win ties.
            going.sort(key=lambda at: (-_mean(played[at][:round_]), -at))
            going = going[: math.ceil(len(going) * _SHARE_GOING_ON)]
            due = [at for at in going if len(played[at]) == round_]
            work = partial(_rewards, environment, training_seeds(luck, round_))
            more = self._workers.interpreted(work, [population[at] for at in due])
            for at, rewards in zip(due, more, strict=True):
                played[at].append(rewards)
            for at in going:
                reached[at] = round_
        return _ranked([it[: last + 1] for it, last in zip(played, reached, strict=True)], reached)

    def judge(self, individual: Individual, network: Substrate, score: Score) -> Verdict:
        if not self._judged or self._judged[0].genome is not individual.genome:
            work = partial(self._environment.rewards, network)
            parts = self._workers.interpreted(work, held_back_parts(self._environment))
            self._judged = individual, np.concatenate(list(parts))
        return self._environment.verdict(score, self._judged[1])

    def _solves(self, individual: Individual) -> bool:
        rewards = passed_held_back(self._environment, decode(individual))
        if rewards is not None:
            self._judged = individual, rewards
        return rewards is not None


def while_passing(environment: Environment, network: Substrate, luck: int) -> Played:
    """The first round, and each next one for as long as it is on course to solve it."""
    threshold = environment.threshold
    # Where the aim is to lose little, an episode that has lost twice that has told enough.
    floor = 2 * threshold if threshold is not None and threshold < 0 else -math.inf
    rounds = [environment.rewards(network, training_seeds(luck, 0), floor)]
    while len(rounds) < len(ROUNDS) and passes(np.concatenate(rounds), threshold):
        rounds.append(environment.rewards(network, training_seeds(luck, len(rounds))))
    return rounds


def passed_held_back(environment: Environment, network: Substrate) -> Numbers | None:
    """Its rewards there, or None as soon as it falls behind."""
    rewards = np.empty(0)
    for seeds in held_back_parts(environment):
        rewards = np.append(rewards, environment.rewards(network, seeds))
        if not passes(rewards, environment.threshold):
            return None
    return rewards


def held_back_parts(environment: Environment) -> list[range]:
    """A vector's episodes depend on how many it holds, so it is never split."""
    size = len(HELD_BACK) if environment.registration.has_vector else _HELD_BACK_AT_ONCE
    return [HELD_BACK[at : at + size] for at in range(0, len(HELD_BACK), size)]


def _first_round(environment: Environment, luck: int, individual: Individual) -> Played:
    return while_passing(environment, decode(individual), luck)


def _rewards(environment: Environment, seeds: range, individual: Individual) -> Numbers:
    return environment.rewards(decode(individual), seeds)


def _mean(rounds: Played) -> float:
    return float(np.concatenate(rounds).mean())


def _ranked(played: list[Played], reached: list[int]) -> list[Score]:
    """Whoever dropped out ranks behind all who went on, however easy its few episodes were."""
    errors, tiers = -np.array([_mean(rounds) for rounds in played]), np.array(reached)
    for tier in sorted(set(reached), reverse=True)[1:]:
        best = np.nextafter(errors[tiers > tier].max(), np.inf)
        own = errors[tiers == tier]
        errors[tiers == tier] = np.maximum(own + max(best - own.min(), 0), best)
    return [Score(error) for error in errors.tolist()]

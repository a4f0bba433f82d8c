"""Control tasks: any Gymnasium environment whose observations are vectors."""

import math
from contextlib import closing
from functools import cached_property
from typing import Any

import numpy as np
from msgspec import Struct

from ovule.core.errors import OvuleError
from ovule.core.substrate.decoding import Numbers, Substrate
from ovule.core.substrate.encoding import Encoding
from ovule.core.substrate.episodes import policy_of, steps, total_rewards
from ovule.core.substrate.problems import Score, Verdict
from ovule.core.substrate.replays import Replay, filmed, rate_of
from ovule.core.substrate.settings import Settings
from ovule.core.substrate.simulators import Registration, check_id
from ovule.core.substrate.spaces import check_fit, encoding_of

ROUNDS = (1, 4, 15)
"""Episodes in each round of a generation. Only the promising go on to the next."""
HELD_BACK = range(2**29, 2**29 + 100)
"""The seeds of the episodes that decide whether it is solved."""
_FIRST_TRAINING_SEED = 2**30
_MARGIN = 2.5  # Standard errors. Both this mean and that of any later 100 episodes are uncertain.


class Environment(Struct, frozen=True, dict=True, eq=False):
    """Make one with `named`. It is plain data, and needs Gymnasium only to play episodes."""

    id: str
    encoding: Encoding

    def __post_init__(self) -> None:
        check_id(self.id)

    def __repr__(self) -> str:
        return f"<Environment {self.id!r}>"

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process may not have registered it, so the registration goes along."""
        return Environment, (self.id, self.encoding), dict(self.__dict__)

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)

    @classmethod
    def named(cls, name: str) -> "Environment":
        """By its id in Gymnasium's registry, such as "CartPole-v1"."""
        check_id(name)
        registration = Registration.of(name)
        with closing(registration.make()) as simulator:
            made = cls(registration.spec.id, encoding_of(simulator, registration.spec.id))
        made.__dict__["registration"] = registration
        return made

    @property
    def name(self) -> str:
        return self.id

    @property
    def measure(self) -> str:
        return "reward"

    @property
    def examples(self) -> None:
        return None

    @cached_property
    def registration(self) -> Registration:
        registration = Registration.of(self.id)
        with closing(registration.make()) as simulator:
            check_fit(self.encoding, simulator, self.id)
        return registration

    @property
    def threshold(self) -> float | None:
        """The mean reward at which Gymnasium calls it solved, if it is here and names one."""
        try:
            threshold = self.registration.spec.reward_threshold
        except OvuleError:  # A champion can be looked at anywhere. Playing says what is wrong.
            return None
        return None if threshold is None else float(threshold)

    def rewards(self, network: Substrate, seeds: range, floor: float = -math.inf) -> Numbers:
        """The total of an episode for each seed. Evolution never uses seeds below 2²⁸.

        An episode whose total sinks below `floor` may be cut short, and its total estimated.
        """
        return total_rewards(self.registration, network, self.encoding, seeds, floor)

    def score(self, network: Substrate, seed: int) -> Score:
        rounds = [self.rewards(network, training_seeds(seed, at)) for at in range(len(ROUNDS))]
        return Score(-float(np.concatenate(rounds).mean()))

    def judge(self, network: Substrate, score: Score, settings: Settings) -> Verdict:
        return self.verdict(score, self.rewards(network, HELD_BACK))

    def verdict(self, score: Score, rewards: Numbers) -> Verdict:
        """From the rewards of the held-back episodes."""
        mean = float(rewards.mean())
        return Verdict(score.error, -score.error, passes(rewards, self.threshold), -mean, mean)

    def replay(self, network: Substrate, seed: int = 0, frames: bool = True) -> Replay:
        """One episode. Its `frames` take a few seconds."""
        with closing(self.registration.make()) as simulator:
            space, metadata = simulator.action_space, simulator.metadata
            policy = policy_of(network, self.encoding, space)
            episode = steps(simulator, policy, seed, self.registration.steps)
            observations, actions, rewards = zip(*episode, strict=True)
        can_draw = frames and "rgb_array" in metadata.get("render_modes", ())
        return Replay(
            np.array(observations, float),
            np.array(actions, float).reshape(len(actions), -1) - getattr(space, "start", 0),
            np.array(rewards),
            filmed(self.registration, seed, actions) if can_draw else (),
            rate_of(metadata),
        )


def training_seeds(luck: int, round_: int) -> range:
    first = _FIRST_TRAINING_SEED + luck % 2**25 * sum(ROUNDS) + sum(ROUNDS[:round_])
    return range(first, first + ROUNDS[round_])


def passes(rewards: Numbers, threshold: float | None) -> bool:
    """Whether a hundred like these are so far above the threshold that others will be too."""
    doubt = _MARGIN * rewards.std() / math.sqrt(len(HELD_BACK))
    return threshold is not None and bool(rewards.mean() - doubt >= threshold)

"""Environments, against episodes played with nothing but Gymnasium and a champion's answers."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import islice
from random import Random

import loky
import msgspec
import numpy as np
import pytest

from ovule.core.errors import OvuleError
from ovule.core.substrate import Environment, Settings, decode, evolve, simulators
from ovule.core.substrate.environments import HELD_BACK, ROUNDS, passes, training_seeds
from ovule.core.substrate.episodes import policy_of, side_by_side
from ovule.core.substrate.evolution import Evolution, suited
from ovule.core.substrate.input_gains import with_gains
from ovule.core.substrate.rounds import Rounds, while_passing
from ovule.core.substrate.variation import founders
from ovule.core.substrate.workers import Workers

gymnasium = pytest.importorskip("gymnasium")
spaces = gymnasium.spaces
VECTOR, CHOICE = spaces.Box(-np.inf, np.inf, (2,)), spaces.Discrete(2)


@pytest.fixture
def toy(monkeypatch):
    """Registers, in this process only, an environment that pays `reward(observation, action)`."""

    def register(
        reward=lambda seen, action: float(np.sum(action) * seen[0]),
        observations=VECTOR,
        actions=CHOICE,
        observe=lambda rng: rng.normal(size=2),
        draw=None,
        log=None,
        **spec,
    ):
        class Toy(gymnasium.Env):
            metadata = {"render_modes": ["rgb_array"] if draw else [], "render_fps": 7}  # noqa: RUF012
            observation_space, action_space = observations, actions

            def __init__(self, render_mode=None):
                self.render_mode, self.seen = render_mode, np.zeros(2)

            def reset(self, seed=None, options=None):
                super().reset(seed=seed)
                if log is not None:
                    log.append(seed)
                self.seen[:] = observe(self.np_random)
                return self.seen, {}

            def step(self, action):
                assert self.action_space.contains(action)
                paid = reward(self.seen, action)
                self.seen[:] = observe(self.np_random)
                return self.seen, paid, False, False, {}

            def render(self):
                return draw(self.seen)

        entry = gymnasium.envs.registration.EnvSpec(
            "Toy-v0", Toy, **{"max_episode_steps": 5} | spec
        )
        monkeypatch.setitem(gymnasium.registry, "Toy-v0", entry)
        return Environment.named("Toy-v0")

    return register


def members(environment, count=2, **settings):
    settings = suited(Settings(population=count, **settings), environment)
    return founders(environment.encoding, settings, Random(0))


def by_hand(environment, network, seed):
    simulator, total, is_over = gymnasium.make(environment.id, disable_env_checker=True), 0.0, False
    space, (observation, _) = simulator.action_space, simulator.reset(seed=seed)
    while not is_over:
        (answer,) = environment.encoding.answers(network, [observation])
        if isinstance(space, spaces.Discrete):
            action = space.start + answer.argmax()
        else:
            action = answer.astype(space.dtype).reshape(space.shape)
        observation, reward, ended, cut, _ = simulator.step(action)
        total, is_over = total + reward, ended or cut
    return total


def history(reports):
    return [(it.verdict, it.latest, it.mean_sse, it.species, it.evaluations) for it in reports]


@pytest.mark.parametrize(("name", "threshold"), [("CartPole-v1", 475), ("Acrobot-v1", -100)])
def test_a_solution_holds_on_unseen_episodes(name, threshold):
    environment = Environment.named(name)
    *_, last = evolve(environment, Settings(generations=10), seed=3)
    assert last.solved
    assert last.verdict.held_back >= threshold == environment.threshold
    network = decode(last.champion)
    assert np.mean([by_hand(environment, network, seed) for seed in range(30)]) >= threshold


@pytest.mark.parametrize("name", ["CartPole-v1", "Pendulum-v1", "MountainCarContinuous-v0"])
def test_a_network_acts_as_its_answers_say(name):
    environment = Environment.named(name)
    for network in map(decode, members(environment, fixed=True)):
        wanted = [by_hand(environment, network, seed) for seed in range(2)]
        assert environment.rewards(network, range(2)) == pytest.approx(wanted)


@pytest.mark.parametrize(
    "actions",
    [
        spaces.Discrete(3, start=-1),
        spaces.Discrete(1),
        spaces.Box(0.1, 0.3, (2, 3)),
        spaces.Box(0.1, 0.3, (1,), np.float64),
        spaces.Box(np.float32([-np.inf, 5, 2]), np.float32([np.inf, np.inf, 2])),
    ],
    ids=str,
)
def test_every_kind_of_action_stays_in_its_space_after_being_stored(toy, actions):
    stored = msgspec.json.encode(toy(actions=actions))
    environment = msgspec.json.decode(stored, type=Environment)
    for network in map(decode, members(environment, 5)):
        assert environment.rewards(network, range(1)) == pytest.approx(
            [by_hand(environment, network, 0)]
        )


def test_a_vector_counts_only_the_first_episode_of_each():
    environment = Environment.named("CartPole-v1")
    network = decode(members(environment)[0])
    with closing(gymnasium.make_vec("CartPole-v1", 6, "sync")) as vector:
        policy = policy_of(network, environment.encoding, vector.single_action_space)
        totals = side_by_side(vector, policy, 40, 500).tolist()
    assert totals == [by_hand(environment, network, seed) for seed in range(40, 46)]
    assert len(set(totals)) > 1


def test_observations_are_scaled_whatever_their_units(toy):
    observe = lambda rng: rng.normal([1e5, 0], [10, 1e-4])  # noqa: E731
    encoding, rng = toy(observe=observe).encoding, np.random.default_rng(0)
    scaled = encoding.scaled([observe(rng) for _ in range(2000)])
    assert scaled.mean(axis=0) == pytest.approx([0, 0], abs=0.2)
    assert scaled.std(axis=0) == pytest.approx([1, 1], abs=0.2)
    assert toy(observe=observe).encoding == encoding


def test_constant_and_missing_observations_and_rewards_do_no_harm(toy):
    environment = toy(lambda _, action: 1 if action else np.nan, observe=lambda _: [3, np.nan])
    *_, last = evolve(environment, Settings(population=10, generations=2), seed=0)
    assert last.verdict.held_back == 5


def test_an_episode_lasts_as_long_as_the_environment_says_but_never_for_ever(toy, monkeypatch):
    monkeypatch.setattr(simulators, "MOST_STEPS", 50)
    for limit, steps in (80, 80), (None, 50):
        environment = toy(lambda *_: 1, max_episode_steps=limit)
        assert environment.rewards(decode(members(environment)[0]), range(1)) == [steps]


def test_a_hopeless_first_episode_is_cut_short_and_still_ranked(toy):
    paid = []
    environment = toy(lambda *_: paid.append(1) or -3, max_episode_steps=100, reward_threshold=-10)
    paid.clear()
    assert while_passing(environment, decode(members(environment)[0]), 0) == [[-300]]
    assert len(paid) == 7


def test_a_generation_ends_with_its_first_solver(toy):
    observe = lambda rng: [rng.choice([-1, 1]), 0]  # noqa: E731
    environment = toy(lambda it, action: action == (it[0] > 0), observe=observe, reward_threshold=5)
    (report,) = evolve(environment, seed=0)
    assert report.solved
    assert report.evaluations < 20
    assert by_hand(environment, decode(report.champion), 0) == 5


def test_passing_its_own_episodes_does_not_solve_it(toy):
    seeds = []
    environment = toy(lambda *_: seeds[-1] != HELD_BACK[-1], log=seeds, reward_threshold=5)
    reports = list(evolve(environment, Settings(population=4, generations=3, patience=1), seed=0))
    assert [(it.solved, it.stalled) for it in reports] == [(False, False)] * 3
    assert (reports[-1].verdict.trained, reports[-1].verdict.held_back) == (5, 4.95)


def test_a_narrow_pass_is_not_trusted():
    assert passes(np.full(100, 475.0), 475)
    assert passes(np.tile([-70.0, -110.0], 50), -100)
    assert not passes(np.tile([-79.0, -119.0], 50), -100)
    assert not passes(np.full(100, 475.0), None)


def test_no_episode_is_in_two_rounds_or_held_back():
    for luck in 0, 1, 2**25 - 1, 2**32 - 1:
        seeds = [seed for at in range(len(ROUNDS)) for seed in training_seeds(luck, at)]
        assert len(set(seeds)) == sum(ROUNDS)
        assert HELD_BACK[-1] < min(seeds) < max(seeds) < 2**32


def test_an_easy_first_episode_puts_nobody_ahead_of_the_best(toy):
    seeds, first = [], training_seeds(0, 0)[0]
    environment = toy(lambda seen, action: action * seen[0] + 99 * (seeds[-1] == first), log=seeds)
    population = members(environment, 25)
    seeds.clear()
    scores = Rounds(environment, Workers(None, False)).scores(population, 0)
    assert len(seeds) == 25 * 1 + 5 * 4 + 1 * 15
    best = int(np.argmin([it.error for it in scores]))
    wanted = [by_hand(environment, decode(population[best]), first + at) for at in range(20)]
    assert -scores[best].error == pytest.approx(np.mean(wanted))


def test_without_a_threshold_a_run_ends_when_it_stops_improving(toy):
    *_, last = evolve(toy(lambda *_: 1), Settings(population=4, patience=3), seed=0)
    assert (last.generation, last.stalled, last.solved) == (4, True, False)


@pytest.fixture(scope="module")
def process():
    with loky.ProcessPoolExecutor(1) as executor:
        yield executor


@pytest.mark.parametrize("threshold", [None, 1.6])
def test_a_run_is_the_same_anywhere_and_after_a_pause(toy, threshold, process):
    environment, settings = toy(reward_threshold=threshold), Settings(population=12, generations=4)
    wanted = history(Evolution(environment, settings, 1, all_cores=False))
    with ThreadPoolExecutor(2) as threads:
        for executor in threads, process:
            assert history(evolve(environment, settings, 1, executor)) == wanted
    paused = Evolution(environment, settings, 1)
    first = list(islice(paused, 1))
    assert history([*first, *Evolution(environment, settings, 1, state=paused.state())]) == wanted


@pytest.mark.parametrize("fixed", [False, True])
def test_gains_multiply_the_weights_from_each_input(fixed):
    founder = members(Environment.named("Acrobot-v1"), fixed=fixed)[0]
    gains = np.array([0, 1, 2, 0.5, 0, 3])
    before, after = decode(founder), decode(with_gains(founder, gains))
    for mapping in founder.mappings:
        wanted = before.weights[mapping.node] * (gains if mapping.source == "input" else 1)
        assert after.weights[mapping.node] == pytest.approx(wanted, abs=1e-4)


def test_a_replay_has_each_step_and_its_picture(toy):
    draw = lambda seen: np.full((2, 4, 3), 255 * (seen[0] > 0), np.uint8)  # noqa: E731
    environment = toy(actions=spaces.Discrete(3, start=4), draw=draw, max_episode_steps=20)
    network = decode(members(environment)[0])
    replay = environment.replay(network, 8)
    assert replay.rewards.sum() == pytest.approx(by_hand(environment, network, 8))
    answers = environment.encoding.answers(network, replay.observations)
    assert replay.actions.tolist() == environment.encoding.predictions(answers).tolist()
    pictures = [frame.pixels.tolist() for frame in replay.frames]
    assert pictures == [draw(seen).tolist() for seen in replay.observations]
    assert replay.rate == 7


@pytest.mark.parametrize("draw", [None, lambda _: 1 / 0])
def test_a_replay_does_without_pictures(toy, draw):
    environment = toy(draw=draw)
    replay = environment.replay(decode(members(environment)[0]))
    assert (len(replay.rewards), replay.frames) == (5, ())


def test_pygame_draws_without_entering_this_process():
    if not simulators.find_spec("pygame"):
        pytest.skip("pygame is not installed")
    environment = Environment.named("CartPole-v1")
    replay = environment.replay(decode(members(environment)[0]))
    assert replay.frames[0].pixels.shape == (400, 600, 3)
    assert (replay.frames[0].pixels != replay.frames[-1].pixels).any()
    assert "pygame" not in sys.modules


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"observations": spaces.Box(0, 255, (8, 8, 3), np.uint8)}, r"shape \(8, 8, 3\)"),
        ({"observations": spaces.Dict(a=VECTOR)}, "observations are Dict"),
        ({"actions": spaces.MultiDiscrete([2, 2])}, "actions are MultiDiscrete"),
        ({"actions": spaces.Box(0, 5, (1,), int)}, "whole numbers"),
        ({"actions": spaces.Discrete(10**9)}, "the limit is"),
    ],
)
def test_other_spaces_are_refused(toy, changes, message):
    with pytest.raises(OvuleError, match=message):
        toy(**changes)


def test_ids_are_found_or_explained():
    assert Environment.named("CartPole").name == "CartPole-v1"
    for name, message in ("Cartpole-v1", "Did you mean"), ("CartPole-v7", "v1"), ("", "has no"):
        with pytest.raises(OvuleError, match=message):
            Environment.named(name)


def test_an_id_never_imports_a_module(tmp_path, monkeypatch):
    (tmp_path / "stranger.py").write_text("")
    monkeypatch.syspath_prepend(tmp_path)
    stored = msgspec.json.encode(Environment.named("CartPole-v1"))
    with pytest.raises(OvuleError, match="names a module"):
        Environment.named("stranger:CartPole-v1")
    with pytest.raises(OvuleError, match="names a module"):
        msgspec.json.decode(stored.replace(b"Cart", b"stranger:Cart"), type=Environment)
    assert "stranger" not in sys.modules


def test_an_encoding_of_another_environment_is_refused():
    pendulum = Environment.named("Pendulum-v1")
    with pytest.raises(OvuleError, match="other observations or actions"):
        Environment("CartPole-v1", pendulum.encoding).replay(decode(members(pendulum)[0]))


def test_it_is_plain_data_that_needs_gymnasium_only_to_play():
    stored = msgspec.json.encode(Environment.named("CartPole-v1"))
    assert msgspec.json.decode(stored).keys() == {"id", "encoding"}
    script = f"""
import sys, msgspec
sys.modules["gymnasium"] = None
from ovule.core.substrate import Environment, evolve
environment = msgspec.json.decode({stored!r}, type=Environment)
print(environment.name, environment.measure, environment.threshold)
next(evolve(environment))
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.stdout == "CartPole-v1 reward None\n"
    assert "OvuleError: control tasks need Gymnasium" in result.stderr.splitlines()[-1]

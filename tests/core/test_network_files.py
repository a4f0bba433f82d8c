"""Exported networks, as onnxruntime and Graphviz read them."""

import json
import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import onnx
import pytest
from msgspec.structs import replace

from ovule.core import OvuleError
from ovule.core.files.champions import Champion
from ovule.core.files.networks import save_network
from ovule.core.substrate import TASKS, Objective, Settings, at_resolution, decode
from support.champions import PROBLEMS, evolved, grown, rows_for

needs_dot = pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")


@pytest.fixture
def run(tmp_path):
    onnxruntime = pytest.importorskip("onnxruntime")

    def run(champion, x, resolution=None):
        path = tmp_path / "network.onnx"
        save_network(champion, path, resolution)
        onnx.checker.check_model(path, full_check=True)
        session = onnxruntime.InferenceSession(path, providers=["CPUExecutionProvider"])
        (takes,), (gives,) = session.get_inputs(), session.get_outputs()
        (y,) = session.run(None, {takes.name: x})
        assert (takes.shape, gives.shape) == (["batch", *x.shape[1:]], ["batch", *y.shape[1:]])
        return y

    return run


def assert_alike(found, wanted):
    assert found.shape == wanted.shape
    np.testing.assert_allclose(found, wanted, rtol=0, atol=1e-4 * abs(wanted).max())


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", PROBLEMS)
def test_onnxruntime_gives_the_champions_answers_from_raw_rows(run, name, seed):
    champion = grown(name, seed)
    x = rows_for(champion.task)
    assert np.ptp(champion.answers(x), axis=0).max() > 0
    for rows in x, x[:1]:
        assert_alike(run(champion, rows), champion.answers(rows))


def test_those_champions_cover_every_kind_of_mapping():
    for name in "sequence", "objective":
        kinds = {it.kind for seed in range(3) for it in grown(name, seed).individual.mappings}
        assert kinds == {"forward", "bypass", "recurrent"}


@pytest.mark.parametrize("name", ["xor", "sequence"])
def test_an_exported_solution_still_solves_its_table(run, name):
    task = TASKS[name]
    y = run(evolved(task, Settings()), np.float32(task.rows))
    assert np.square(y[:, 0] - task.targets).sum() < 0.01


def test_a_sequence_of_images(run):
    task = Objective(lambda _: 0, (2, 3), 2, steps=2)
    champion = evolved(task, Settings(population=2, generations=1, fixed=True))
    x = np.random.default_rng(0).random((5, 2, 2, 3), np.float32)
    assert_alike(run(champion, x), decode(champion.individual)(x.reshape(5, -1)))


def test_another_resolution_takes_and_gives_larger_images(run):
    champion, x = grown("boxes"), np.random.default_rng(0).random((4, 15, 15), np.float32)
    individual, encoding = at_resolution(champion.individual, champion.task.encoding, 15)
    assert_alike(run(champion, x, 15), encoding.answers(decode(individual), x))


def test_the_model_names_its_columns_and_classes(tmp_path):
    save_network(grown("table"), tmp_path / "a.ONNX")
    model = onnx.load(tmp_path / "a.ONNX")
    notes = {each.key: json.loads(each.value) for each in model.metadata_props}
    assert notes["inputs"][1] == {"name": "colour", "categories": ["blue", "green", "red"]}
    assert (model.opset_import[0].version, model.ir_version) == (13, 7)


def test_another_suffix_is_refused(tmp_path):
    with pytest.raises(OvuleError, match=r"must end in \.onnx or \.dot"):
        save_network(grown("xor"), tmp_path / "a.png")


def drawn(champion, tmp_path, form):
    save_network(champion, tmp_path / "a.dot")
    done = subprocess.run(["dot", f"-T{form}", tmp_path / "a.dot"], capture_output=True, check=True)
    assert not done.stderr
    return done.stdout


@needs_dot
@pytest.mark.parametrize("name", PROBLEMS)
def test_graphviz_draws_each_weight_or_else_each_mapping(name, tmp_path):
    network = decode(grown(name).individual)
    edges = json.loads(drawn(grown(name), tmp_path, "json0"))["edges"]
    assert len(edges) == (network.link_count if network.link_count <= 100 else len(network.weights))


@needs_dot
def test_names_stay_text_in_graphviz(tmp_path):
    names = '"]; a -> b [x="', "\\N &lt; <b>\\"
    task = replace(TASKS["xor"], name="a\0b\udcff", columns=names)
    svg = drawn(Champion(grown("xor").individual, task, Settings()), tmp_path, "svg")
    assert set(names) <= {each.text for each in ElementTree.fromstring(svg).iter()}

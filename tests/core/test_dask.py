"""Runs and studies on a local Dask cluster."""

import pytest
from msgspec.structs import replace

from ovule.core.files.checkpoints import evolve_with_checkpoint
from ovule.core.substrate import Objective, evolve, study
from support.champions import PROBLEMS, QUICK, whole

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def executor():
    # Without a dashboard the scheduler still serves its health, by default on a fixed port.
    loopback = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with (
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs=loopback,
        ) as cluster,
        distributed.Client(cluster) as client,
    ):
        yield client.get_executor()


def closure():
    wanted = 0.25
    return Objective(lambda network: -abs(network([[1, 2]]).item() - wanted), 2)


TASKS = {name: PROBLEMS[name] for name in ("xor", "table", "bounded actions")} | {"own": closure}


@pytest.mark.parametrize("name", TASKS)
def test_one_run_is_the_same_on_a_cluster(name, executor, tmp_path):
    task, settings = TASKS[name](), replace(QUICK, generations=2)
    here = [*map(whole, evolve(task, settings, 1))]
    assert [*map(whole, evolve(task, settings, 1, executor))] == here
    kept = evolve_with_checkpoint(tmp_path / "run", task, settings, 1, executor)
    assert [*map(whole, kept)] == here


@pytest.mark.parametrize("name", TASKS)
def test_a_study_is_the_same_on_a_cluster(name, executor):
    task, settings = TASKS[name](), replace(QUICK, generations=2)
    for run in study(task, settings, 2, 5, executor).runs:
        *_, last = evolve(task, settings, run.seed)
        assert (run.champion.genome, run.sse) == (last.champion.genome, last.sse)


def test_the_cluster_listens_on_loopback_only(executor):
    here = pytest.importorskip("psutil").Process()
    sockets = [it for each in (here, *here.children(True)) for it in each.net_connections()]
    assert {it.laddr.ip for it in sockets if it.status == "LISTEN"} == {"127.0.0.1"}

import json
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from ovule.app.cli import grow_runs, main
from ovule.core import OvuleError
from ovule.core.files.champions import open_champion, save_champion
from ovule.core.substrate import decode
from support.champions import grown, short_pendulum

QUICK = "--sheet", "2x2", "--generations", "2", "--seed", "1"


def grow(capsys, *arguments):
    assert main(["grow", *arguments]) == 0
    printed = capsys.readouterr()
    assert not printed.err
    return json.loads(printed.out) if "--json" in arguments else printed.out


def test_json_lists_each_run_and_its_seed_replays_it(capsys):
    runs = grow(capsys, "xor", "--sheet", "1x3", "--runs", "2", "--seed", "4", "--json")["runs"]
    (again,) = grow(capsys, "xor", "--sheet", "1x3", "--seed", "5", "--json")["runs"]
    assert again.pop("seconds") > 0 < runs[1].pop("seconds")
    assert again == runs[1] != runs[0]
    assert again["solved"] is True
    assert again["outputs"] == pytest.approx([0, 1, 1, 0], abs=0.1)
    assert {"sse", "depth_mutations", "breadth_mutations", "mapping_mutations"} < set(again)


def test_an_unsolved_run_is_a_result(capsys):
    (run,) = grow(capsys, "parity4", "--generations", "2", "--json")["runs"]
    assert (run["solved"], run["generations"], len(run["outputs"])) == (False, 2, 16)
    assert "0 of 1" in grow(capsys, "parity4", "--generations", "2")


@pytest.mark.parametrize(
    ("options", "papers"),
    [("--sheet 1x1", ["7.07"]), ("--sheet 1x3", ["25.82"]), ("", []), ("--sheet 1x1 --fixed", [])],
)
def test_the_table_stands_beside_random_search_and_the_papers_like_figure(capsys, options, papers):
    printed = grow(capsys, "xor", "--seed", "1", *options.split())
    assert printed.count("1 of 1 ") == 2
    assert "Random search" in printed
    assert [figure for figure in ("7.07", "25.82") if figure in printed] == papers


def test_a_users_table_is_answered_in_counting_order_and_its_names_stay_text(tmp_path, capsys):
    path = tmp_path / "[red]implies.csv"
    path.write_text("[/b];:smile:\x1b;q\n1;1;1\n1;0;0\n0;1;1\n0;0;1\n")
    (run,) = grow(capsys, str(path), "--seed", "1", "--json")["runs"]
    assert run["outputs"] == pytest.approx([1, 1, 0, 1], abs=0.1)
    printed = grow(capsys, str(path), "--seed", "1")
    assert all(name in printed for name in ("[red]implies", "[/b]", ":smile:"))
    assert "\x1b" not in printed
    assert "paper" not in printed


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["xro"], "xro: no such task; choose xor"),
        (["missing.csv"], "missing.csv: No such file"),
        (["xor", "--sheet", "0x3"], "limit of 1 to 32"),
        (["xor", "--sheet", "big"], "--sheet takes"),
        (["xor", "--runs", "0"], "--runs"),
        (["xor", "--learn", "maybe"], "--learn"),
        (["xor", "--target", "a"], "only a file"),
        (["xor", "--runs", "2", "--checkpoint", "run"], "keeps one run"),
        (["gym:CartPole-v1", "--learn", "on"], "no right answers"),
    ],
)
def test_a_refusal_is_one_line(capsys, arguments, cause):
    assert main(["grow", *arguments]) != 0
    printed = capsys.readouterr()
    (line,) = printed.err.splitlines()
    assert cause in line
    assert not printed.out


def test_help_loads_no_numpy():
    code = "import sys, ovule.app.cli as c; c.main(['grow', '-h']); print('numpy' in sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert "--sheet" in done.stdout
    assert done.stdout.endswith("False\n")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """With a table in raw units, whose ids are left out."""
    monkeypatch.chdir(tmp_path)
    sizes = np.random.default_rng(0).uniform(1000, 2000, (120, 2)).round(2)
    rows = [
        f"p{at},{a},{b},{'wide' if a > b else 'tall'},{a + b:.2f}"
        for at, (a, b) in enumerate(sizes)
    ]
    Path("plots.csv").write_text("\n".join(["id,width,height,form,fence", *rows]))
    return tmp_path


def test_the_keys_of_the_first_release_stay(capsys):
    result = grow(capsys, "xor", "--seed", "1", "--json")
    assert (result["task"]["rows"][1], result["task"]["targets"]) == ([0, 1], [0, 1, 1, 0])
    assert (result["settings"]["sheet"], result["solved"]) == ([1, 2], 1)


def test_a_data_set_gives_figures_for_each_target_and_a_champion_but_no_rows(folder, capsys):
    command = ["grow", "plots.csv", "--target", "form", "--target", "fence", *QUICK]
    assert main([*command, "--json", "-o", "best.json"]) == 0
    printed, champion = capsys.readouterr(), open_champion("best.json")
    result = json.loads(printed.out)
    (run,), (note,) = result["runs"], result["task"]["notes"]
    form, fence = run["targets"]
    assert (form["measure"], fence["measure"]) == ("accuracy", "RMS error")
    assert form["held_back"] > 0.8
    assert fence["held_back"] < 100
    assert run["genes"] == sum(link.enabled for link in champion.individual.genome.links)
    assert run["weights"] == sum(
        map(np.count_nonzero, decode(champion.individual).weights.values())
    )
    assert run["gradient_steps"] > 0
    assert "id" in note
    assert note in printed.err
    assert champion.answers([[1900, 1100]])[0, 2] == pytest.approx(3000, abs=200)
    cell = Path("plots.csv").read_text().splitlines()[1].split(",")[1]
    assert cell not in printed.out + Path("best.json").read_text()
    assert main(command) == 0
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert f"form: accuracy {form['held_back']:.1%}" in lines
    assert "Ended at the limit of generations" in lines or "Ended solved" in lines


@pytest.mark.parametrize(("task", "learn"), [("xor", "on"), ("moons", "off")])
def test_learning_can_be_turned_on_and_off(capsys, task, learn):
    (run,) = grow(capsys, task, "--learn", learn, *QUICK, "--json")["runs"]
    assert bool(run["gradient_steps"]) == (learn == "on")


def test_an_environment_reports_its_reward(capsys):
    name = f"gym:{short_pendulum().name}"
    assert "Reward, held back" in grow(capsys, name, "--generations", "1")


def test_of_several_runs_the_best_is_saved_with_its_ancestors(folder, capsys):
    command = "parity4", "--runs", "3", "--generations", "8", "--seed", "1", "-o", "best.json"
    best = min(grow(capsys, *command, "--json")["runs"], key=lambda run: run["sse"])
    champion = open_champion("best.json")
    assert (champion.seed, champion.individual.lineage()[0].born) == (best["seed"], 1)
    assert champion.answers(champion.task.rows)[:, 0] == pytest.approx(best["outputs"])


def test_a_checkpoint_remembers_its_seed_and_goes_on_to_a_higher_limit(folder, capsys):
    def run(*options):
        (only,) = grow(capsys, "parity4", *options, "--json")["runs"]
        return only | {"seconds": 0}

    run("--checkpoint", "run", "--generations", "2", "--seed", "7")
    unbroken = run("--generations", "5", "--seed", "7")
    for _ in range(2):
        assert run("--checkpoint", "run", "--generations", "5") == unbroken


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("-o nowhere/a.json", "No such file"),
        ("-o a.onnx", "must end in .json"),
        ("-o plots.csv", "is an input"),
        ("-o .", "folder"),
        ("-o a.json --checkpoint ./a.json", "a file each"),
        ("--checkpoint plots.csv", "is an input"),
        ("--checkpoint nowhere/run", "No such file"),
    ],
)
def test_a_bad_output_is_refused_before_the_run(folder, capsys, monkeypatch, options, cause):
    monkeypatch.setattr(grow_runs, "one_run", None)
    assert main(["grow", "plots.csv", *options.split()]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert [path.name for path in folder.iterdir()] == ["plots.csv"]


STOPPED = """
import signal, sys
from ovule.app.cli import grow_runs, main
def standing(*_, calls=[]):
    calls.append(1)
    if len(calls) == 3:
        signal.raise_signal(signal.SIGINT)
grow_runs.standing = standing
signal.signal(signal.SIGINT, signal.default_int_handler)
main(["grow", "parity4", "--seed", "1", *sys.argv[1:]])
"""


@pytest.mark.skipif(sys.platform == "win32", reason="It has no exit by a signal")
def test_ctrl_c_keeps_the_work_so_far_and_replaces_no_champion(folder, capsys):
    def stopped(*options):
        done = subprocess.run([sys.executable, "-c", STOPPED, *options], capture_output=True)
        assert (done.returncode, done.stdout) == (-signal.SIGINT, b"")
        assert len(done.stderr.splitlines()) <= 1

    stopped("-o", "a.json")
    stopped("--checkpoint", "run")
    (run,) = grow(capsys, "parity4", "--checkpoint", "run", "--generations", "1", "--json")["runs"]
    assert (run["generations"], run["sse"]) == (3, open_champion("a.json").verdict.error)
    Path("a.json").write_text("earlier")
    stopped("-o", "a.json")
    assert Path("a.json").read_text() == "earlier"


def test_the_network_command_writes_at_any_resolution(folder, capsys):
    save_champion(grown("boxes"), "a.json")
    assert main(["network", "a.json", "-o", "a.dot", "--resolution", "13"]) == 0
    assert "input, 13 × 13" in Path("a.dot").read_text("utf-8")
    for arguments in "plots.csv -o b.onnx", "a.json -o a.json", "a.json -o b.dot --resolution 64":
        assert main(["network", *arguments.split()]) == 1
        assert len(capsys.readouterr().err.splitlines()) == 1
    assert not [*folder.glob("b.*")]


STUDY_STOPPED = """
import os, signal, time
from contextlib import contextmanager
from ovule.app.cli import grow_runs, main
@contextmanager
def bar(_):
    def interrupt(share):
        time.sleep(0.5)
        try:
            os.killpg(0, signal.SIGINT)
        finally:
            time.sleep(1)  # For the workers to react, if they would.
    yield interrupt
grow_runs.progress_bar = bar
signal.signal(signal.SIGINT, signal.default_int_handler)
main(["grow", "boxes", "--runs", "8"])
"""


@pytest.mark.skipif(sys.platform == "win32", reason="It has no exit by a signal")
def test_ctrl_c_ends_a_study_and_its_workers_quietly():
    command = [sys.executable, "-c", STUDY_STOPPED]
    done = subprocess.run(command, capture_output=True, start_new_session=True)
    assert (done.returncode, done.stderr) == (-signal.SIGINT, b"")


def test_measurements_that_pass_for_a_truth_table_are_pointed_out(folder, capsys):
    rows = [f"{a:.3f},{b:.3f},{int(a > b)}" for a, b in np.random.default_rng(0).random((60, 2))]
    Path("scaled.csv").write_text("\n".join(rows))
    assert main(["grow", "scaled.csv", *QUICK]) == 0
    assert "no row is held back; --target 3 reads it as a data set" in capsys.readouterr().err
    assert grow(capsys, "scaled.csv", "--target", "3", *QUICK, "--json")["measure"] == "accuracy"


def test_a_column_that_passes_for_ids_can_be_kept(folder, capsys):
    rows = [f"{at},{at * 7 % 31 + 0.5},{'ab'[at > 50]}" for at in range(100)]
    Path("days.csv").write_text("\n".join(["day no,rain,season", *rows]))
    assert main(["grow", "days.csv", *QUICK]) == 0
    assert "--keep 'day no' uses" in capsys.readouterr().err
    assert main(["grow", "days.csv", "--keep", "day no", "-o", "a.json", *QUICK]) == 0
    assert "--keep" not in capsys.readouterr().err
    assert [it.name for it in open_champion("a.json").task.encoding.inputs] == ["day no", "rain"]


def test_resized_hidden_sheets_come_with_a_warning(folder, capsys):
    save_champion(grown("moons"), "a.json")
    assert main(["network", "a.json", "-o", "a.dot", "--resolution", "3"]) == 0
    assert "answer differently" in capsys.readouterr().err


def test_a_drawn_field_starts_the_run_and_is_kept_with_it(folder, capsys):
    arguments = "find", "--learn", "off", "--checkpoint", "run.json", "--json"
    printed = grow(capsys, *arguments, "--field", "template", "-o", "a.json")
    assert (printed["solved"], printed["runs"][0]["evaluations"]) == (1, 1)
    assert printed["settings"]["fields"] == ["template"]
    assert open_champion("a.json").individual.mappings[0].field == "template"
    assert grow(capsys, *arguments, "--field", "template")["solved"] == 1
    assert main(["grow", *arguments, "--field", "centre-surround"]) == 1
    assert "started from other fields" in capsys.readouterr().err

    damaged = json.loads(Path("a.json").read_text())
    damaged["settings"]["fields"][0]["genome"]["nodes"].pop()
    Path("a.json").write_text(json.dumps(damaged))
    with pytest.raises(OvuleError, match=r"a\.json"):
        open_champion("a.json")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("xor", "--field", "template", "--runs", "2"), "input is an image"),
        (("find", "--field", "template", "--field", "blank.svg"), "blank is empty"),
        (("find", "--field", "blank.svg", "--checkpoint", "blank.svg"), "blank.svg"),
        (("find", "--field", "missing.svg"), "missing.svg"),
    ],
)
def test_a_field_that_cannot_serve_gets_one_line(folder, capsys, arguments, cause):
    Path("blank.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"/>')
    assert main(["grow", *arguments]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line

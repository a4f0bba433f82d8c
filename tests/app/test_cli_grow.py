import json
import subprocess
import sys

import pytest

from ovule.app.cli import main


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

"""The command that runs Deep HyperNEAT."""

import sys
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ovule.app.cli.options import Seed, parse_size, progress_bar
from ovule.core import limits
from ovule.core.errors import OvuleError

if TYPE_CHECKING:
    from ovule.core.substrate import Figure, Study, Task

_MEASURES = {
    "generations": "Generations",
    "depth_mutations": "Depth mutations",
    "breadth_mutations": "Breadth mutations",
    "mapping_mutations": "Mapping mutations",
    "seconds": "Seconds a run",
}


def grow_command(
    task: Annotated[
        str,
        typer.Argument(
            metavar="TASK", help="xor, parity3, parity4, sequence, or a truth table in a CSV file."
        ),
    ],
    sheet: Annotated[
        str | None, typer.Option(metavar="RxC", help="By default the input layer's shape.")
    ] = None,
    runs: Annotated[int, typer.Option(min=1, max=limits.RUNS, help="How many runs.")] = 1,
    seed: Seed = None,
    generations: Annotated[
        int, typer.Option(min=1, max=limits.GENERATIONS, help="When a run gives up.")
    ] = 300,
    fixed: Annotated[
        bool, typer.Option("--fixed", help="Plain HyperNEAT, on one hidden layer of two sheets.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print every run as JSON.")] = False,
) -> None:
    """Grow a neural network with Deep HyperNEAT."""
    shape = None if sheet is None else parse_size(sheet, "--sheet", limits.SHEET_SIDE)
    from ovule.core.substrate import Settings, study

    chosen = _find_task(task)
    settings = Settings(sheet=shape or (1, chosen.inputs), generations=generations, fixed=fixed)
    with progress_bar("Growing") as progress:
        result = study(chosen, settings, runs, seed, progress=progress)
    if as_json:
        _print_json(result)
    else:
        _print_tables(result)


def _find_task(name: str) -> "Task":
    from ovule.core.files.tables import load_task
    from ovule.core.substrate import TASKS

    if name.lower() in TASKS:
        return TASKS[name.lower()]
    if not Path(name).suffix and not Path(name).exists():
        raise OvuleError(f"{name}: no such task; choose {', '.join(TASKS)} or a CSV file")
    task: Task = load_task(name)
    return task


def _print_json(result: "Study") -> None:
    import json

    from msgspec import to_builtins
    from msgspec.structs import asdict

    runs = [
        {name: value for name, value in asdict(run).items() if name != "champion"}
        for run in result.runs
    ]
    summary = {"task": result.task, "settings": result.settings, "solved": len(result.solved)}
    json.dump(to_builtins({"runs": runs, **summary}), sys.stdout)
    print()


def _print_tables(result: "Study") -> None:
    from ovule.core.substrate.comparison import compare, comparison_note

    with progress_bar("Comparing") as progress:
        methods = compare(result, progress)
    from ovule.core.substrate import Task

    task, runs = result.task, result.runs
    assert isinstance(task, Task)
    seeds = f"seeds {runs[0].seed} to {runs[-1].seed}" if runs[1:] else f"seed {runs[0].seed}"
    method = "plain HyperNEAT" if result.settings.fixed else "Deep HyperNEAT"
    sheets = _shape(result.settings.sheet or (1, task.inputs))
    rows = [["Solved", *[f"{each.solved} of {each.runs}" for each in methods]]]
    for name, label in _MEASURES.items():
        rows.append([label, *[_spread(each.figures.get(name)) for each in methods]])
    title = f"{task.name}: {method}, {sheets} sheets, {seeds}"
    _print_table(title, ["", *[each.name for each in methods]], rows)
    if note := comparison_note(task, result.settings):
        print(textwrap.fill(note), end="\n\n")
    if len(runs) == 1:
        (run,) = runs
        rows = [
            [*[f"{value:g}" for value in (*row, target)], f"{output:.3f}"]
            for row, target, output in zip(task.rows, task.targets, run.outputs, strict=True)
        ]
        title = f"The champion of generation {run.generations}: squared error {run.sse:.4f}"
        _print_table(title, [*task.columns, task.target_name, "output"], rows)


def _print_table(title: str, header: list[str], rows: list[list[str]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table

    table = Table(*header, box=box.SIMPLE_HEAD, show_edge=False)
    for row in rows:
        table.add_row(*row)
    # Names come from the user's file, so nothing in them may be read as markup.
    Console(markup=False, emoji=False, highlight=False).print(title, table, "")


def _shape(shape: tuple[int, int]) -> str:
    return f"{shape[0]}x{shape[1]}"


def _spread(figure: "Figure | None") -> str:
    if figure is None:
        return "-"
    return f"{figure.mean:.2f}" + (f" ± {figure.deviation:.2f}" if figure.deviation else "")

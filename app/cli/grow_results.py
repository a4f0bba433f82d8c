"""What `ovule grow` prints."""

import json
import sys
import textwrap

from msgspec import to_builtins
from msgspec.structs import asdict

from ovule.app.cli.options import progress_bar
from ovule.core.substrate import DataSet, Figure, Problem, Study, Task, decode
from ovule.core.substrate.comparison import compare, comparison_note
from ovule.core.substrate.encoding import Column
from ovule.core.substrate.environments import Environment
from ovule.core.substrate.labels import label
from ovule.core.substrate.problems import Verdict
from ovule.core.substrate.studies import Run
from ovule.core.text import counted

_GROWTH = {
    "generations": "Generations",
    "depth_mutations": "Depth mutations",
    "breadth_mutations": "Breadth mutations",
    "mapping_mutations": "Mapping mutations",
}


def print_json(result: Study) -> None:
    task = result.task
    runs = [
        {name: value for name, value in asdict(run).items() if name != "champion"}
        | {"layout": run.champion.layout}
        | ({"targets": _by_target(task, run)} if isinstance(task, DataSet) else {})
        for run in result.runs
    ]
    settings = asdict(result.settings) | {"fields": [it.name for it in result.settings.fields]}
    summary = {"task": _described(task), "settings": settings, "solved": len(result.solved)}
    json.dump(to_builtins({"runs": runs, **summary, "measure": task.measure}), sys.stdout)
    print()


def print_tables(result: Study) -> None:
    if isinstance(result.task, Task):
        _print_comparison(result)
        if len(result.runs) == 1:
            _print_answers(result.task, result.runs[0])
    else:
        _print_figures(result)


def standing(task: Problem, verdict: Verdict) -> str:
    """Such as "accuracy 99.0%, held back 97.5%"."""
    text = f"{task.measure} {_measured(Figure(verdict.trained, 0), task.measure)}"
    if verdict.held_back is None:
        return text
    return f"{text}, held back {_measured(Figure(verdict.held_back, 0), task.measure)}"


def _described(task: Problem) -> object:
    """A truth table is small, and is given whole. Of a data set no row is."""
    if isinstance(task, Task):
        return task
    described: dict[str, object] = {
        "name": task.name,
        "inputs": [column.name for column in task.encoding.inputs],
        "targets": [column.name for column in task.encoding.targets],
    }
    if isinstance(task, DataSet):
        held = int(task.held_back.sum())
        described |= {"trained_rows": len(task.x) - held, "held_back_rows": held}
        return described | {"notes": task.notes}
    return described | ({"threshold": task.threshold} if isinstance(task, Environment) else {})


def _by_target(task: DataSet, run: Run) -> list[dict[str, object]]:
    pairs = zip(task.encoding.targets, _target_figures(task, run), strict=True)
    return [
        {"name": column.name, "measure": _measure_of(task, column), "held_back": figure}
        for column, figure in pairs
    ]


def _target_figures(task: DataSet, run: Run) -> list[float | None]:
    if len(task.encoding.targets) == 1:
        return [run.held_back]
    return list(task.held_back_figures(decode(run.champion)).tolist())


def _measure_of(task: DataSet, target: Column) -> str:
    return "accuracy" if target.categories or task.encoding.picks_cell else "RMS error"


def _print_comparison(result: Study) -> None:
    with progress_bar("Comparing") as progress:
        methods = compare(result, progress)
    steps = {"gradient_steps": "Gradient steps"} if result.settings.learn else {}
    rows = [["Solved", *[f"{each.solved} of {each.runs}" for each in methods]]]
    for name, heading in (_GROWTH | steps | {"seconds": "Seconds a run"}).items():
        form = ",.0f" if name in steps else ".2f"
        rows.append([heading, *[_spread(each.figures.get(name), form) for each in methods]])
    _print_table(_title(result), ["", *[each.name for each in methods]], rows)
    if note := comparison_note(result.task, result.settings):
        print(textwrap.fill(note), end="\n\n")


def _print_answers(task: Task, run: Run) -> None:
    rows = [
        [*[f"{value:g}" for value in (*row, target)], f"{output:.3f}"]
        for row, target, output in zip(task.rows, task.targets, run.outputs, strict=True)
    ]
    title = f"The champion of generation {run.generations}: squared error {run.sse:.4f}"
    _print_table(title, [*task.columns, task.target_name, "output"], rows)


def _print_figures(result: Study) -> None:
    task, runs, measure = result.task, result.runs, result.task.measure
    name = measure[0].upper() + measure[1:]
    rows = [
        [f"{name}, held back", _measured(result.figure("held_back"), measure)],
        *_target_rows(result),
        [f"{name}, trained", _measured(result.figure("trained"), measure)],
    ]
    if runs[1:]:
        rows.append(["Solved", f"{len(result.solved)} of {len(runs)}"])
        rows.append(["Best run", f"seed {result.best.seed}"])
        counts = _GROWTH
    else:
        rows.append(["Ended", _ending(runs[0])])
        layout = ", ".join(map(str, runs[0].champion.layout))
        rows.append(["Hidden sheets by layer", layout or "none"])
        counts = {"generations": "Generations"}
    counts = counts | {"genes": "Genes", "weights": "Weights"}
    counts["evaluations"] = "Evaluations"
    if result.settings.learn:
        counts["gradient_steps"] = "Gradient steps"
    for field, heading in counts.items():
        is_small = field in _GROWTH and len(runs) > 1
        rows.append([heading, _spread(result.figure(field), ".2f" if is_small else ",.0f")])
    rows.append(["Seconds a run", _spread(result.figure("seconds"), ".1f")])
    _print_table(f"{_title(result)}\n{_subtitle(task)}\n", [], rows)


def _target_rows(result: Study) -> list[list[str]]:
    task, rows = result.task, []
    if isinstance(task, DataSet) and len(task.encoding.targets) > 1:
        by_run = [_target_figures(task, run) for run in result.runs]
        for column, *figures in zip(task.encoding.targets, *by_run, strict=True):
            measure = _measure_of(task, column)
            figure = _measured(Figure.of(figures), measure)
            rows.append([f"  {label(column.name)}: {measure}", figure])
    return rows


def _ending(run: Run) -> str:
    if run.solved:
        return "solved"
    return "no more gain on what is held back" if run.stalled else "at the limit of generations"


def _title(result: Study) -> str:
    runs, settings = result.runs, result.settings
    seeds = f"seeds {runs[0].seed} to {runs[-1].seed}" if runs[1:] else f"seed {runs[0].seed}"
    method = "plain HyperNEAT" if settings.fixed else "Deep HyperNEAT"
    learning = " with learning" if settings.learn else ""
    start = f" from {_text(', '.join(it.name for it in settings.fields))}" * bool(settings.fields)
    sheets = "x".join(map(str, settings.sheet or ()))
    return f"{_text(result.task.name)}: {method}{learning}{start}, {sheets} sheets, {seeds}"


def _subtitle(task: Problem) -> str:
    encoding = task.encoding
    if not isinstance(task, DataSet):
        goal = task.threshold if isinstance(task, Environment) else None
        return "It has no threshold" if goal is None else f"Its threshold is a reward of {goal:g}"
    held, count = int(task.held_back.sum()), len(encoding.inputs)
    inputs = counted(count, "column")
    if encoding.image:
        inputs = f"{encoding.image[0]}x{encoding.image[1]} images"
    targets = ", ".join(label(column.name) for column in encoding.targets)
    return f"{targets} from {inputs}: {len(task.x) - held:,} rows trained on, {held:,} held back"


def _print_table(title: str, header: list[str], rows: list[list[str]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table

    table = Table(
        *map(_text, header), box=box.SIMPLE_HEAD, show_edge=False, show_header=bool(header)
    )
    for row in rows:
        table.add_row(*row)
    # Names come from the user's file, so nothing in them may be read as markup.
    Console(markup=False, emoji=False, highlight=False).print(title, table, "")


def _text(name: str) -> str:
    return "".join(letter for letter in name if letter.isprintable())


def _measured(figure: Figure | None, measure: str) -> str:
    if measure == "accuracy":
        return _spread(figure, ".1%")
    return _spread(figure, ",.0f" if figure and abs(figure.mean) >= 1000 else ".4g")


def _spread(figure: Figure | None, form: str = ".2f") -> str:
    if figure is None:
        return "-"
    return f"{figure.mean:{form}}" + (f" ± {figure.deviation:{form}}" if figure.deviation else "")

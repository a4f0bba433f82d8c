"""The command that runs Deep HyperNEAT."""

import re
import sys
from pathlib import Path

import click

from ovule.app.cli.options import WholeNumber, seed_option
from ovule.core import limits
from ovule.core.errors import OvuleError


@click.command
@click.argument(
    "task",
    help="xor, parity3, parity4, sequence, circles, moons, spirals, boxes, find, "
    "a truth table or data set in a CSV or .npz file, or gym:ID.",
)
@click.option(
    "--output",
    "-o",
    metavar="CHAMPION.json",
    type=Path,
    help="Save the champion; of several runs, the best one's.",
)
@click.option(
    "--target",
    metavar="COLUMN",
    multiple=True,
    help="What to predict; can be repeated. By default the last column.",
)
@click.option(
    "--keep",
    metavar="COLUMN",
    multiple=True,
    help="An input that would be left out, as an id or a giveaway; can be repeated.",
)
@click.option(
    "--learn",
    type=click.Choice(["on", "off"]),
    help="Gradient descent on the CPPN's weights. By default on for data sets.",
)
@click.option(
    "--field",
    metavar="DRAWING",
    type=Path,
    multiple=True,
    help="Start from a drawn receptive field; can be repeated. An SVG file, or "
    "centre-surround, oriented-edges or template.",
)
@click.option(
    "--checkpoint",
    metavar="FILE",
    type=Path,
    help="Keep the run in this file, and go on if it exists.",
)
@click.option("--sheet", metavar="RxC", help="Of each hidden sheet. By default to suit the task.")
@click.option("--runs", type=WholeNumber(1, limits.RUNS), default=1, help="How many runs.")
@seed_option
@click.option(
    "--generations",
    type=WholeNumber(1, limits.GENERATIONS),
    default=300,
    help="When a run gives up.",
)
@click.option(
    "--patience",
    type=WholeNumber(1, limits.GENERATIONS),
    help="End a run after so many generations without a gain on what is held back.",
)
@click.option("--fixed", is_flag=True, help="Plain HyperNEAT, on one hidden layer of two sheets.")
@click.option("--json", "as_json", is_flag=True, help="Print every run as JSON.")
def grow_command(
    task: str,
    output: Path | None,
    target: tuple[str, ...],
    keep: tuple[str, ...],
    learn: str | None,
    field: tuple[Path, ...],
    checkpoint: Path | None,
    sheet: str | None,
    runs: int,
    seed: int | None,
    generations: int,
    patience: int | None,
    fixed: bool,
    as_json: bool,
) -> None:
    """Grow a neural network with Deep HyperNEAT."""
    shape = None if sheet is None else _sheet_shape(sheet)
    if checkpoint and runs > 1:
        raise OvuleError("a checkpoint keeps one run; leave out --runs or --checkpoint")
    _check_outputs([Path(task), *field], output, checkpoint)
    # For loky's helper process, which tidies up after Ctrl+C and need not say so.
    sys.warnoptions.append("ignore:resource_tracker")
    from ovule.app.cli.grow_results import print_json, print_tables
    from ovule.app.cli.grow_runs import many_runs, one_run
    from ovule.core.files.champions import save_champion
    from ovule.core.files.fields import load_field
    from ovule.core.files.problems import find_problem
    from ovule.core.substrate.evolution import suited
    from ovule.core.substrate.fields import check_fields
    from ovule.core.substrate.settings import Settings

    problem = find_problem(task, target, keep)
    asked = Settings(
        sheet=shape,
        generations=generations,
        fixed=fixed,
        learn=learn == "on" if learn else None,
        patience=patience,
        fields=tuple(map(load_field, field)),
    )
    settings = suited(asked, problem)
    check_fields(settings.fields, problem.encoding)
    if runs == 1:
        result, champion = one_run(problem, settings, seed, checkpoint, output)
    else:
        result, champion = many_runs(problem, settings, seed, runs, with_ancestors=bool(output))
    try:
        if output:
            save_champion(champion, output)
    finally:  # If the disk has filled up, the seed in the results can still replay the run.
        (print_json if as_json else print_tables)(result)


def _sheet_shape(text: str) -> tuple[int, int]:
    """From "N" or "RxC"."""
    match = re.fullmatch(r"\s*(\d{1,9})\s*(?:[x×]\s*(\d{1,9})\s*)?", text.lower())
    if not match:
        raise OvuleError(f"--sheet takes a number, or two joined by x, not {text!r}")
    shape = int(match[1]), int(match[2] or match[1])
    if min(shape) < 1 or max(shape) > limits.SHEET_SIDE:
        raise OvuleError(f"--sheet {text} is outside the limit of 1 to {limits.SHEET_SIDE} a side")
    return shape


def _check_outputs(inputs: list[Path], output: Path | None, checkpoint: Path | None) -> None:
    from ovule.core.files.disk import refuse_to_replace, refuse_unwritable, suffix_among

    for path in filter(None, (output, checkpoint)):
        # Without a suffix it is a built-in name, whatever files there are.
        refuse_to_replace(path, [each for each in inputs if each.suffix])
        refuse_unwritable(path)
    if output:
        suffix_among(output, ".json")
        if checkpoint and output.resolve() == checkpoint.resolve():
            raise OvuleError(f"{output}: the champion and the checkpoint need a file each")
        refuse_to_replace(output, [checkpoint] if checkpoint else [])

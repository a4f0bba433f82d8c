"""Saving and reopening a substrate champion, and exporting runs as CSV."""

import csv
import io
from collections.abc import Iterable, Sequence

import msgspec
import numpy as np
from msgspec import Struct
from msgspec.structs import asdict, replace
from numpy.typing import ArrayLike

from ovule.core import limits
from ovule.core.errors import OvuleError
from ovule.core.files.checkpoint_format import is_checkpoint
from ovule.core.files.disk import AnyPath, blaming, read_limited, suffix_among, writing
from ovule.core.files.stored_problems import StoredProblem, restored, stored
from ovule.core.formats.codec import decode_file, read_header
from ovule.core.formats.migration import substrate_from_version_1
from ovule.core.notebooks.networks import individual_svg
from ovule.core.substrate import Individual, Problem, Report, Settings, Study, Task, decode
from ovule.core.substrate.decoding import Numbers
from ovule.core.substrate.lineages import thinned
from ovule.core.substrate.problems import Verdict
from ovule.core.substrate.validation import validated

FORMAT = "ovule-champion"
VERSION = 3

_LEARNT_BYTES = 8 * 2**20
"""For a lineage in which every generation changes thousands of genes. More is slow to open."""


class Champion(Struct, frozen=True):
    """An individual with its ancestors, and what it takes to replay the run that found it."""

    individual: Individual
    task: Problem
    settings: Settings
    seed: int | None = None
    verdict: Verdict | None = None
    """How it did, which cannot be measured again without a data set's rows."""

    def __repr__(self) -> str:
        return f"<Champion of {self.task.name!r}: hidden sheets by layer {self.individual.layout}>"

    def _repr_svg_(self) -> str:
        return individual_svg(self.individual, self.task)

    def answers(self, x: ArrayLike) -> Numbers:
        """A score for each class, cell or action, or else values, for rows in the user's units."""
        return self.task.encoding.answers(decode(self.individual), x)


class _ChampionFile(Struct, kw_only=True, omit_defaults=True):
    format: str
    version: int
    task: Task | None = None
    problem: StoredProblem | None = None
    settings: Settings
    seed: int | None
    verdict: Verdict | None = None
    lineage: list[Individual]


def save_champion(champion: Champion, path: AnyPath) -> None:
    """Write it as JSON, without the rows of a data set and with as many ancestors as fit."""
    suffix_among(path, ".json")
    task, encode = champion.task, msgspec.json.encode
    contents = _ChampionFile(
        format=FORMAT,
        version=VERSION,
        task=task if isinstance(task, Task) else None,
        problem=None if isinstance(task, Task) else stored(task),
        settings=champion.settings,
        seed=champion.seed,
        verdict=_storable(champion.verdict),
        lineage=[],
    )
    lineage = champion.individual.lineage()
    room = limits.FILE_BYTES - len(encode(contents))
    if champion.individual.scheme != "paper":
        room = min(room, _LEARNT_BYTES)
    room -= len(encode([each.growth for each in lineage]))  # Growth is kept whoever is dropped.
    sizes = [len(encode(replace(each, parent=None))) + 1 for each in lineage]
    data = encode(replace(contents, lineage=thinned(lineage, sizes, room)))
    with writing(path) as file:
        if len(data) > limits.FILE_BYTES:
            raise OvuleError(f"the champion is past the limit of {limits.FILE_BYTES >> 20} MB")
        file.write(data)


def _storable(verdict: Verdict | None) -> Verdict | None:
    """JSON has no infinity, and the figures of a user's own problem may be numpy's."""
    if verdict is None:
        return None
    figures = {name: np.asarray(value).item() for name, value in asdict(verdict).items()}
    is_finite = all(value is None or np.isfinite(value) for value in figures.values())
    return Verdict(**figures) if is_finite else None


def open_champion(path: AnyPath) -> Champion:
    """Read and check a champion, or raise `OvuleError` naming the file."""
    with blaming(path):
        if is_checkpoint(data := read_limited(path)):
            raise OvuleError(
                "it is a checkpoint; ovule grow with --checkpoint and -o saves its champion"
            )
        file = decode_file(data, _ChampionFile, FORMAT, VERSION)
        task = restored(file.problem) if file.problem else file.task
        if task is None:
            raise OvuleError("it has no task")
        individual = None
        for ancestor in file.lineage:
            if file.version == 1:
                ancestor = replace(ancestor, genome=substrate_from_version_1(ancestor.genome))
            individual = replace(validated(ancestor, task.encoding), parent=individual)
        if individual is None:
            raise OvuleError("its lineage is empty")
        return Champion(individual, task, file.settings, file.seed, file.verdict)


def is_champion(path: AnyPath) -> bool:
    """Whether the file says that it is a champion, and so belongs in Grow."""
    try:
        suffix_among(path, ".json")
        return read_header(read_limited(path)).format == FORMAT
    except (OvuleError, OSError):
        return False


def export_run(reports: Iterable[Report], path: AnyPath) -> None:
    """Write CSV with a row for each generation."""
    measures = "generation", "sse", "mean_sse", "mean_neurons", "mean_links"
    header = *measures, "species", "hidden_layers", "hidden_sheets", "mappings", "solved"
    figures = "trained", "held_back", "gradient_steps"
    rows = [
        (
            *[getattr(report, name) for name in measures],
            len(report.species),
            len(report.champion.layout),
            sum(report.champion.layout),
            len(report.champion.mappings),
            report.solved,
            *(report.verdict.trained, report.verdict.held_back, report.gradient_steps),
        )
        for report in reports
    ]
    _write_csv([(*header, *figures), *rows], path)


def export_study(study: Study, path: AnyPath) -> None:
    """Write CSV with a row for each run."""
    mutations = "depth_mutations", "breadth_mutations", "mapping_mutations"
    figures = "trained", "held_back", "genes", "weights", "gradient_steps"
    header = "seed", "solved", "generations", "sse", *mutations, "seconds", *figures
    _write_csv([header, *[[getattr(run, name) for name in header] for run in study.runs]], path)


def _write_csv(rows: Iterable[Sequence[object]], path: AnyPath) -> None:
    suffix_among(path, ".csv")
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    with writing(path) as file:
        file.write(text.getvalue().encode())

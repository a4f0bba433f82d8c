"""Saving and reopening a substrate champion, and exporting runs as CSV."""

import csv
import io
from collections.abc import Iterable, Sequence

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from ovule.core import limits
from ovule.core.errors import OvuleError
from ovule.core.files.disk import AnyPath, blaming, read_limited, suffix_among, writing
from ovule.core.formats.codec import decode_file, read_header
from ovule.core.formats.migration import substrate_from_version_1
from ovule.core.substrate import Individual, Report, Settings, Study, Task
from ovule.core.substrate.validation import validated

FORMAT = "ovule-champion"
VERSION = 2


class Champion(Struct, frozen=True):
    """An individual with its ancestors, and what it takes to replay the run that found it."""

    individual: Individual
    task: Task
    settings: Settings
    seed: int | None = None


class _ChampionFile(Struct):
    format: str
    version: int
    task: Task
    settings: Settings
    seed: int | None
    lineage: list[Individual]


def save_champion(champion: Champion, path: AnyPath) -> None:
    """Write it as JSON."""
    suffix_among(path, ".json")
    lineage = [replace(each, parent=None) for each in champion.individual.lineage()]
    fields = champion.task, champion.settings, champion.seed, lineage
    data = msgspec.json.encode(_ChampionFile(FORMAT, VERSION, *fields))
    with writing(path) as file:
        if len(data) > limits.FILE_BYTES:
            raise OvuleError(f"its ancestry is past the limit of {limits.FILE_BYTES >> 20} MB")
        file.write(data)


def open_champion(path: AnyPath) -> Champion:
    """Read and check a champion, or raise `OvuleError` naming the file."""
    with blaming(path):
        file = decode_file(read_limited(path), _ChampionFile, FORMAT, VERSION)
        individual = None
        for ancestor in file.lineage:
            if file.version == 1:
                ancestor = replace(ancestor, genome=substrate_from_version_1(ancestor.genome))
            individual = replace(validated(ancestor, file.task.encoding), parent=individual)
        if individual is None:
            raise OvuleError("its lineage is empty")
        return Champion(individual, file.task, file.settings, file.seed)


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
    rows = [
        (
            *[getattr(report, name) for name in measures],
            len(report.species),
            len(report.champion.layout),
            sum(report.champion.layout),
            len(report.champion.mappings),
            report.solved,
        )
        for report in reports
    ]
    _write_csv([header, *rows], path)


def export_study(study: Study, path: AnyPath) -> None:
    """Write CSV with a row for each run."""
    mutations = "depth_mutations", "breadth_mutations", "mapping_mutations"
    header = "seed", "solved", "generations", "sse", *mutations, "seconds"
    _write_csv([header, *[[getattr(run, name) for name in header] for run in study.runs]], path)


def _write_csv(rows: Iterable[Sequence[object]], path: AnyPath) -> None:
    suffix_among(path, ".csv")
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    with writing(path) as file:
        file.write(text.getvalue().encode())

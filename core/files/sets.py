"""Exporting a folder of files, all of them or none: several pictures, or one picture's layers."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

from ovule.core.errors import OvuleError
from ovule.core.files.disk import AnyPath, Progress, blaming, suffix_among
from ovule.core.files.embedding import genome_texts
from ovule.core.files.exports import check_size, check_subject, export, framed_aside
from ovule.core.files.layers import Layer, check_layers, layer_painter, layers_of
from ovule.core.files.names import file_names
from ovule.core.files.options import RenderOptions
from ovule.core.files.pictures import write_picture
from ovule.core.files.suffixes import EXPORTS
from ovule.core.files.workers import Workers
from ovule.core.genome import Genome
from ovule.core.replacing import replacing_together

_Write = Callable[[Path, Progress], None]
_LAYER = re.compile(r"\d{2,}-.*\.(png|webp)", re.DOTALL)
_PLAIN = RenderOptions()


def export_set(
    genomes: Mapping[str, Genome] | Iterable[tuple[str, Genome]],
    folder: AnyPath,
    suffix: str = ".png",
    options: RenderOptions = _PLAIN,
    progress: Progress = lambda _: None,
    replace: bool = False,
) -> list[Path]:
    """A file for each name. One that is there already stays, unless `replace` is set."""
    named = list(genomes.items() if isinstance(genomes, Mapping) else genomes)
    suffix = suffix_among(Path(folder, f"*{suffix}"), *EXPORTS)
    with blaming(folder):
        if not named:
            raise OvuleError("there are no pictures to export")
        options.check(suffix)
        taken = () if replace else _names_in(Path(folder))
    paths = [Path(folder, name) for name in file_names([n for n, _ in named], suffix, taken)]
    for path, (_, genome) in zip(paths, named, strict=True):
        with blaming(path):
            check_subject(genome, options)
        check_size(genome, path, options)

    def write(genome: Genome, path: Path, progress: Progress) -> None:
        export(genome, path, options, progress)

    _write_all(Path(folder), paths, [partial(write, genome) for _, genome in named], progress)
    return paths


def export_layers(
    genome: Genome,
    folder: AnyPath,
    options: RenderOptions = _PLAIN,
    progress: Progress = lambda _: None,
    suffix: str = ".png",
    replace: bool = False,
) -> list[Path]:
    """A file for each part, numbered from the bottom. `transparent` leaves the background out.

    With `replace`, the folder may hold earlier layers, if each has the name of a new one.
    """
    with blaming(folder):
        options.check_for_layers(suffix)
        layers, paths = _layers(genome, options), layer_paths(genome, folder, options, suffix)
        replaced = {path.name for path in paths} if replace else set()
        if any(map(_LAYER.fullmatch, _names_in(Path(folder)) - replaced)):
            raise OvuleError("the folder already holds other layers; choose another")
    check_size(genome, paths[0], options)
    with blaming(folder):
        picture, texts = framed_aside(genome, options, progress), genome_texts(genome)
        with closing(Workers(progress)) as workers:
            workers.run(lambda: check_layers(picture, layers_of(genome)), 0.0)

    def write(layer: Layer, path: Path, progress: Progress) -> None:
        with closing(Workers(progress)) as workers:
            paint = workers.run(partial(layer_painter, genome, options, picture, layer), 0.0)
        write_picture(picture, path, texts, progress, options.dpi, paint)

    _write_all(Path(folder), paths, [partial(write, layer) for layer in layers], progress)
    return paths


def layer_paths(genome: Genome, folder: AnyPath, options: RenderOptions, suffix: str) -> list[Path]:
    """What `export_layers` would write."""
    layers = _layers(genome, options)
    digits = max(2, len(str(len(layers))))
    texts = [f"{number:0{digits}}-{layer.name}" for number, layer in enumerate(layers, 1)]
    return [Path(folder, name) for name in file_names(texts, suffix)]


def _layers(genome: Genome, options: RenderOptions) -> list[Layer]:
    if layers := layers_of(genome)[options.transparent :]:
        return layers
    raise OvuleError("the picture has no part but its background")


def _names_in(folder: Path) -> set[str]:
    return {path.name for path in folder.iterdir()} if folder.is_dir() else set()


def _write_all(
    folder: Path, paths: Sequence[Path], writes: Sequence[_Write], progress: Progress
) -> None:
    def report(done: int, share: float) -> None:
        progress((done + share) / len(paths))

    with blaming(folder), replacing_together(folder, [path.name for path in paths]) as aside:
        for done, (path, write) in enumerate(zip(paths, writes, strict=True)):
            try:
                write(aside / path.name, partial(report, done))
            except OvuleError as error:
                raise OvuleError(str(error).replace(str(aside / path.name), path.name)) from error

"""The command that exports a champion's network."""

from pathlib import Path
from typing import Annotated

import typer

from ovule.app.cli.options import tell
from ovule.core import limits


def network_command(
    champion: Annotated[
        Path, typer.Argument(metavar="CHAMPION.json", help="As saved by ovule grow -o, or by Grow.")
    ],
    output: Annotated[
        Path,
        typer.Option("--output", "-o", help="An .onnx or .dot file.", show_default=False),
    ],
    resolution: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=1,
            max=limits.IMAGE_SIDE,
            help="Query the CPPN afresh for images, or else hidden sheets, of N x N.",
        ),
    ] = None,
) -> None:
    """Write a champion's network as ONNX or for Graphviz."""
    from ovule.core.files.champions import open_champion
    from ovule.core.files.disk import refuse_to_replace
    from ovule.core.files.networks import save_network

    refuse_to_replace(output, [champion])
    opened = open_champion(champion)
    save_network(opened, output, resolution)
    if resolution and not opened.task.encoding.image:
        tell("hidden sheets of another size answer differently, often far worse; test the network")

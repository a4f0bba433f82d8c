"""The command that exports a champion's network."""

from pathlib import Path

import click

from ovule.app.cli.options import WholeNumber, tell
from ovule.core import limits


@click.command
@click.argument(
    "champion", metavar="CHAMPION.json", type=Path, help="As saved by ovule grow -o, or by Grow."
)
@click.option("--output", "-o", type=Path, required=True, help="An .onnx or .dot file.")
@click.option(
    "--resolution",
    metavar="N",
    type=WholeNumber(1, limits.IMAGE_SIDE),
    help="Query the CPPN afresh for images, or else hidden sheets, of N x N.",
)
def network_command(champion: Path, output: Path, resolution: int | None) -> None:
    """Write a champion's network as ONNX or for Graphviz."""
    from ovule.core.files.champions import open_champion
    from ovule.core.files.disk import refuse_to_replace
    from ovule.core.files.networks import save_network

    refuse_to_replace(output, [champion])
    opened = open_champion(champion)
    save_network(opened, output, resolution)
    if resolution and not opened.task.encoding.image:
        tell("hidden sheets of another size answer differently, often far worse; test the network")

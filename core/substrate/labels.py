"""What the diagrams of a network share: names for its sheets and neurons, and colours."""

from ovule.core.substrate.decoding import Substrate
from ovule.core.substrate.encoding import Column, Encoding
from ovule.core.substrate.individual import INPUT, OUTPUT, Sheet
from ovule.core.text import shortened

EXCITES, INHIBITS = "#2b6cb0", "#d9730d"  # Blue and orange, as in Grow.


def is_drawn_whole(network: Substrate) -> bool:
    """Whether a diagram of every neuron and link can still be read."""
    return sum(sheet.size for sheet in network.sheets) <= 64 and network.link_count <= 100


def summary(network: Substrate) -> str:
    neurons = sum(sheet.size for sheet in network.sheets)
    return f"{neurons:,} neurons, {network.link_count:,} weights"


def sheet_label(sheet: Sheet) -> str:
    name = sheet.id if sheet.id in (INPUT, OUTPUT) else f"sheet {sheet.id}"
    return f"{label(name)}, {sheet.shape[0]} × {sheet.shape[1]}"


def neuron_names(encoding: Encoding) -> dict[str, list[str]]:
    """Of the input and the output sheet. The cells of an image have none."""
    inputs = _names(encoding.inputs, True)
    size = encoding.input_shape[1]
    steps = [", then ".join(dict.fromkeys(inputs[at::size])) for at in range(size)]
    outputs = _names(encoding.targets, len(encoding.targets) > 1)
    return {
        INPUT: [] if encoding.image else [*map(label, steps)],
        OUTPUT: [] if encoding.output_map else [*map(label, outputs)],
    }


def label(text: str) -> str:
    """On one line, and without the control characters that no label can hold."""
    return shortened("".join(letter if letter.isprintable() else " " for letter in text))


def _names(columns: tuple[Column, ...], qualified: bool) -> list[str]:
    return [
        name
        for column in columns
        for name in [f"{column.name}: " * qualified + it for it in column.categories]
        or [column.name]
    ]

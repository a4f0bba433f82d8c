"""What to call sheets and neurons in a diagram."""

from ovule.core.substrate.encoding import Column, Encoding
from ovule.core.substrate.individual import INPUT, OUTPUT, Sheet
from ovule.core.text import shortened


def sheet_label(sheet: Sheet) -> str:
    name = sheet.id if sheet.id in (INPUT, OUTPUT) else f"sheet {sheet.id}"
    return f"{label(name)}, {sheet.shape[0]} × {sheet.shape[1]}"


def neuron_names(encoding: Encoding) -> dict[str, list[str]]:
    """Of the input and the output sheet. The cells of an image have none."""
    inputs = _names(encoding.inputs, True)
    size = encoding.input_shape[1]
    steps = [", then ".join(inputs[at::size]) for at in range(size)]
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

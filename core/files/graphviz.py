"""A network in Graphviz's DOT: neuron by neuron while that can be read, else sheet by sheet."""

import numpy as np

from ovule.core.substrate import INPUT, OUTPUT, Substrate
from ovule.core.substrate.encoding import Encoding
from ovule.core.substrate.individual import Sheet
from ovule.core.substrate.labels import (
    EXCITES,
    INHIBITS,
    is_drawn_whole,
    label,
    neuron_names,
    sheet_label,
    summary,
)

_MOST_LABELLED_LINKS = 24
_MOST_NAMES = 12
_STYLES = {"forward": "solid", "bypass": "dashed", "recurrent": "dotted"}


def to_dot(network: Substrate, encoding: Encoding, name: str) -> bytes:
    names, title = neuron_names(encoding), f"{label(name)}: {summary(network)}"
    lines = [
        f"graph [label={_quoted(title)}, labelloc=t, rankdir=LR, ranksep=1, fontname=Helvetica]",
        "node [fontname=Helvetica, fontsize=11, shape=box, style=rounded]",
        "edge [fontname=Helvetica, fontsize=9, arrowsize=0.5]",
        *(_by_neuron(network, names) if is_drawn_whole(network) else _by_sheet(network, names)),
    ]
    return "".join(["digraph network {\n", *[f"  {line};\n" for line in lines], "}\n"]).encode()


def _by_neuron(network: Substrate, names: dict[str, list[str]]) -> list[str]:
    lines, weights, biases = [], network.weights, network.biases
    for number, sheet in enumerate(network.sheets):
        members = [f'label={_quoted(sheet_label(sheet))}; color="#c0c0c0"; fontsize=11']
        for at in range(sheet.size):
            text = names.get(sheet.id, [])[at : at + 1]
            if sheet.id != INPUT:
                text.append(f"{biases[sheet.id][at]:+.3g}")
            members.append(f"{_neuron(sheet.id, at)} [label={_quoted(*text or [str(at + 1)])}]")
        lines.append(f"subgraph cluster_{number} {{ {'; '.join(members)} }}")
    strongest = max([abs(matrix).max() for matrix in weights.values()], default=1.0)
    for mapping in network.mappings:
        matrix = weights[mapping.node]
        for target, source in np.argwhere(matrix):
            weight = matrix[target, source]
            shown = "label" if network.link_count <= _MOST_LABELLED_LINKS else "tooltip"
            lines.append(
                f"{_neuron(mapping.source, source)} -> {_neuron(mapping.target, target)} "
                f'[{shown}="{weight:.3g}", color="{EXCITES if weight > 0 else INHIBITS}", '
                f"penwidth={0.3 + 2.7 * abs(weight) / strongest:.2f}, {_course(mapping.kind)}]"
            )
    return lines


def _by_sheet(network: Substrate, names: dict[str, list[str]]) -> list[str]:
    lines, weights = [], network.weights
    for layer in network.layers:
        sheets = [f"{_quoted(it.id)} [label={_quoted(*_text(it, names))}]" for it in layer]
        lines.append(f"{{ rank=same; {'; '.join(sheets)} }}")
    for it in network.mappings:
        lines.append(
            f"{_quoted(it.source)} -> {_quoted(it.target)} "
            f'[label="{np.count_nonzero(weights[it.node]):,}", {_course(it.kind)}]'
        )
    return lines


def _text(sheet: Sheet, names: dict[str, list[str]]) -> list[str]:
    listed = names[sheet.id] if sheet.id in (INPUT, OUTPUT) else []
    if len(listed) > _MOST_NAMES:
        listed = [*listed[: _MOST_NAMES - 1], f"and {len(listed) - _MOST_NAMES + 1:,} more"]
    return [sheet_label(sheet), *([""] if listed else []), *listed]


def _course(kind: str) -> str:
    return f"style={_STYLES[kind]}" + ", constraint=false" * (kind == "recurrent")


def _neuron(sheet: str, at: int) -> str:
    return _quoted(f"{sheet}/{at}")


def _quoted(*lines: str) -> str:
    """Graphviz reads backslashes and HTML entities even in a plain string."""
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
    return '"' + "\\n".join(line.translate(escapes) for line in lines) + '"'

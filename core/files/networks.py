"""Writing a champion's network for other programs."""

from ovule.core.files.champions import Champion
from ovule.core.files.disk import AnyPath, suffix_among, writing
from ovule.core.files.graphviz import to_dot
from ovule.core.substrate import at_resolution, decode

SUFFIXES = ".onnx", ".dot", ".gv"


def save_network(champion: Champion, path: AnyPath, resolution: int | None = None) -> None:
    """Write ONNX or Graphviz, by the suffix. `resolution` is as for `at_resolution`."""
    suffix = suffix_among(path, *SUFFIXES)
    individual, encoding = champion.individual, champion.task.encoding
    if resolution is not None:
        individual, encoding = at_resolution(individual, encoding, resolution)
    if suffix == ".onnx":
        from ovule.core.files.onnx_graphs import to_onnx

        data = to_onnx(decode(individual), encoding, champion.task.name)
    else:
        data = to_dot(decode(individual), encoding, champion.task.name)
    with writing(path) as file:
        file.write(data)

"""The genome under construction, and coordinates as weighted sums of its nodes."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from ovule.core.drawing.geometry import Matrix
from ovule.core.errors import OvuleError
from ovule.core.genome import Activation, Link, Node
from ovule.core.genome.model import Combine
from ovule.core.genome.sums import Sum, mix
from ovule.core.genome.validation import check_size


class Frame(NamedTuple):
    """A coordinate system: its x, its y and the node that stands for 1."""

    x: Sum
    y: Sum
    bias: str

    def line(self, a: float, b: float, c: float) -> Sum:
        """a·x + b·y + c."""
        return mix((a, self.x), (b, self.y), (c, {self.bias: 1.0}))

    def mapped(self, matrix: Matrix) -> "Frame":
        x, y = matrix[:2].tolist()
        return Frame(self.line(*x), self.line(*y), self.bias)


class Genes:
    """Collects nodes and links. Ids read "part:role", so like-named parts cross between files."""

    def __init__(self) -> None:
        self.nodes: list[Node] = []
        self.links: list[Link] = []
        self._uses: Counter[str] = Counter()
        self._shared: dict[object, str] = {}

    def add(
        self,
        part: str,
        role: str,
        activation: Activation,
        inputs: Sum,
        label: str,
        labels: Mapping[str, str] | None = None,
        combine: Combine = "sum",
    ) -> str:
        """Add a node and return its id. Its links are called `label`, or by source in `labels`."""
        stem = f"{part}:{role}"
        self._uses[stem] += 1
        node_id = stem if self._uses[stem] == 1 else f"{stem}{self._uses[stem]}"
        self.nodes.append(Node(node_id, activation, combine, part, str(role)))
        labels = labels or {}
        self.links += [
            Link(source, node_id, weight, True, part, labels.get(source, label))
            for source, weight in inputs.items()
        ]
        self.check_size()
        return node_id

    def check_size(self) -> None:
        try:
            check_size(len(self.nodes), len(self.links))
        except OvuleError as error:
            advice = "draw fewer ellipses, or fewer copies that overlap"
            raise OvuleError(f"{error}; {advice}") from None

    def share(self, part: str, role: str, activation: Activation, inputs: Sum, label: str) -> str:
        """Like `add`, but reuses a node that already computes the same."""
        key = activation, frozenset(inputs.items())
        if key not in self._shared:
            self._shared[key] = self.add(part, role, activation, inputs, label)
        return self._shared[key]

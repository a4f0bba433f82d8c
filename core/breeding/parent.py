"""A parent as the moves see it."""

from functools import cached_property
from random import Random

from ovule.core.breeding.anatomy import Anatomy, Plane
from ovule.core.breeding.measures import BLANK, SYMMETRIC, asymmetry, picture_of, spread
from ovule.core.genome import Genome, Node
from ovule.core.genome.roles import Role


class Parent:
    """A genome with its picture and anatomy."""

    def __init__(self, genome: Genome) -> None:
        self.anatomy = Anatomy(genome)
        self.genome = self.anatomy.genome
        self.picture = picture_of(self.genome)
        self.spread = max(spread(self.picture), BLANK)
        self.is_symmetric = asymmetry(self.picture) < SYMMETRIC

    def some_ellipse(self, rng: Random) -> list[Plane]:
        """The planes of a random ellipse; empty if the genome was never drawn."""
        ellipses = list(self.anatomy.ellipses.values())
        return rng.choice(ellipses) if ellipses else []

    def some_frame(self, rng: Random) -> list[Plane]:
        """The planes of the page or of a random module."""
        frames = list(self.anatomy.frames.values())
        return rng.choice(frames) if frames else []

    def some_free_node(self, rng: Random) -> Node | None:
        """A random node that has no job in the drawing's construction."""
        return rng.choice(self._free_nodes) if self._free_nodes else None

    @cached_property
    def _free_nodes(self) -> list[Node]:
        return [node for node in self.genome.nodes if not node.part or node.label == Role.PATTERN]

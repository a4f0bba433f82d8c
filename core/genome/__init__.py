"""The immutable CPPN, NEAT's operators and the JSON form."""

from ovule.core.genome.activations import Activation
from ovule.core.genome.model import BIAS, PICTURE_INPUTS, Genome, Link, Node, Part

__all__ = ["BIAS", "PICTURE_INPUTS", "Activation", "Genome", "Link", "Node", "Part"]

"""Parents to brood."""

from ovule.core.breeding.brood import breed
from ovule.core.breeding.starters import random_genomes

__all__ = ["breed", "random_genomes"]

"""Parents to brood.

`broods` fills a grid. For each child it picks a kind of change from `moves`, which edit a `draft`
of the `parent`; `calibration` scales each move by the `measures` of what it does to the picture,
and `variation` chains moves until the child differs enough. docs/method.md has the method.
"""

from ovule.core.breeding.broods import Offspring, breed, brood
from ovule.core.breeding.locks import held_back
from ovule.core.breeding.options import BreedOptions
from ovule.core.breeding.starters import random_genomes

__all__ = ["BreedOptions", "Offspring", "breed", "brood", "held_back", "random_genomes"]

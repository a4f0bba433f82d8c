"""How different two pictures look, measured on small RGB renders scaled to 0…1.

The *change* from one picture to another is their distance in units of the first one's spread.
"""

from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ovule.core.breeding.probing import BLOCKS, PROBE_SIZE, Probe, ProbePicture, probe_for
from ovule.core.genome import Genome
from ovule.core.jit import kernel
from ovule.core.rendering.statistics import deviation, difference

Axis = Literal["x", "y"]
"""Flipping x swaps left and right, and flipping y top and bottom."""

BLANK = 0.02
"""A picture with less spread than this is blank."""
TWINS = 0.1
"""Pictures with less change than this between them are twins."""
SYMMETRIC = 0.1
"""A picture with less asymmetry than this is symmetric."""
SURELY = 1.02
"""A margin over these limits, so that they also hold for a picture rounded to bytes."""
LEAST_USEFUL, MOST_USEFUL = 0.15, 0.9
"""A child that has changed less is hard to tell from its parent, and one past this to know."""
_UNSEEN_MIRROR_ERROR, _MOST_UNSEEN_ASYMMETRY = 5 / 255, 0.6
"""A picture looks symmetric below this mean error, unless the error is most of what it shows."""


def spread(picture: ProbePicture) -> float:
    """The RMS distance of a picture from its mean colour."""
    return deviation(_by_channel(picture))


def distance(first: ProbePicture, second: ProbePicture) -> float:
    """The RMS difference of two pictures."""
    return difference(_by_channel(first), _by_channel(second))


def coarse_distance(first: ProbePicture, second: ProbePicture) -> float:
    """The same from far off, where a line that has only shifted a little is no change."""
    return distance(_blurred(first), _blurred(second))


def coarse_spread(picture: ProbePicture) -> float:
    return spread(_blurred(picture))


def flipped(picture: ProbePicture, axis: Axis) -> ProbePicture:
    return picture[..., ::-1] if axis == "x" else picture[..., ::-1, :]


def asymmetry(picture: ProbePicture, axis: Axis = "x", known_spread: float | None = None) -> float:
    """The change that flipping makes."""
    return distance(picture, flipped(picture, axis)) / max(known_spread or spread(picture), BLANK)


def seems_symmetric(picture: ProbePicture, axis: Axis) -> bool:
    """To the eye, which forgives more than `SYMMETRIC` does."""
    change = asymmetry(picture, axis)
    error = float(abs(picture - flipped(picture, axis)).mean())
    return change < SYMMETRIC or (change < _MOST_UNSEEN_ASYMMETRY and error < _UNSEEN_MIRROR_ERROR)


def seeming_axis(picture: ProbePicture) -> Axis | None:
    axes: tuple[Axis, ...] = ("x", "y")
    return next((axis for axis in axes if seems_symmetric(picture, axis)), None)


def symmetric_probe(genome: Genome, side: int = PROBE_SIZE) -> Probe | None:
    """One in which the picture looks symmetric: about the middle of its page, or of its subject."""
    probes = (probe_for([genome], side, centred) for centred in (False, True))
    return next((each for each in probes if seeming_axis(each.picture_of(genome))), None)


def looks_symmetric(genome: Genome) -> bool:
    """Whether it has a symmetry that breeding can keep."""
    return symmetric_probe(genome) is not None


def padded(flags: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """With a clear pixel all round, in a tenth of the time that `np.pad` takes."""
    wider = np.zeros((flags.shape[0] + 2, flags.shape[1] + 2), np.bool_)
    wider[1:-1, 1:-1] = flags
    return wider


def beside(flags: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """The pixels that have a side in common with one that is set."""
    wider = padded(flags)
    return wider[2:, 1:-1] | wider[:-2, 1:-1] | wider[1:-1, 2:] | wider[1:-1, :-2]


class Siblings:
    """The pictures in a grid so far. `scale` shrinks the difference that tells two apart."""

    def __init__(self, most: int, scale: float = 1.0) -> None:
        self._least = SURELY * TWINS * scale
        self._pictures: list[ProbePicture] = []
        self._spreads = np.empty(most, np.float32)
        self._blurs = np.empty((most, 3, BLOCKS**2), np.float32)

    def admit(self, picture: ProbePicture, its_spread: float) -> bool:
        """Add a picture, unless it is blank or the twin of one that is there."""
        count = len(self._pictures)
        self._blurs[count], self._spreads[count] = _blurred(picture), its_spread
        least = self._least * np.maximum(self._spreads[:count], its_spread)
        # Blurring only brings pictures closer, and most pairs are far apart even then.
        gaps = self._blurs[:count] - self._blurs[count]
        doubtful = np.einsum("ijk,ijk->i", gaps, gaps) < least**2 * self._blurs[0].size
        if its_spread < SURELY * BLANK or any(
            distance(picture, self._pictures[other]) < least[other]
            for other in doubtful.nonzero()[0]
        ):
            return False
        self._pictures.append(picture)
        return True


def _blurred(picture: ProbePicture) -> ProbePicture:
    """The mean of each block."""
    means = np.empty((len(picture), BLOCKS**2), np.float32)
    _block_means(np.ascontiguousarray(picture), np.empty(picture.shape[2], np.float32), means)
    return means


@kernel
def _block_means(picture: ProbePicture, band: ProbePicture, means: ProbePicture) -> None:
    down, across = picture.shape[1] // BLOCKS, picture.shape[2] // BLOCKS
    for channel in range(len(picture)):
        for block in range(BLOCKS):
            for column in range(len(band)):
                band[column] = 0
            for row in range(block * down, (block + 1) * down):
                for column in range(len(band)):
                    band[column] += picture[channel, row, column]
            for place in range(BLOCKS):
                total = 0.0
                for column in range(place * across, (place + 1) * across):
                    total += band[column]
                means[channel, block * BLOCKS + place] = total / (down * across)


def _by_channel(picture: ProbePicture) -> ProbePicture:
    return np.ascontiguousarray(picture).reshape(len(picture), -1)

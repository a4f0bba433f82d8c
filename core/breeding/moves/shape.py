"""Moves that change where things are, by changing the planes in which they are drawn."""

from random import Random

from ovule.core.breeding.anatomy import Plane
from ovule.core.breeding.draft import Draft
from ovule.core.breeding.parent import Parent
from ovule.core.genome import BIAS

Row = tuple[float, float, float]


def proportions(draft: Draft, parent: Parent, rng: Random) -> None:
    """Make the whole picture, or one module, wider or taller."""
    wider, taller = _stretch(rng, 0.3), _stretch(rng, 0.25) * rng.random()
    for plane in parent.some_frame(rng):
        _transform(draft, plane, (wider, 0, 0), (0, taller, 0))


def resize(draft: Draft, parent: Parent, rng: Random) -> None:
    """Make one ellipse fatter, thinner, longer or shorter."""
    across, along = (_stretch(rng, 0.5) * rng.choice((0.2, 1, 1)) for _ in "uv")
    for plane in parent.some_ellipse(rng):
        _transform(draft, plane, (across, 0, 0), (0, along, 0))


def shift(draft: Draft, parent: Parent, rng: Random) -> None:
    """Slide one ellipse; one on the line of symmetry stays on it."""
    across, along = rng.gauss(0, 0.5), rng.gauss(0, 0.5)
    for plane in parent.some_ellipse(rng):
        odd_x, odd_y = map(parent.anatomy.is_odd, plane[:2])
        _transform(draft, plane, (0, 0, 0 if odd_x else across), (0, 0, 0 if odd_y else along))


def _stretch(rng: Random, most: float) -> float:
    """A change of a coordinate's scale that is as likely to double a size as to halve it."""
    return rng.choice((-most, most / (1 - most)))


def _transform(draft: Draft, plane: Plane, x_row: Row, y_row: Row) -> None:
    """Add a·x + b·y + c to each of the plane's coordinates, by way of the weights into them."""
    x, y = (
        {source: draft.links[index].weight for source, index in draft.into(node).items()}
        for node in (plane.x, plane.y)
    )
    for node, (a, b, c) in ((plane.x, x_row), (plane.y, y_row)):
        slopes = {source: a * x.get(source, 0) + b * y.get(source, 0) for source in x | y}
        slopes[BIAS] = slopes.get(BIAS, 0) + c
        draft.push(node, slopes, plane.part, "slant")

"""Searching for borders at which a picture could change colour without showing a seam.

A signal that passes a level marks out a region, and so do two of these together. A good region has
its border in the dark, on the picture's edges or along its contours, and parts pixels that the
tones alone cannot tell apart.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ovule.core.breeding.bitsets import (
    MOST_WEIGHT,
    Bits,
    Counts,
    above,
    digits,
    overlaps,
    packed,
    size,
    weight,
)
from ovule.core.breeding.measures import Axis, flipped

Planes = NDArray[np.float32]
Table = NDArray[np.float64]

FINER = 3
"""The picture is looked at so much more finely than the signals, to catch its thin dark lines."""

_NODE_LEVELS, _PLACE_LEVELS = (
    np.array([0.01, 0.025, *np.linspace(0.06, 0.94, 8), 0.975, 0.99]),
    np.linspace(0.04, 0.96, 21),
)
"""Quantiles."""
_PAIRED, _PLACES_PAIRED, _COMPARED, _KEPT = 26, 4, 400, 7
_SAME = 0.6
"""Regions that have this much in common are one."""
_FAIR_SEAM, _WORST_SEAM, _MUCH_WORSE = 0.13, 0.45, 2.5
"""How much of a border may show, on average: always, at most, and against the best one's."""
_FAINT = 0.3
_STEPS = 24
"""Costs and shares are rounded to so many, which makes them a few sets of bits."""
_DARK, _EDGE, _FLAT = 0.4, 0.3, 0.006
"""In tone, from 0 to 1: where a seam fades, the step that hides it, and one too slight to see."""
_ALONG_A_CONTOUR = 0.15
_LEAST, _LEAST_OF_TWO, _MOST = 0.006, 0.025, 0.62
"""A region's share of what can take colour. Any two borders have slivers between them."""
_LONGEST_STRAIGHT_SEAM = 2.0
"""In steps between points, for a border that only follows the page."""
_LOPSIDED, _ODD_DETAIL = 0.25, 0.15
_SECOND_BORDER = 1.2


class BorderSearch:
    """Both sides of every signal at several levels. Side 2n + 1 is the opposite of side 2n.

    `tones` are the shares of the picture, darkest first. The darkest takes no colour.
    A border runs between points, so it is a set of steps: from each point one across and one down.
    """

    def __init__(
        self, tones: Planes, signals: Planes, is_place: list[bool], mirror: Axis | None
    ) -> None:
        self._signals, self._is_place = signals, np.array(is_place)
        levels = [
            _levels(plane, _PLACE_LEVELS if is_place[number] else _NODE_LEVELS)
            for number, plane in enumerate(signals)
        ]
        self._cuts = [(number, level) for number, own in enumerate(levels) for level in own]
        self._numbers = np.array([number for number, _ in self._cuts], np.int64)
        cuts = self._numbers, np.array([level for _, level in self._cuts], np.float32)
        self._ahead = _ahead(signals)
        self._above, *beyond = (above(each, *cuts) for each in (signals, *self._ahead))
        self._everywhere = packed(np.ones(signals[0].size, bool))
        self._starts, self._ends = np.hstack([self._above] * 2), np.hstack(beyond)
        self._lines = self._starts ^ self._ends
        coarse = tones[1:, FINER // 2 :: FINER, FINER // 2 :: FINER].clip(0, 1)
        coarse *= coarse.sum(axis=0) > _FAINT
        shares = np.rint(_STEPS * coarse).reshape(len(coarse), -1)
        self._tones, self._shown = digits(shares), digits(shares.sum(axis=0).clip(0, MOST_WEIGHT))
        self._totals = weight(self._tones)
        ranks = np.linspace(0, 1, len(tones), dtype=np.float32)
        picture = np.einsum("i,ijk->jk", ranks, tones)
        self._costs = np.concatenate(digits(_seam_costs(picture, signals)), axis=-1)
        self._is_allowed = np.ones(len(self._cuts), bool)
        if mirror:
            odd = self._above ^ above(flipped(signals, mirror), *cuts)
            self._is_allowed = _suit_symmetry(self._above, odd, _coarse(picture), mirror)

    def regions(self, taken: NDArray[np.bool_]) -> list[tuple[int, ...]]:
        """The sides of a few that are unlike each other and those `taken`, the best first."""
        if not (cuts := self._promising()):
            return []
        numbers = [2 * cut + side for cut in cuts for side in (0, 1)]
        upper, starts, ends = self._above[cuts], self._starts[cuts], self._ends[cuts]
        sides, lines = _in_turn(upper, self._everywhere ^ upper), self._lines[cuts, np.newaxis]
        within = _in_turn(starts | ends, ~(starts & ends))
        # At [a, b]: of a's border, what lies on b's side. A side holds all of its own.
        seams = overlaps(self._costs[self._numbers[cuts]] & lines, within).repeat(2, axis=0)
        lengths = overlaps(lines, within).repeat(2, axis=0)
        is_straight = self._is_place[self._numbers[cuts].repeat(2), np.newaxis]
        shows = is_straight & (seams - lengths > _LONGEST_STRAIGHT_SEAM * _STEPS)
        halves = [overlaps(tone & upper[:, np.newaxis], sides) for tone in self._tones]
        wholes = overlaps(self._tones, sides)
        covered = np.array([_in_turn(h, w - h) for h, w in zip(halves, wholes, strict=True)])
        parted, is_single = self._parted(covered), np.eye(len(sides), dtype=bool)
        costs = _cost(seams + seams.T, lengths + lengths.T, parted) * _SECOND_BORDER
        costs[is_single] = _cost(seams[is_single], lengths[is_single], parted[is_single])
        is_fit = (parted >= np.where(is_single, _LEAST, _LEAST_OF_TWO)) & (
            covered.sum(axis=0) <= _MOST * self._totals.sum()
        )
        is_fit &= ~shows & ~shows.T
        showing = (seams + seams.T) / (_STEPS * (lengths + lengths.T) + 1)
        most = min(max(_MUCH_WORSE * showing[is_fit].min(initial=1), _FAIR_SEAM), _WORST_SEAM)
        pairs = np.argwhere(np.triu(is_fit & (showing <= most)))
        pairs = pairs[np.argsort(costs[*pairs.T], kind="stable")[:_COMPARED]]
        known = packed(taken.reshape(len(taken), self._signals[0].size))
        kept = self._unlike(sides[pairs[:, 0]] & sides[pairs[:, 1]], known)
        return [tuple(dict.fromkeys(numbers[side] for side in pairs[each])) for each in kept]

    def side(self, side: int) -> NDArray[np.bool_]:
        number, level = self._cuts[side // 2]
        return np.asarray((self._signals[number] > level) ^ bool(side % 2))

    def border(self, side: int) -> tuple[int, float, float]:
        """A side's signal and level, and the signal's usual rise in a step into it."""
        number, level = self._cuts[side // 2]
        here, there = self._signals[number], self._ahead[:, number]
        steps = np.sort(abs(here - there)[(here > level) != (there > level)])
        return number, level, float(steps[len(steps) // 2]) * (-1 if side % 2 else 1)

    def _unlike(self, regions: Bits, taken: Bits) -> list[int]:
        (areas,) = overlaps(self._shown[np.newaxis], regions)
        is_left, kept = np.ones(len(regions), bool), list[int]()

        def drop_those_like(region: Bits) -> None:
            own = self._shown & region
            (common,) = overlaps(own[np.newaxis], regions)
            is_left[common >= _SAME * (areas + weight(own) - common)] = False

        for region in taken:
            drop_those_like(region)
        while is_left.any() and len(kept) < _KEPT:
            kept.append(int(is_left.argmax()))
            drop_those_like(regions[kept[-1]])
        return kept

    def _promising(self) -> list[int]:
        """The best cut of the best nodes, and a few of each place."""
        parted = self._parted(overlaps(self._tones, self._above))
        lines = np.split(self._lines, np.searchsorted(self._numbers, range(1, len(self._costs))))
        (seams,) = np.hstack([*map(overlaps, self._costs[:, np.newaxis], lines)])
        order = np.argsort(_cost(seams, size(self._lines), parted), kind="stable")
        nodes, places, uses = [], [], [0] * len(self._signals)
        for cut in order[self._is_allowed[order]].tolist():
            number = self._cuts[cut][0]
            uses[number] += 1
            if self._is_place[number]:
                places += [cut] * (uses[number] <= _PLACES_PAIRED)
            elif uses[number] == 1:
                nodes.append(cut)
        return nodes[:_PAIRED] + places

    def _parted(self, covered: Counts) -> Table:
        """The share of the tones that a region parts from the rest of the same tones."""
        rest = (self._totals - covered.T).T
        return np.asarray(np.minimum(covered, rest).sum(axis=0) / (self._totals.sum() + 1))


def _cost(seams: Counts, lengths: Counts, parted: Table) -> Table:
    """Mostly how well the border is hidden; a little, how short it is and how much it parts."""
    return np.asarray((seams + _STEPS) / ((lengths + 1) ** 0.8 * (parted + 1e-6) ** 0.3))


def _levels(signal: Planes, quantiles: NDArray[np.float64]) -> list[float]:
    ordered = np.sort(signal, axis=None)
    low, high = float(ordered[0]), float(ordered[-1])
    # A node has forms at 0 and, if it saturates, half way, however few pixels are there.
    levels = [0.0, (low + high) / 2, *ordered[(quantiles * len(ordered)).astype(int)].tolist()]
    margin = 0.002 * (high - low) + 1e-4
    return [level for level in dict.fromkeys(levels) if low + margin < level < high - margin]


def _seam_costs(picture: Planes, signals: Planes) -> Planes:
    """How much a border would show, by the way of the step, the signal and the point."""
    # The fine points from each coarse one to the next. Nothing steps off the page.
    steps = np.zeros((FINER + 1, 2, *signals.shape[1:]), np.float32)
    middle = FINER // 2
    for at, (across, down) in enumerate(steps, middle):
        across[:, :-1] = picture[middle::FINER, at::FINER][:, : across.shape[1] - 1]
        down[:-1] = picture[at::FINER, middle::FINER][: len(down) - 1]
    darkest, step = steps.min(axis=0), np.ptp(steps, axis=0)
    shows = (darkest / _DARK).clip(0, 1) ** 2 * (1 - step / _EDGE).clip(0)
    # How much of the picture's change nearby is along the signal's contour, not across it.
    dy, dx = np.array(np.gradient(picture), np.float32)
    xx, xy, yy = (_blurred(_coarse(each)) for each in (dx * dx, dx * dy, dy * dy))
    v, u = np.gradient(signals, axis=(1, 2))
    along = (v * v * xx - 2 * u * v * xy + u * u * yy) / (u * u + v * v + 1e-20)
    flat = (_FLAT / FINER) ** 2
    crosses = np.sqrt(np.fmin((along + flat) / (xx + yy + flat), 1).clip(0))
    crosses = _ALONG_A_CONTOUR + (1 - _ALONG_A_CONTOUR) * np.minimum(crosses, _ahead(crosses))
    return np.asarray(_STEPS * shows[:, np.newaxis] * crosses + 1).reshape(2, len(signals), -1)


def _suit_symmetry(regions: Bits, odd: Bits, picture: Planes, axis: Axis) -> NDArray[np.bool_]:
    """Whether each is `odd` only where the picture is lopsided too, as at an apple's leaf."""
    area, errors = size(regions), abs(picture - flipped(picture, axis)).clip(0, 1)
    (total,) = overlaps(digits(MOST_WEIGHT * errors.reshape(1, -1)), odd)
    there = total / MOST_WEIGHT / (size(odd) + 1)
    is_even = size(odd) <= _LOPSIDED * np.minimum(area, picture.size - area)
    return np.asarray(is_even | (there > max(_ODD_DETAIL, 2 * errors.mean())))


def _coarse(fine: Planes) -> Planes:
    rows = fine.reshape(len(fine) // FINER, FINER, -1).sum(axis=1)
    return np.asarray(sum(rows[:, at::FINER] for at in range(FINER)) / FINER**2)


def _blurred(plane: Planes) -> Planes:
    wide = np.pad(plane, 1, "edge")
    rows = wide[:-2] + wide[1:-1] + wide[2:]
    return np.asarray((rows[:, :-2] + rows[:, 1:-1] + rows[:, 2:]) / 9)


def _ahead(planes: Planes) -> Planes:
    """What lies a step across from each point, and a step down. The last points stay put."""
    ahead = np.array([planes, planes])
    ahead[0, ..., :-1], ahead[1, ..., :-1, :] = planes[..., 1:], planes[..., 1:, :]
    return ahead


def _in_turn(even: NDArray[Any], odd: NDArray[Any]) -> NDArray[Any]:
    """A row of each in turn."""
    return np.stack([even, odd], axis=1).reshape(2 * len(even), -1)

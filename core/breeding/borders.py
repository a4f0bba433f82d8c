"""Searching for borders at which a picture could change colour without showing a seam.

A signal that passes a level marks out a region, and so do two of these together. A good region has
its border in the dark, on the picture's edges or along its contours, and parts pixels that the
tones alone cannot tell apart.
"""

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from ovule.core.breeding.measures import Axis, flipped

Planes = NDArray[np.float32]
T = TypeVar("T", bound=np.generic)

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
"""Costs are rounded to so many, since whole numbers add up alike on any number of threads."""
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
    """

    def __init__(
        self, tones: Planes, signals: Planes, is_place: list[bool], mirror: Axis | None
    ) -> None:
        self._signals, self._is_place = signals, np.array(is_place)
        self._cuts = [
            (number, level)
            for number, plane in enumerate(signals)
            for level in _levels(plane, _PLACE_LEVELS if is_place[number] else _NODE_LEVELS)
        ]
        self._numbers = np.array([number for number, _ in self._cuts], int)
        levels = np.array([level for _, level in self._cuts], np.float32)
        self._above = signals[self._numbers] > levels[:, np.newaxis, np.newaxis]
        self._lines = np.not_equal(*_ends(self._above))
        coarse = tones[1:, FINER // 2 :: FINER, FINER // 2 :: FINER].clip(0, 1)
        coarse *= coarse.sum(axis=0) > _FAINT
        self._weights = np.rint(_STEPS * coarse).reshape(len(coarse), -1)
        ranks = np.linspace(0, 1, len(tones), dtype=np.float32)
        picture = np.einsum("i,ijk->jk", ranks, tones)
        self._costs = _seam_costs(picture, signals)
        self._is_allowed = np.ones(len(levels), bool)
        if mirror:
            self._is_allowed = _suit_symmetry(self._above, _coarse(picture), mirror)

    def regions(self, taken: NDArray[np.bool_]) -> list[tuple[int, ...]]:
        """The sides of a few that are unlike each other and those `taken`, the best first."""
        if not (cuts := self._promising()):
            return []
        numbers = [2 * cut + side for cut in cuts for side in (0, 1)]
        halves = np.array(numbers) // 2
        sides = np.array([self.side(number) for number in numbers])
        lines = self._lines[halves].astype(np.float32)
        within = np.logical_or(*_ends(sides)).T.astype(np.float32)
        # At [a, b]: of a's border, what lies on b's side. A side holds all of its own.
        seams, lengths = (lines * self._costs[self._numbers[halves]]) @ within, lines @ within
        is_straight = self._is_place[self._numbers[halves], np.newaxis]
        shows = is_straight & (seams - lengths > _LONGEST_STRAIGHT_SEAM * _STEPS)
        flat = sides.reshape(len(sides), -1).astype(np.float32)
        covered = np.array([(flat * each) @ flat.T for each in self._weights])
        parted, is_single = self._parted(covered), np.eye(len(sides), dtype=bool)
        costs = _cost(seams + seams.T, lengths + lengths.T, parted) * _SECOND_BORDER
        costs[is_single] = _cost(seams, lengths, parted)[is_single]
        is_fit = (parted >= np.where(is_single, _LEAST, _LEAST_OF_TWO)) & (
            covered.sum(axis=0) <= _MOST * self._weights.sum()
        )
        is_fit &= ~shows & ~shows.T
        showing = (seams + seams.T) / (_STEPS * (lengths + lengths.T) + 1)
        most = min(max(_MUCH_WORSE * showing[is_fit].min(initial=1), _FAIR_SEAM), _WORST_SEAM)
        pairs = np.argwhere(np.triu(is_fit & (showing <= most)))
        pairs = pairs[np.argsort(costs[*pairs.T], kind="stable")[:_COMPARED]]
        kept = self._unlike(flat[pairs[:, 0]] * flat[pairs[:, 1]], taken)
        return [tuple(dict.fromkeys(numbers[side] for side in pairs[each])) for each in kept]

    def _unlike(self, regions: Planes, taken: NDArray[np.bool_]) -> list[int]:
        shown, kept = self._weights.sum(axis=0), list[int]()
        areas, is_left = regions @ shown, np.ones(len(regions), bool)

        def drop_those_like(region: Planes) -> None:
            common = regions @ (region * shown)
            is_left[common >= _SAME * (areas + region @ shown - common)] = False

        for region in taken:
            drop_those_like(region.ravel().astype(np.float32))
        while is_left.any() and len(kept) < _KEPT:
            kept.append(int(is_left.argmax()))
            drop_those_like(regions[kept[-1]])
        return kept

    def side(self, number: int) -> NDArray[np.bool_]:
        return np.asarray(self._above[number // 2] ^ bool(number % 2))

    def border(self, side: int) -> tuple[int, float, float]:
        """A side's signal and level, and the signal's usual rise in a step into it."""
        number, level = self._cuts[side // 2]
        steps = abs(np.subtract(*_ends(self._signals[number])))[self._lines[side // 2]]
        return number, level, float(np.median(steps)) * (-1 if side % 2 else 1)

    def _promising(self) -> list[int]:
        """The best cut of the best nodes, and a few of each place."""
        above = self._above.reshape(len(self._above), self._signals[0].size).astype(np.float32)
        seams = (self._lines * self._costs[self._numbers]).sum(axis=1)
        costs = _cost(seams, self._lines.sum(axis=1), self._parted(self._weights @ above.T))
        nodes, places, uses = [], [], [0] * len(self._signals)
        for cut in np.argsort(costs, kind="stable").tolist():
            number = self._numbers[cut]
            uses[number] += self._is_allowed[cut]
            if self._is_allowed[cut] and self._is_place[number]:
                places += [cut] * int(uses[number] <= _PLACES_PAIRED)
            elif self._is_allowed[cut] and uses[number] == 1:
                nodes.append(cut)
        return nodes[:_PAIRED] + places

    def _parted(self, covered: Planes) -> Planes:
        """The share of the tones that a region parts from the rest of the same tones."""
        rest = (self._weights.sum(axis=1) - covered.T).T
        return np.asarray(np.minimum(covered, rest).sum(axis=0) / (self._weights.sum() + 1))


def _cost(seams: Planes, lengths: Planes, parted: Planes) -> Planes:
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
    """For each signal and each step between points, how much a border there would show."""
    middle = FINER // 2
    rows, columns = picture[middle::FINER, middle:], picture[middle:, middle::FINER]
    height, width = signals.shape[1:]
    across = np.array([rows[:, at::FINER][:, : width - 1] for at in range(FINER + 1)])
    down = np.array([columns[at::FINER][: height - 1] for at in range(FINER + 1)])
    steps = np.concatenate([each.reshape(FINER + 1, -1) for each in (across, down)], axis=1)
    shows = (steps.min(axis=0) / _DARK).clip(0, 1) ** 2 * (1 - np.ptp(steps, axis=0) / _EDGE).clip(
        0
    )
    # How much of the picture's change nearby is along the signal's contour, not across it.
    dy, dx = np.array(np.gradient(picture), np.float32)
    xx, xy, yy = (_blurred(_coarse(each)) for each in (dx * dx, dx * dy, dy * dy))
    v, u = np.gradient(signals, axis=(1, 2))
    along = (v * v * xx - 2 * u * v * xy + u * u * yy) / (u * u + v * v + 1e-20)
    flat = (_FLAT / FINER) ** 2
    crosses = np.sqrt(((along + flat) / (xx + yy + flat)).clip(0, 1))
    crosses = np.minimum(*_ends(np.nan_to_num(crosses, nan=1.0)))
    costs = np.rint(_STEPS * shows * (_ALONG_A_CONTOUR + (1 - _ALONG_A_CONTOUR) * crosses)) + 1
    return np.asarray(costs, np.float32)


def _suit_symmetry(regions: NDArray[np.bool_], picture: Planes, axis: Axis) -> NDArray[np.bool_]:
    """Each is lopsided only where the picture is too, as at an apple's leaf."""
    area, odd = regions.mean(axis=(1, 2)), regions != np.flip(regions, 2 - "xy".index(axis))
    errors = abs(picture - flipped(picture, axis))
    there = np.einsum("ijk,jk->i", odd, errors) / (odd.sum(axis=(1, 2)) + 1)
    is_even = odd.mean(axis=(1, 2)) <= _LOPSIDED * np.minimum(area, 1 - area)
    return np.asarray(is_even | (there > max(_ODD_DETAIL, 2 * errors.mean())))


def _coarse(fine: Planes) -> Planes:
    return np.asarray(fine.reshape(len(fine) // FINER, FINER, -1, FINER).mean(axis=(1, 3)))


def _blurred(plane: Planes) -> Planes:
    wide = np.pad(plane, 1, "edge")
    rows = wide[:-2] + wide[1:-1] + wide[2:]
    return np.asarray((rows[:, :-2] + rows[:, 1:-1] + rows[:, 2:]) / 9)


def _ends(planes: NDArray[T]) -> tuple[NDArray[T], NDArray[T]]:
    """The two ends of every step across and down, in one row for each plane."""
    *rows, height, width = planes.shape
    first, second = (
        np.concatenate(
            [
                across.reshape(*rows, height * (width - 1)),
                down.reshape(*rows, (height - 1) * width),
            ],
            axis=-1,
        )
        for across, down in (
            (planes[..., :-1], planes[..., :-1, :]),
            (planes[..., 1:], planes[..., 1:, :]),
        )
    )
    return first, second

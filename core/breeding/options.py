"""What the person breeding asks for."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import force_setattr

from ovule.core.errors import OvuleError
from ovule.core.palettes import parse_palette
from ovule.core.styles import check_style

Aspect = Literal["shape", "colour", "body"]

_LEAST_BOLD_STRENGTH = 0.3


class BreedOptions(Struct, frozen=True):
    """`strength` runs from 0, subtle, to 1, wild. `lock` and `vary` name parts of the parents.

    Every paint of every child is a colour of `palette`, unless that is empty.
    New ornament is of `style`, and no child has a style or a kind of pattern that `ban` names.
    `add_colour` gives every child of a grey parent colour, or if false none. Left unsaid, most
    children of a grey drawing get it, and none of a grey network.
    `paper` is plain NEAT at the paper's settings, and overrides the rest.
    """

    strength: float = 0.5
    lock: tuple[str, ...] = ()
    vary: str | None = None
    only: Aspect | None = None
    keep_symmetry: bool = False
    add_colour: bool | None = None
    paper: bool = False
    palette: tuple[str, ...] = ()
    style: str | None = None
    ban: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not 0 <= self.strength <= 1:
            raise OvuleError(f"the strength must be from 0 to 1, not {self.strength}")
        if self.only not in (None, "shape", "colour", "body"):
            raise OvuleError(f"only shape, colour or body can be singled out, not {self.only!r}")
        force_setattr(self, "ban", (self.ban,) if isinstance(self.ban, str) else tuple(self.ban))
        check_style(self.style, self.ban)
        if self.palette:
            force_setattr(self, "palette", parse_palette(self.palette))

    @property
    def is_bold(self) -> bool:
        """Whether the strength allows for changes that cannot be made subtle."""
        return self.strength >= _LEAST_BOLD_STRENGTH

    def refuse_any_that_paper_ignores(self) -> None:
        plain = BreedOptions(self.strength, add_colour=self.add_colour and None, paper=True)
        if self.paper and self != plain:
            raise OvuleError(
                "paper mode is plain NEAT, which cannot lock, single out or keep anything, "
                "not even a palette, a style or a ban"
            )

"""What the person breeding asks for."""

from typing import Literal

from msgspec import Struct

from ovule.core.errors import OvuleError


class BreedOptions(Struct, frozen=True):
    """`strength` runs from 0, subtle, to 1, wild. `lock` and `vary` name parts of the parents.

    `paper` is plain NEAT at the paper's settings, and overrides the rest.
    """

    strength: float = 0.5
    lock: tuple[str, ...] = ()
    vary: str | None = None
    only: Literal["shape", "colour"] | None = None
    keep_symmetry: bool = False
    add_colour: bool = False
    paper: bool = False

    def __post_init__(self) -> None:
        if not 0 <= self.strength <= 1:
            raise OvuleError(f"the strength must be from 0 to 1, not {self.strength}")
        if self.only not in (None, "shape", "colour"):
            raise OvuleError(f"only shape or colour can be singled out, not {self.only!r}")

    def refuse_any_that_paper_ignores(self) -> None:
        if self.paper and self != BreedOptions(self.strength, paper=True):
            raise OvuleError(
                "paper mode is plain NEAT, which cannot lock, single out or keep anything"
            )

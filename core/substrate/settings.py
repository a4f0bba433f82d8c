"""What a user can choose about a run. Where the paper has a value, that is the default."""

from msgspec import Struct

from ovule.core import limits
from ovule.core.errors import OvuleError
from ovule.core.genome import PICTURE_INPUTS, Genome
from ovule.core.genome.validation import validated

RATES = ("add_node", "delete_node", "add_link", "delete_link", "depth", "breadth", "mapping")


class Field(Struct, frozen=True):
    """A compiled drawing of what a neuron looks at, which starts `turns` sheets. See `fields`."""

    name: str
    genome: Genome
    """Its one output is the weight at each point of the page."""
    turns: int = 1

    def __post_init__(self) -> None:
        check_count("a field's turns", self.turns, 1, limits.FIELD_SHEETS)
        genome = validated(self.genome)
        if genome.inputs != PICTURE_INPUTS or len(genome.outputs) != 1 or genome != self.genome:
            raise OvuleError("a field's genome must be a picture with one output")


class Settings(Struct, frozen=True, kw_only=True):
    """Each of the `RATES` is the chance that a child undergoes that mutation."""

    sheet: tuple[int, int] | None = None
    """Rows and columns of every hidden sheet; None for a shape that suits the task."""
    population: int = 150
    generations: int = 300
    solved_below: float = 0.01
    add_node: float = 0.2
    delete_node: float = 0.2
    add_link: float = 0.5
    delete_link: float = 0.5
    depth: float = 0.1
    breadth: float = 0.1
    mapping: float = 0.1
    fixed: bool = False
    """Plain HyperNEAT: `fixed_layers` of `fixed_sheets` each from the start, and no growth."""
    fixed_layers: int = 1
    fixed_sheets: int = 2
    learn: bool | None = None
    """Gradient descent on the CPPN's weights in each generation; None for data sets only."""
    learners: int = 8
    """The population when learning is on, since each member then costs hundreds of steps."""
    learning_steps: int = 300
    """For each learner in each generation."""
    patience: int | None = None
    """Generations without a gain on held-back rows that end a run; None to suit the method."""
    fields: tuple[Field, ...] = ()
    """Drawn receptive fields to start from."""

    def __post_init__(self) -> None:
        if self.sheet is not None:
            if not isinstance(self.sheet, tuple) or len(self.sheet) != 2:
                raise OvuleError(f"sheet must be a tuple (rows, columns), not {self.sheet!r}")
            for side in self.sheet:
                check_count("a sheet's side", side, 1, limits.SHEET_SIDE)
        check_count("population", self.population, 2, limits.POPULATION)
        check_count("generations", self.generations, 1, limits.GENERATIONS)
        check_count("fixed_layers", self.fixed_layers, 1, limits.LAYERS)
        check_count("fixed_sheets", self.fixed_sheets, 1, limits.SHEETS_IN_LAYER)
        check_count("learners", self.learners, 2, limits.POPULATION)
        check_count("learning_steps", self.learning_steps, 1, limits.LEARNING_STEPS)
        if self.patience is not None:
            check_count("patience", self.patience, 1, limits.GENERATIONS)
        for name in RATES:
            if not 0 <= getattr(self, name) <= 1:
                raise OvuleError(f"{name} must be a chance from 0 to 1, not {getattr(self, name)}")
        if not 0 <= self.solved_below < float("inf"):
            raise OvuleError(f"solved_below must be 0 or more, not {self.solved_below}")

    @property
    def members(self) -> int:
        """The size of a generation."""
        return self.learners if self.learn else self.population


def check_count(name: str, count: int, least: int, most: int) -> None:
    """Refuse anything but a whole number within the limits."""
    if not isinstance(count, int) or not least <= count <= most:
        raise OvuleError(f"{name} must be a whole number from {least} to {most:,}, not {count!r}")

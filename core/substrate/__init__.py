"""Deep HyperNEAT, described in docs/deep-hyperneat.md.

Three things are kept apart. The substrate: an `individual` is a CPPN and the sheets it wires,
`decoding` turns one into a network, `variation` makes its children and `learning` teaches it. The
objective: `tasks`, `datasets`, `objectives` and `environments` are each one of the `problems`.
Selection: `species` decides who has children. `evolution` runs that loop, and `studies` repeats it.
"""

from ovule.core.substrate.datasets import DataSet
from ovule.core.substrate.decoding import Substrate, activity, decode
from ovule.core.substrate.environments import Environment
from ovule.core.substrate.evolution import Report, evolve
from ovule.core.substrate.individual import INPUT, OUTPUT, Individual
from ovule.core.substrate.objectives import Objective
from ovule.core.substrate.preparation import data_set
from ovule.core.substrate.problems import Problem
from ovule.core.substrate.resolution import at_resolution
from ovule.core.substrate.settings import Settings
from ovule.core.substrate.studies import Figure, Study, paper_figures, study
from ovule.core.substrate.tasks import TASKS, Task, assess, task_from_function

__all__ = [
    "INPUT",
    "OUTPUT",
    "TASKS",
    "DataSet",
    "Environment",
    "Figure",
    "Individual",
    "Objective",
    "Problem",
    "Report",
    "Settings",
    "Study",
    "Substrate",
    "Task",
    "activity",
    "assess",
    "at_resolution",
    "data_set",
    "decode",
    "evolve",
    "paper_figures",
    "study",
    "task_from_function",
]

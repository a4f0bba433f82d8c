"""Deep HyperNEAT, described in docs/deep-hyperneat.md.

An `individual` is a CPPN and the sheets it wires. `decoding` turns one into a network, `growth`
and `variation` make its children, `species` decides who has them, `evolution` runs that loop on
one of the `tasks`, and `studies` repeats it over many seeds. `comparison` sets a study beside the
paper and `random_search`.
"""

from ovule.core.substrate.decoding import Substrate, activity, assess, decode
from ovule.core.substrate.evolution import Report, evolve
from ovule.core.substrate.individual import INPUT, OUTPUT, Individual
from ovule.core.substrate.settings import Settings
from ovule.core.substrate.studies import Figure, Study, paper_figures, study
from ovule.core.substrate.tasks import TASKS, Task, task_from_function

__all__ = [
    "INPUT",
    "OUTPUT",
    "TASKS",
    "Figure",
    "Individual",
    "Report",
    "Settings",
    "Study",
    "Substrate",
    "Task",
    "activity",
    "assess",
    "decode",
    "evolve",
    "paper_figures",
    "study",
    "task_from_function",
]

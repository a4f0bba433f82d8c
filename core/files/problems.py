"""The problem that a user names: a built-in one, a file or a Gymnasium environment."""

from collections.abc import Sequence
from pathlib import Path

from ovule.core.errors import OvuleError
from ovule.core.files.tables import load_task
from ovule.core.substrate import TASKS, Problem, builtin
from ovule.core.substrate.environments import Environment
from ovule.core.text import printable

_GYM = "gym:"


def find_problem(text: str, targets: Sequence[str] = (), keep: Sequence[str] = ()) -> Problem:
    """`targets` and `keep` name columns of a file, as for `load_task`."""
    name, names = text.lower(), (*TASKS, *builtin.NAMES)
    if name not in names and not name.startswith(_GYM):
        if Path(text).suffix or Path(text).exists():
            return load_task(text, targets, keep)
        raise OvuleError(
            f"{printable(text)}: no such task; "
            f"choose {', '.join(names)}, a CSV or .npz file, or gym:ID"
        )
    if targets or keep:
        raise OvuleError(f"{printable(text)}: only a file has columns to choose from")
    if name.startswith(_GYM):
        return Environment.named(text[len(_GYM) :])
    return TASKS[name] if name in TASKS else builtin.built_in(name)

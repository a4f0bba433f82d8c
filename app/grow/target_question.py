"""A table that cannot be learnt as it stands may still serve, with another column to predict."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ovule.app.widgets.banner import Notice
from ovule.core.errors import OvuleError

if TYPE_CHECKING:
    from ovule.core.substrate import Problem


class TargetQuestion(NamedTuple):
    refusal: str
    columns: Sequence[str]

    def notice(self, ask: Callable[[], object]) -> Notice:
        return Notice(self.refusal, is_problem=True, offer=("Choose what to predict…", ask))


def without_option(text: str, instead: str = "") -> str:
    """A reader's closing advice is for the command line. The window has a button for that."""
    return re.sub(r"; [^;]*--target.*", instead, text)


def read_table(
    path: Path, targets: Sequence[str] = (), keep: Sequence[str] = ()
) -> "Problem | TargetQuestion":
    """Raises `OvuleError` if there are no columns to choose among."""
    from ovule.core.files.tables import columns_of, load_task  # Too slow for the first screen.

    try:
        task: Problem = load_task(path, targets, keep)
    except OvuleError as error:
        with suppress(OvuleError):
            if len(columns := columns_of(path)) > 1:
                return TargetQuestion(without_option(str(error)), columns)
        raise
    return task

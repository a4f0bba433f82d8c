"""A table that cannot be learnt as it stands may still serve, with another choice of columns."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ovule.app.widgets.banner import Notice
from ovule.core.errors import OvuleError

if TYPE_CHECKING:
    from ovule.core.substrate import Problem


class Reading(NamedTuple):
    """What the user has said about a table's columns."""

    targets: Sequence[str] = ()
    keep: Sequence[str] = ()


GUESSED = Reading()


class ColumnQuestion(NamedTuple):
    refusal: str
    way_out: Reading | list[str]
    """A reading that keeps what was left out, or else the columns that could be predicted."""

    def notice(self, answer: Callable[[], object]) -> Notice:
        text = "Choose what to predict…"
        if isinstance(self.way_out, Reading):
            text = f"Use {'them' if self.way_out.keep[1:] else 'it'} anyway"
        return Notice(self.refusal, is_problem=True, offer=(text, answer))


def without_option(text: str, instead: str = "") -> str:
    """A reader's closing advice is for the command line. The window has a button for that."""
    return re.sub(r"; [^;]*--(target|keep).*", instead, text)


def read_table(path: Path, reading: Reading = GUESSED) -> "Problem | ColumnQuestion":
    """Raises `OvuleError` if there are no columns to choose among."""
    from ovule.core.files.tables import columns_of, load_task  # Too slow for the first screen.
    from ovule.core.files.tables.column_roles import AllLeftOutError

    try:
        task: Problem = load_task(path, *reading)
    except OvuleError as error:
        refusal, cause = without_option(str(error)), error.__cause__
        if isinstance(cause, AllLeftOutError):
            return ColumnQuestion(refusal, reading._replace(keep=cause.doubtful))
        with suppress(OvuleError):
            if len(columns := columns_of(path)) > 1:
                return ColumnQuestion(refusal, list(columns))
        raise
    return task

"""The words that a user chooses between, apart from the code that is slow to import."""

from typing import Literal

Marks = Literal["auto", "on", "off"]
"""Whether a drawing's red and yellow are the paper's marks; "auto" leaves it to `data-marks`."""

"""Sessions, ancestry and favourites in SQLite. docs/library.md describes it for users.

`store` is the database and what happens when it fails, `library` what is kept in it, `session` one
family's history, and `grid_breeder` breeds its next grid from `orders`. Only those two need numba.
"""

from ovule.core.library.library import Library
from ovule.core.library.records import Favourite, Grid, Picture, Ref, Steering, Summary
from ovule.core.library.session import Session

__all__ = ["Favourite", "Grid", "Library", "Picture", "Ref", "Session", "Steering", "Summary"]

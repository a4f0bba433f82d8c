"""Sessions, ancestry and favourites in SQLite. docs/library.md describes it for users.

`store` is the database and what happens when it fails, `shelves` what is kept in it, `session` one
family's history, and `nursery` breeds that family's next grid. Nothing else here needs numba.
"""

from ovule.core.library.records import Favourite, Grid, Picture, Ref, Steering, Summary
from ovule.core.library.session import Session
from ovule.core.library.shelves import Library

__all__ = ["Favourite", "Grid", "Library", "Picture", "Ref", "Session", "Steering", "Summary"]

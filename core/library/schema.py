"""The library's tables, version by version."""

APPLICATION_ID = int.from_bytes(b"Ovul")

MIGRATIONS = (
    (
        "CREATE TABLE sessions (session TEXT PRIMARY KEY, name TEXT, drawing BLOB)",
        """CREATE TABLE places (session TEXT PRIMARY KEY, step INTEGER, tip INTEGER,
           generation INTEGER, visited REAL, cover BLOB)""",
        """CREATE TABLE steps (session TEXT, step INTEGER, record BLOB,
           PRIMARY KEY (session, step)) WITHOUT ROWID""",
        """CREATE TABLE litters (session TEXT, step INTEGER, pictures BLOB,
           PRIMARY KEY (session, step))""",
        """CREATE TABLE favourites (step INTEGER, position INTEGER, name TEXT, added REAL,
           cover BLOB, picture BLOB, PRIMARY KEY (step, position))""",
    ),
    (
        "CREATE TABLE steering (session TEXT PRIMARY KEY, record BLOB)",
        """CREATE TABLE edits (session TEXT, step INTEGER, position INTEGER, picture BLOB,
           PRIMARY KEY (session, step, position))""",
    ),
)
"""The statements that lead to each version from the one before. Add to them; never edit them."""

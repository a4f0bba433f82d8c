"""Bytes and file names as text."""

_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp932", "shift_jis"),
)
"""With more to choose from, the few accents of a small table are often taken for another script."""


def decoded(data: bytes) -> str:
    """A file's text without its byte order mark, in Unicode or in a code page of Windows."""
    import chardet  # Only now: launching does not need it.

    guess = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)
    return data.decode(guess["encoding"] or "utf-8", "replace")


def printable(text: str) -> str:
    """With � for each byte of a file's name that was not UTF-8, so it can be shown and stored."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")

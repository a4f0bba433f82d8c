"""Bytes and file names as text."""

_USUAL = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp932", "shift_jis"),
)
"""With more to choose from, the few accents of a small table are often taken for another script."""
_LONGEST_QUOTE = 40


def decoded(data: bytes, among: tuple[str, ...] | None = _USUAL) -> str:
    """A file's text without its byte order mark."""
    if data.isascii() and b"\0" not in data and b"\x1b" not in data:  # Neither UTF-16 nor JIS.
        return data.decode()  # The detector takes a tenth of a short command to load.
    import chardet

    escaped = "utf-7", "hz"  # ASCII with escapes, which path data and base64 can resemble.
    guess = chardet.detect(
        data, max_bytes=len(data) + 1, include_encodings=among, exclude_encodings=escaped
    )
    return data.decode(guess["encoding"] or "utf-8", "replace")


def as_utf8(xml: bytes) -> bytes:
    """XML declares its encoding, so any is allowed. The result keeps the stale declaration."""
    return decoded(xml, None).encode()


def printable(text: str) -> str:
    """With � for each byte of a file's name that was not UTF-8, so it can be shown and stored."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def shortened(text: str) -> str:
    """Users' text, fit for a one-line message."""
    line = " ".join(text[: 10 * _LONGEST_QUOTE].split())
    return line if len(line) <= _LONGEST_QUOTE else line[: _LONGEST_QUOTE - 1] + "…"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"

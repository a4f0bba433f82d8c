"""XML in any encoding, for a parser that knows only a few."""


def as_utf8(data: bytes) -> bytes:
    """Parse the result as UTF-8, whatever its declaration still says.

    Unlike a table, XML declares its encoding, so any can be allowed.
    """
    import chardet  # Only now: launching does not need it.

    # Those two are ASCII with escapes, which path data and base64 can resemble.
    guess = chardet.detect(data, max_bytes=len(data) + 1, exclude_encodings=("utf-7", "hz"))
    return data.decode(guess["encoding"] or "utf-8", "replace").encode()

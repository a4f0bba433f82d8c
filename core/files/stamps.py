"""Replacing an SVG only if the same command wrote it, and nobody has changed it since.

People draw in SVG, so one under the output's name may be somebody's only copy. A command's own
ends in a comment with the command's name and a checksum of the rest.
"""

import hashlib
from pathlib import Path

from ovule.core.errors import OvuleError
from ovule.core.files.disk import AnyPath, blaming, read_limited, writing

_OPENING = b"<!-- ovule "


def refuse_changed(path: AnyPath, command: str) -> None:
    """Unless there is no such file, or it is as `command` left it. Call it before slow work."""
    with blaming(path):
        _check(Path(path), command)


def write_stamped(svg: bytes, path: AnyPath, command: str, force: bool = False) -> None:
    with writing(path) as file:
        if not force:
            _check(Path(path), command)  # Somebody may have saved there during the work.
        file.write(stamped(svg, command))


def stamped(svg: bytes, command: str) -> bytes:
    return svg + _OPENING + f"{command} {hashlib.sha256(svg).hexdigest()[:16]} -->\n".encode()


def unstamped(data: bytes) -> bytes:
    """The file without its stamp, if it has one that still holds."""
    return _split(data)[0]


def _check(path: Path, command: str) -> None:
    if not path.is_file():
        return
    try:
        # Version control may have changed the line ends.
        data = read_limited(path).replace(b"\r\n", b"\n")
    except OvuleError:
        data = b""
    if _split(data)[1] != command:
        raise OvuleError(
            f"it exists, and is not as ovule {command} left it; "
            "choose another name, or pass --force to replace it"
        )


def _split(data: bytes) -> tuple[bytes, str | None]:
    svg, _, rest = data.rpartition(_OPENING)
    command = rest.partition(b" ")[0].decode("ascii", "replace")
    return (svg, command) if data == stamped(svg, command) else (data, None)

"""Replacing an SVG only if the same command wrote it, and nobody has changed it since.

People draw in SVG, so one under the output's name may be somebody's only copy. A command's own
ends in a comment with the command's name and a checksum of the rest.
"""

import hashlib
from pathlib import Path

from ovule.core.errors import OvuleError
from ovule.core.files.disk import AnyPath, blaming, read_limited, writing

_OPENING = b"<!-- ovule "


class SvgOutput:
    """Where `command` is to write. Make it before the slow work, since it may refuse."""

    def __init__(self, path: AnyPath, command: str, force: bool = False) -> None:
        self._path, self._command, self._force = Path(path), command, force
        with blaming(path):
            self._check()

    def write(self, svg: bytes) -> None:
        with writing(self._path) as file:
            self._check()  # Somebody may have saved there during the work.
            file.write(stamped(svg, self._command))

    def _check(self) -> None:
        if self._force or not self._path.is_file():
            return
        try:
            # Version control may have changed the line ends.
            data = read_limited(self._path).replace(b"\r\n", b"\n")
        except OvuleError:
            data = b""
        _, command = _split(data)
        if command != self._command:
            raise OvuleError(
                f"it exists, and is not as ovule {self._command} left it; "
                "choose another name, or pass --force to replace it"
            )


def stamped(svg: bytes, command: str) -> bytes:
    return svg + _OPENING + f"{command} {hashlib.sha256(svg).hexdigest()[:16]} -->\n".encode()


def unstamped(data: bytes) -> bytes:
    """The file without its stamp, if it has one that still holds."""
    return _split(data)[0]


def _split(data: bytes) -> tuple[bytes, str | None]:
    svg, _, rest = data.rpartition(_OPENING)
    command = rest.partition(b" ")[0].decode("ascii", "replace")
    return (svg, command) if data == stamped(svg, command) else (data, None)

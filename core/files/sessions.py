"""A session as one `.ovule` file, described in docs/formats.md."""

from hashlib import blake2b

import msgspec

from ovule.core import limits
from ovule.core.drawing.svg.reader import read_svg
from ovule.core.drawing.svg.writer import write_svg
from ovule.core.errors import OvuleError
from ovule.core.files.disk import AnyPath, blaming, read_limited, suffix_among, writing
from ovule.core.formats.codec import decode_file
from ovule.core.library.packing import compress, decompress, picture_from, unpack
from ovule.core.library.records import Archive, Place, Ref, Steering, Step

SUFFIX = ".ovule"
_FORMAT, _VERSION = "ovule-session", 1
_LONGEST_NAME = 200


class _SessionFile(msgspec.Struct):
    format: str
    version: int
    name: str
    drawing: str | None
    place: Place
    steps: list[tuple[Step, bytes]]
    steering: Steering = Steering()


def save_session(archive: Archive, path: AnyPath) -> None:
    suffix_among(path, SUFFIX)
    drawing = write_svg(archive.drawing).decode() if archive.drawing else None
    plain = msgspec.json.encode(
        _SessionFile(
            _FORMAT, _VERSION, archive.name, drawing, archive.place, archive.steps, archive.steering
        )
    )
    data = compress(plain)
    with writing(path) as file:
        if len(data) > limits.FILE_BYTES or len(plain) > limits.SESSION_BYTES:
            raise OvuleError(f"the session is past the limit of {limits.FILE_BYTES >> 20} MB")
        file.write(data)


def open_session(path: AnyPath) -> Archive:
    """Its id follows from the file's bytes, so it can never take another session's place."""
    with blaming(path):
        data = read_limited(path)
        file = decode_file(decompress(data, limits.SESSION_BYTES), _SessionFile, _FORMAT, _VERSION)
        _check_history(file)
        _check_first_grid(file)
        drawing = read_svg(file.drawing.encode(), "off").drawing if file.drawing else None
    key = blake2b(data, digest_size=16).hexdigest()
    return Archive(key, file.name[:_LONGEST_NAME], drawing, file.place, file.steps, file.steering)


def _check_history(file: _SessionFile) -> None:
    """Everything must point backwards, at something that is there."""
    seen: set[int] = set()
    members: set[Ref] = set()
    latest = 0
    for step, _ in file.steps:
        follows = latest < step.id < 2**63 - 2**32 and (step.previous in seen or not seen)
        follows &= bool(seen) or step.previous is None
        latest = step.id
        seen.add(step.id)
        members.update(ref for ref, _ in step.kin)
        refs = (*step.parents, *step.tiles, *(ref for ref, _ in step.kin))
        if not (
            follows
            and 0 < len(step.tiles) <= limits.BROOD
            and len(step.parents) <= limits.BROOD
            and all(born in seen for born, _ in refs)
            and members.issuperset(step.parents)
            and all(0 <= pin < len(step.tiles) for pin in step.pins)
        ):
            raise OvuleError(f"the file is damaged at generation {step.generation:,}")
    if not seen.issuperset(file.place):
        raise OvuleError("the file is damaged: its current generation is missing")


def _check_first_grid(file: _SessionFile) -> None:
    """The other genomes, which may be tens of thousands, are checked as they are visited."""
    steps = {step.id: (step, batch) for step, batch in file.steps}
    shown, _ = steps[file.place.step]
    refs = {*shown.parents, *shown.tiles}
    for born in {born for born, _ in refs}:
        lines = unpack(steps[born][1])
        for ref in refs:
            if ref[0] == born:
                picture_from(lines, ref)

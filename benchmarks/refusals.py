"""Bad and oversized files, and how long the real command takes to refuse each."""

import gzip
import io
import resource
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Iterator
from pathlib import Path
from random import Random

from benchmarks.harness import duration, print_table
from ovule.core import limits

OVULE = Path(sys.executable).with_name("ovule")
MEMORY_CAP = 4 * 2**30
ALLOWED_SECONDS = 2

_DOT = '<circle cx="50" cy="50" r="9" fill="red"/>'
_GENOME = '{"format":"ovule-genome","version":1,"colour":"grey","outputs":["a"],'
_NODE = '{"id":"a","activation":"sin"}'


def svg(body: str) -> bytes:
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 400 400">{body}</svg>'.encode()


def filling(piece: str) -> str:
    """As many pieces as a file has room for."""
    return piece * ((limits.FILE_BYTES - 1000) // len(piece))


def zipped(*members: bytes) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for index, member in enumerate(members):
            archive.writestr(f"{index}.xml", member)
    return buffer.getvalue()


def bad_drawings() -> Iterator[tuple[str, bytes]]:
    rects = "".join(
        f'<rect x="{k % 390}" y="{k / 300}" width="5" height="5"/>' for k in range(97_000)
    )
    ring = '<circle cx="50" cy="50" r="40" fill="red" stroke="blue" {}/>'
    row = 'data-repeat="x" data-spacing="0.2" data-count="1000"'
    uses = "".join(f'<g id="g{k + 1}">' + f'<use href="#g{k}"/>' * 9 + "</g>" for k in range(20))
    yield "too-large.svg", svg(" " * limits.FILE_BYTES)
    yield "cut-short.svg", svg(rects)[:-9]
    yield "many-elements.svg", svg(filling("<g/>"))
    yield "deep.svg", svg("<g>" * 5000 + "</g>" * 5000)
    yield "use-of-use.svg", svg(f'<g id="g0">{_DOT}</g>{uses}')
    yield "many-ellipses.svg", svg(_DOT * 90_000)
    yield "rects-then-ellipses.svg", svg(rects + _DOT * (limits.SHAPES + 1))
    arcs = '<path d="M10 20a10 10 0 1 0 20 0a10 10 0 1 0-20 0z"/>'
    yield "rects-then-round-paths.svg", svg(rects + arcs * (limits.SHAPES + 1))
    yield "rects-then-copies.svg", svg(rects + ring.format('data-radial="1001"'))
    yield "rects-then-typo.svg", svg(rects + ring.format('data-mirror="z"'))
    yield "rects-then-genes.svg", svg(rects + ring.format(row) * 10)
    star = '<path d="M50 9L75 90 9 38H91L25 90z"/>'
    yield "one-shape-too-many.svg", svg(star * (limits.SHAPES - 500) + _DOT * 501)
    yield "shapes-then-copies.svg", svg(star * 50 + ring.format('data-radial="1001"'))
    yield "shapes-then-typo.svg", svg(star * 50 + ring.format('data-mirror="z"'))
    yield "shapes-then-genes.svg", svg(star * 50 + ring.format(row) * 10)
    yield "only-lines.svg", svg('<path d="M0 0q9 9 0 20" fill="none" stroke="red"/>' * 98_000)
    yield "only-rects.svg", svg(rects)
    yield "only-rounded-rects.svg", svg(rects.replace("<rect", '<rect rx="1"'))
    yield (
        "only-curves.svg",
        svg("".join(f'<path d="M{k / 300} 0q9 9 0 20z"/>' for k in range(98_000))),
    )
    yield "only-groups.svg", svg("<g/>" * 98_000)
    yield "overlapping-rows.svg", svg(ring.format(row) * 1000)
    yield "overlapping-turns.svg", svg(ring.format('data-radial="1000" data-centre="55 55"') * 1000)
    yield "group-of-rows.svg", svg(f"<g {row}>{ring.format('') * 1000}</g>")
    nest = '<g data-mirror="x" data-centre="52 52">' * 9 + "<g>" * 85
    yield "nested-mirrors.svg", svg(nest + ring.format("") * 1000 + "</g>" * 94)
    yield "expanding.svgz", gzip.compress(svg(" " * 4 * limits.FILE_BYTES), 1)


def bad_shapes() -> Iterator[tuple[str, bytes]]:
    def path(data: str, attributes: str = "") -> str:
        return f'<path d="M9 9{data}" {attributes}/>'

    def nested(tag: str, use: str, levels: int, width: int) -> str:
        dot = '<circle cx="50" cy="50" r="40" stroke="white" {}="url(#a{})"/>'.format
        inner = (
            f'<{tag} id="a{k + 1}" width="1" height="1">{dot(use, k) * width}</{tag}>'
            for k in range(levels)
        )
        return "".join(inner) + dot(use, levels)

    rng, pen = Random(0), 'fill="none" stroke="red"'
    scribble = " ".join(f"{rng.uniform(0, 400):.2f}" for _ in range(200_000))
    yield "long-path.svg", svg(path(filling("l1 2")))
    yield "long-arcs.svg", svg(path("a9 9 0 1 1 1 0" * 250_000))
    yield "long-curves.svg", svg(path("c1 2 3 4 5 6" * 250_000))
    yield "many-subpaths.svg", svg(path("m1 1h1v1z" * 250_000))
    yield "long-polygon.svg", svg(f'<polygon points="{"1 2 " * 900_000}"/>')
    yield "long-number.svg", svg(path("L1 " + "9" * 3_000_000))
    used = path("l1 2 1-2" * 500, 'id="a"') + '<use href="#a"/>' * 1500
    yield "path-used-often.svg", svg(used)
    yield "scribble.svg", svg(path(f" {scribble}"))
    yield "short-scribble.svg", svg(path(f" {scribble[:20_000]}", pen))
    yield "wide-pen.svg", svg(path("l.1 9 .1-9" * 2000, f'{pen} stroke-width="90"'))
    yield "dashes.svg", svg(path("L390 390", f'{pen} stroke-dasharray="0.00001"'))
    yield "dash-list.svg", svg(path("L390 390", f'{pen} stroke-dasharray="{"1 " * 3_000_000}"'))
    marked = path("h.001" * 150_000, 'marker-mid="url(#a)"')
    yield "markers.svg", svg(f'<marker id="a" overflow="visible">{_DOT}</marker>{marked}')
    yield "circular-mask.svg", svg(nested("mask", "mask", 1, 1).replace("#a0", "#a1"))
    for tag, use in (("mask", "mask"), ("pattern", "fill"), ("clipPath", "clip-path")):
        yield f"deep-{use}.svg", svg(nested(tag, use, 500, 1))
        yield f"branching-{use}.svg", svg(nested(tag, use, 7, 9))


def bad_genomes() -> Iterator[tuple[str, bytes]]:
    link = '{"source":"x","target":"a","weight":1}'
    nodes, links = f'{_GENOME}"links":[],"nodes":[', f'{_GENOME}"nodes":[{_NODE}],"links":['
    yield "many-nodes.json", f"{nodes}{filling(_NODE + ',')}{_NODE}]}}".encode()
    yield "many-links.json", f"{links}{filling(link + ',')}{link}]}}".encode()
    yield "parallel-links.json", f"{links}{(link + ',') * (limits.LINKS - 1)}{link}]}}".encode()
    part = '{"name":"a"}'
    yield "many-parts.json", f'{nodes}],"parts":[{filling(part + ",")}{part}]}}'.encode()
    yield "deep.json", (_GENOME + '"more":' + filling("[")).encode()
    ends = '<source branch="" id="1"/><target branch="" id="2"/><weight>1</weight>'
    many_links = f"<genome><links>{f'<link>{ends}</link>' * 600_000}</links></genome>".encode()
    yield "many-links.xml", many_links
    links_alone = f"<genome><links>{f'<link>{ends}</link>' * limits.LINKS}</links></genome>"
    yield "no-outputs.xml", links_alone.encode()
    yield "cut-short.xml", links_alone[:-5].encode()
    yield "no-genome.xml", ("<a>" + '<b c="d"/>' * 5_000_000 + "</a>").encode()
    yield "many-links.zip", zipped(many_links)
    yield "expanding.zip", zipped(b" " * 4 * limits.FILE_BYTES)
    yield "many-files.zip", zipped(*[b""] * 300_000)


def refuse(path: Path) -> tuple[float, str]:
    """The seconds that `ovule render` takes, and what is wrong with its answer, if anything."""
    output = path.with_name("out.png")
    start = time.perf_counter()
    result = subprocess.run(
        [OVULE, "render", path, "-o", output],
        capture_output=True,
        text=True,
        check=False,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP)),
    )
    seconds = time.perf_counter() - start
    faults = {
        "accepted": result.returncode == 0,
        "not one line": len(result.stderr.splitlines()) != 1,
        "unnamed": path.name not in result.stderr,
        "late": seconds > ALLOWED_SECONDS,
    }
    return seconds, ", ".join(fault for fault, found in faults.items() if found)


def main() -> None:
    def rows(folder: Path) -> Iterator[list[str]]:
        for files in (bad_drawings(), bad_shapes(), bad_genomes()):
            for name, data in files:
                (folder / name).write_bytes(data)
                seconds, faults = refuse(folder / name)
                (folder / name).unlink()
                yield [
                    name,
                    duration(seconds),
                    f"{seconds / ALLOWED_SECONDS:.0%}",
                    faults or "none",
                ]

    with tempfile.TemporaryDirectory() as folder:
        header = ["File", "Whole command", "Share of 2 s", "Faults"]
        print_table("Refusals under a 4 GB memory cap", header, rows(Path(folder)))


if __name__ == "__main__":
    main()

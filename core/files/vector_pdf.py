"""Writing a scene as PDF. Each part is a layer, which viewers and editors list by name."""

import zlib

import numpy as np

from ovule.core.text import printable
from ovule.core.vectors.scene import Fill, Group, Item, Rings, Scene

_FINENESS = 10
_HAIRLINE = 1 / 1000
_CATALOGUE, _PAGES, _RESOURCES = 1, 2, 3


def pdf_of(scene: Scene, points: tuple[float, float], as_lines: bool = False) -> bytes:
    """`points` are the page's width and height. `as_lines` strokes and does not fill."""
    width, height = (_FINENESS * side for side in scene.size)
    file = _Objects(f"[0 0 {width} {height}]", as_lines)
    page = f"{points[0] / width:.9f} 0 0 {-points[1] / height:.9f} 0 {points[1]:.4f} cm\n"
    page += f"{_HAIRLINE * max(width, height):g} w\n" + "".join(map(file.drawn, scene.items))
    contents = file.add_stream("", page)
    group = "/Group<</S/Transparency/CS/DeviceRGB>>"
    leaf = file.add(
        f"<</Type/Page/Parent {_PAGES} 0 R/MediaBox[0 0 {points[0]:.4f} {points[1]:.4f}]"
        f"/Resources {_RESOURCES} 0 R/Contents {contents} 0 R{group}>>".encode()
    )
    return file.finished(leaf)


class _Objects:
    def __init__(self, bounds: str, as_lines: bool) -> None:
        self._bounds, self._as_lines = bounds, as_lines
        self._bodies = [b""] * _RESOURCES
        self._layers: dict[str, int] = {}
        self._forms: list[int] = []
        self._alphas: set[int] = set()

    def add(self, body: bytes) -> int:
        self._bodies.append(body)
        return len(self._bodies)

    def add_stream(self, entries: str, text: str) -> int:
        data = zlib.compress(text.encode())
        head = f"<<{entries}/Filter/FlateDecode/Length {len(data)}>>\nstream\n"
        return self.add(head.encode() + data + b"\nendstream")

    def drawn(self, item: Item) -> str:
        if isinstance(item, Group):
            return self._group(item)
        return self._fill(item)

    def finished(self, page: int) -> bytes:
        layers = " ".join(f"{number} 0 R" for number in [*self._layers.values()][::-1])
        listed = f"/OCProperties<</OCGs[{layers}]/D<</Order[{layers}]>>>>" * bool(layers)
        resources = {
            "ExtGState": [f"/A{a}<</ca {a / 255:.4f}>>" for a in sorted(self._alphas)],
            "Properties": [f"/L{number} {number} 0 R" for number in self._layers.values()],
            "XObject": [f"/F{number} {number} 0 R" for number in self._forms],
        }
        self._bodies[:_RESOURCES] = [
            f"<</Type/Catalog/Pages {_PAGES} 0 R{listed}>>".encode(),
            f"<</Type/Pages/Kids[{page} 0 R]/Count 1>>".encode(),
            f"<<{''.join(f'/{k}<<{str().join(v)}>>' for k, v in resources.items())}>>".encode(),
        ]
        data, table = bytearray(b"%PDF-1.5\n%\xe2\xe3\xcf\xd3\n"), ["0000000000 65535 f \n"]
        for number, body in enumerate(self._bodies, 1):
            table.append(f"{len(data):010d} 00000 n \n")
            data += b"%d 0 obj\n%b\nendobj\n" % (number, body)
        ending = (
            f"xref\n0 {len(table)}\n{''.join(table)}"
            f"trailer\n<</Size {len(table)}/Root {_CATALOGUE} 0 R>>\n"
            f"startxref\n{len(data)}\n%%EOF\n"
        )
        return bytes(data) + ending.encode()

    def _fill(self, fill: Fill) -> str:
        if self._as_lines:
            return _path(fill.rings) + "S\n"
        self._alphas.add(fill.alpha)
        colour = " ".join(f"{level / 255:.4f}" for level in fill.rgb)
        return f"/A{fill.alpha} gs {colour} rg\n{_path(fill.rings)}f*\n"

    def _group(self, group: Group) -> str:
        first, *others = map(self.drawn, group.items)
        clip = f"{_path(group.clip)}W* n\n" if group.clip else ""
        text = f"q\n{first}{clip}{''.join(others)}Q\n"
        if group.opacity < 1:
            entries = f"/Type/XObject/Subtype/Form/BBox{self._bounds}/Resources {_RESOURCES} 0 R"
            self._forms.append(self.add_stream(f"{entries}/Group<</S/Transparency/I true>>", text))
            self._alphas.add(alpha := round(255 * group.opacity))
            text = f"/A{alpha} gs /F{self._forms[-1]} Do\n"
        if not group.name:
            return text
        if group.name not in self._layers:
            name = ("\ufeff" + printable(group.name)).encode("utf-16-be").hex()
            self._layers[group.name] = self.add(f"<</Type/OCG/Name<{name}>>>".encode())
        return f"/OC/L{self._layers[group.name]} BDC\n{text}EMC\n"


def _path(rings: Rings) -> str:
    curves = np.rint(_FINENESS * rings.curves).astype(int).reshape(-1, 6).tolist()
    lines, first = [], 0
    for end in rings.ends.tolist():
        lines.append("{4} {5} m".format(*curves[end - 1]))
        lines += ["{} {} {} {} {} {} c".format(*curve) for curve in curves[first:end]]
        lines.append("h\n")
        first = end
    return "\n".join(lines)

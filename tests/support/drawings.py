"""Random drawings, each as annotated SVG and as plain SVG with every copy written out."""

from random import Random

SIDE = 256


def document(body, background="#000000"):
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {SIDE} {SIDE}">'
        f'<rect width="{SIDE}" height="{SIDE}" fill="{background}"/>{body}</svg>'
    )


def random_drawing(seed, colour=False, count=None):
    """White on black with mirrors and rows; or, with `colour`, everything at once."""
    rng = Random(seed)
    items = [_item(rng, colour, depth=0) for _ in range(count or rng.randint(3, 7))]
    background = _colour(rng) if colour else "#000000"
    return tuple(document("".join(form), background) for form in zip(*items, strict=True))


def _colour(rng):
    return f"#{rng.randrange(2**24):06x}"


def _item(rng, colour, depth):
    if depth == 0 and rng.random() < 0.25:
        members = [_item(rng, colour, depth + 1) for _ in range(rng.randint(1, 3))]
        annotated, plain = ("".join(form) for form in zip(*members, strict=True))
        tag, attributes = "g", ""
    else:
        tag, attributes, annotated, plain = "ellipse", _ellipse(rng, colour), "", ""
    if colour and rng.random() < 0.15:
        attributes += f' opacity="{rng.uniform(0.3, 0.9):.2f}"'
    plain = f"<{tag} {attributes}>{plain}</{tag}>"
    if rng.random() < 0.75 - 0.25 * depth:
        annotations, plain = _annotate(rng, plain, colour)
        attributes += annotations
    return f"<{tag} {attributes}>{annotated}</{tag}>", plain


def _ellipse(rng, colour):
    cx, cy = rng.uniform(30, 226), rng.uniform(30, 226)
    turn = rng.choice([0, rng.uniform(-180, 180), rng.uniform(-180, 180)])
    attributes = (
        f'cx="{cx}" cy="{cy}" rx="{rng.uniform(5, 45)}" ry="{rng.uniform(5, 25)}" '
        f'transform="rotate({turn} {cx} {cy})"'
    )
    if not colour:
        return attributes + ' fill="white"'
    outlined = rng.random() < 0.3
    attributes += f' fill="{"none" if outlined and rng.random() < 0.3 else _colour(rng)}"'
    if outlined:
        attributes += f' stroke="{_colour(rng)}" stroke-width="{rng.uniform(1, 6)}"'
    for paint in ("fill", "stroke"):
        if rng.random() < 0.2:
            attributes += f' {paint}-opacity="{rng.uniform(0.3, 0.9):.2f}"'
    return attributes


def _annotate(rng, plain, radial_too):
    def copied(transforms):
        return "".join(f'<g transform="{transform}">{plain}</g>' for transform in transforms)

    kinds = rng.choice(["r", "m", "m", "rm", *(["t", "t", "mt", "rt"] if radial_too else [])])
    annotations, x, y = "", SIDE / 2, SIDE / 2
    if kinds != "r" and rng.random() < 0.3:
        x, y = rng.uniform(80, 176), rng.uniform(80, 176)
        annotations += f' data-centre="{x} {y}"'
    if "r" in kinds:
        axis, spacing = rng.choice("xy"), rng.uniform(25, 70)
        count = rng.randint(2, 5) if kinds != "r" or rng.random() < 0.7 else None
        annotations += f' data-repeat="{axis}" data-spacing="{spacing}"'
        annotations += f' data-count="{count}"' if count else ""
        shifts = [index * spacing for index in (range(count) if count else range(-20, 21))]
        plain = copied(f"translate({s} 0)" if axis == "x" else f"translate(0 {s})" for s in shifts)
    if "m" in kinds:
        mirror = rng.choice(["x", "x", "y", "xy"])
        annotations += f' data-mirror="{mirror}"'
        if "x" in mirror:
            plain = copied(["", f"matrix(-1 0 0 1 {2 * x} 0)"])
        if "y" in mirror:
            plain = copied(["", f"matrix(1 0 0 -1 0 {2 * y})"])
    if "t" in kinds:
        copies = rng.randint(2, 9)
        annotations += f' data-radial="{copies}"'
        plain = copied(f"rotate({360 * index / copies} {x} {y})" for index in range(copies))
    return annotations, plain

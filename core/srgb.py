"""The sRGB curve, between a channel as it is stored and the light that it stands for."""


def to_linear(level: float) -> float:
    """A level outside 0 to 1 is clipped."""
    level = min(max(level, 0.0), 1.0)
    return level / 12.92 if level < 0.04045 else ((level + 0.055) / 1.055) ** 2.4


def from_linear(light: float) -> float:
    """The result is clipped to 0 to 1."""
    if light < 0.0031308:
        return 12.92 * light if light > 0 else 0.0
    return float(1.055 * light ** (1 / 2.4) - 0.055) if light <= 1 else 1.0

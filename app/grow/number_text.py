"""Numbers as the panel writes them."""


def plain(value: float) -> str:
    """About three digits, with no exponent at everyday sizes."""
    text = f"{value:,.0f}" if 100 <= abs(value) < 1e9 else f"{value + 0.0:.3g}"
    return text.replace("-", "−")


def signed(value: float) -> str:
    return f"{value:+#.3g}".rstrip(".").replace("-", "−") if value else "0"


def figure(value: float, measure: str) -> str:
    if measure != "accuracy":
        return plain(value)
    # Rounding must not make one wrong row in thousands look perfect.
    return f"{value:.0%}" if value in (0, 1) else f"{min(max(value, 0.001), 0.999):.1%}"


def short(value: float) -> str:
    """For an axis, where there is room for five characters."""
    for size, suffix in (1e9, "G"), (1e6, "M"), (1e3, "k"):
        if size <= abs(value) < 1000 * size:
            return plain(float(f"{value / size:.2g}")) + suffix
    return plain(value if 1 <= abs(value) < 1000 else float(f"{value:.2g}"))

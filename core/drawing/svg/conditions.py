"""Whether `@media` and `@supports` hold, for a picture in a current browser on a light screen.

Each answer is True, False, or None where Ovule cannot tell.
"""

import operator
import re
from collections.abc import Callable, Iterable
from typing import Any

import tinycss2

from ovule.core.drawing.svg import values

Truth = bool | None

_WORDS = {
    "prefers-color-scheme": "light",
    "prefers-contrast": "no-preference",
    "prefers-reduced-motion": "no-preference",
    "prefers-reduced-transparency": "no-preference",
    "forced-colors": "none",
    "inverted-colors": "none",
    "color-gamut": "srgb",
    "dynamic-range": "standard",
    "display-mode": "browser",
    "scripting": "none",
    "hover": "hover",
    "any-hover": "hover",
    "pointer": "fine",
    "any-pointer": "fine",
    "update": "fast",
}
_NUMBERS = {"color": 8, "monochrome": 0, "grid": 0, "resolution": 1, "device-pixel-ratio": 1}
_DOTS_PER_PIXEL = {"dppx": 1, "x": 1, "dpi": 1 / 96, "dpcm": 2.54 / 96}
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    ">=": operator.ge,
    ">": operator.gt,
}
_PLAIN_FEATURE = re.compile(r"(?:-webkit-)?(min-|max-)?([\w-]+):(.*)")
_OTHER_BROWSER = re.compile(r"-(moz|ms|o)-")


def media_holds(queries: str, width: float, height: float) -> Truth:
    features = _WORDS | _NUMBERS | {"width": width, "height": height}
    features["aspect-ratio"] = width / height
    features["orientation"] = "landscape" if width > height else "portrait"

    def test(token: Any) -> Truth:
        if token.type == "ident":
            return token.value in ("all", "screen")
        return _feature_holds("".join(token.serialize()[1:-1].split()), features)

    return _any(
        _holds(tinycss2.parse_component_value_list(query, True), test)
        for query in queries.lower().split(",")
    )


def supports(condition: list[Any]) -> Truth:
    return _holds(condition, lambda token: not _OTHER_BROWSER.search(token.serialize()))


def _holds(tokens: list[Any], test: Callable[[Any], Truth]) -> Truth:
    """Of terms joined by `not`, `and`, `or` and brackets."""
    tokens = [token for token in tokens if token.type not in ("whitespace", "comment")]
    words = [getattr(token, "lower_value", "") for token in tokens]
    if words[:1] == ["not"]:
        return _not(_holds(tokens[1:], test))
    truths = [
        _holds(token.content, test) if _is_compound(token) else test(token)
        for token, word in zip(tokens, words, strict=True)
        if word not in ("only", "and", "or")
    ]
    return _any(truths) if "or" in words else _not(_any(map(_not, truths)))


def _is_compound(token: Any) -> bool:
    return token.type == "() block" and any(each.type == "() block" for each in token.content)


def _not(truth: Truth) -> Truth:
    return None if truth is None else not truth


def _any(truths: Iterable[Truth]) -> Truth:
    found = set(truths)
    return True if True in found else None if None in found else False


def _feature_holds(text: str, features: dict[str, Any]) -> Truth:
    if _OTHER_BROWSER.search(text):
        return False
    if text in features:
        return features[text] not in (0, "none", "no-preference")
    if plain := _PLAIN_FEATURE.fullmatch(text):
        bound, name, value = plain.groups()
        if isinstance(features.get(name), str):
            return bool(features[name] == value)
        text = name + {"min-": ">=", "max-": "<="}.get(bound, "=") + value
    terms = re.split("([<>]=?|=)", text)
    try:
        sides = [
            float(features[term]) if term in features else _number(term) for term in terms[::2]
        ]
    except (ValueError, ZeroDivisionError):
        return None
    steps = zip(terms[1::2], sides, sides[1:], strict=False)
    return all(_COMPARISONS[sign](left, right) for sign, left, right in steps)


def _number(text: str) -> float:
    """A ratio, a resolution or a length."""
    text, _, below = text.partition("/")
    value, unit = values.quantity(text)
    if unit in _DOTS_PER_PIXEL:
        return value * _DOTS_PER_PIXEL[unit]
    return values.length(text, 0, values.Scale(0, 0)) / float(below or 1)

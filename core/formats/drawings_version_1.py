"""Drawings as Ovule 0.1.0 kept them: MessagePack in the library, and JSON in a draft.

They were dumps of that release's classes, with class names as tags and no header.
"""

from typing import Any

import msgspec

from ovule.core.drawing.model import (
    Drawing,
    Ellipse,
    Group,
    Item,
    Oval,
    Page,
    Paint,
    Regularity,
)
from ovule.core.errors import OvuleError

_MESSAGEPACK_START, _JSON_START = b"\x83\xa4page", b'{"page":'


def is_version_1(data: bytes) -> bool:
    return data.startswith((_MESSAGEPACK_START, _JSON_START))


def drawing_from_version_1(data: bytes) -> Drawing:
    decode = msgspec.json.decode if data.startswith(_JSON_START) else msgspec.msgpack.decode
    try:
        old = decode(data)
        items = tuple(map(_item, old["items"]))
        return Drawing(_as(Page, old["page"]), items, _as(Paint, old["background"]))
    except (msgspec.MsgspecError, LookupError, TypeError, ValueError, RecursionError) as error:
        raise OvuleError("the drawing is damaged") from error


def _item(old: dict[str, Any]) -> Item:
    shared = {
        "opacity": _as(float, old["opacity"]),
        "regularity": _as(Regularity, old["regularity"]),
        "name": _as(str, old["name"]),
    }
    if old["type"] == "Group":
        return Group(tuple(map(_item, old["items"])), **shared)
    return Ellipse(
        _as(Oval, old["oval"]),
        fill=_as(Paint | None, old["fill"]),
        stroke=_as(Paint | None, old["stroke"]),
        stroke_width=_as(float, old["stroke_width"]),
        holes=_as(tuple[Oval, ...], old["holes"]),
        softness=_as(float, old["softness"]),
        **shared,
    )


def _as(kind: Any, value: object) -> Any:
    return msgspec.convert(value, kind)

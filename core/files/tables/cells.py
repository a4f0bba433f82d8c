"""What one cell of a table says: a number as people write it, a truth word, a date or a gap."""

import re
import unicodedata
from typing import NamedTuple

_TRUTH_WORDS = (
    "TRUE/FALSE T/F YES/NO ON/OFF WAHR/FALSCH VRAI/FAUX VERDADERO/FALSO VERDADEIRO/FALSO "
    "VERO/FALSO CERT/FALS WAAR/ONWAAR SANT/FALSKT SAND/FALSK SANN/USANN TOSI/EPÄTOSI PRAWDA/FAŁSZ "
    "PRAVDA/NEPRAVDA IGAZ/HAMIS DOĞRU/YANLIŞ ИСТИНА/ЛОЖЬ ІСТИНА/ХИБНІСТЬ ΑΛΗΘΕΣ/ΨΕΥΔΕΣ "
    "PRAWDA/FA£SZ"  # The same bytes: one letter is too little to tell the Polish code page by.
)
"""As people type them, and as spreadsheets write them in their own language."""
TRUTH = {
    word: value
    for pair in _TRUTH_WORDS.split()
    for word, value in zip(pair.split("/"), (1.0, 0.0), strict=True)
}

GAPS = frozenset(
    {"", "NA", "N/A", "N.A.", "<NA>", "NAN", "NULL", "?", "\\N", "#N/A", "#NV", "#NULL!", "#NUM!"}
    | {"#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#WERT!"}
)
"""In upper case."""
GAPS_AMONG_NUMBERS = GAPS | {
    *("-", "--", "–", "—", ".", "..", "...", "…", "*"),
    *("NONE", "NIL", "MISSING", "UNKNOWN", "ND", "N.D.", "N/D", "K.A."),
}
"""Among text, these others may be categories."""

_STRAIGHT = str.maketrans("\u2018’“”–—", "''\"\"--")
_NUMBER = re.compile(
    r"""'?(?P<sign>[-+−–(]?)\s*(?P<before>(?:[A-Z]{0,2}[$€£¥₹]|EUR|USD|GBP|CHF)?)\s*(?P<late>[-−]?)
    (?P<digits>[.,]\d+|\d+(?:[.,]\d+|[\s'’]\d{3})*\.?)(?P<power>[eE][-+]?\d+)?
    \s*(?P<after>[^\d\s.,:;/()+-][^\d(),;]{0,11}?[23]?)??(?P<close>[-)]?)""",
    re.VERBOSE,
)
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:([\s.,'’])\d{3}(?:\1\d{3})*|(?:,\d\d)+,\d{3})")
_EITHER = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_INFINITE = re.compile(r"[-+]?(inf|infinity|∞)", re.IGNORECASE)
_MONTH = r"(?:jan|feb|m[aä]r|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*\.?"
_DATE = re.compile(
    rf"""(?:\w+,\ )?(?:\d{{1,4}}([-/.])\d\d?\1\d{{1,4}}|\d{{4}}-\d\d|\d\d?:\d\d
    |\d\d?\.?[-\ ]{_MONTH}(?:[-\ ]\d+)?|{_MONTH}[-\ ]\d+(?:,\ \d+)?)(?:[T\ :].*)?""",
    re.VERBOSE | re.IGNORECASE,
)


class Number(NamedTuple):
    value: float
    unit: str = ""
    decimal_mark: str = ""
    """The one that the cell proves, or "?" if it could be read either way, like 1,234."""


def number(cell: str, decimal_mark: str = ".") -> Number | None:
    """`decimal_mark` only decides cells that could be read either way."""
    cell = unicodedata.normalize("NFKC", cell)
    found = _NUMBER.fullmatch(cell) if len(cell) < 100 else None
    if not found:
        return Number(float("inf")) if _INFINITE.fullmatch(cell) else None
    if (found["sign"] == "(") != (found["close"] == ")"):
        return None
    digits = found["digits"]
    if _EITHER.fullmatch(digits) and not found["power"]:
        mark, proof = decimal_mark, "?"
    elif grouped := None if found["power"] else _GROUPED.fullmatch(digits):
        mark = proof = {".": ",", ",": "."}.get(grouped[1], "")
    else:
        mark = proof = max(".,", key=digits.rfind) if {".", ","} & {*digits} else ""
    whole, _, fraction = digits.rpartition(mark) if mark and mark in digits else (digits, "", "")
    if whole and not whole.isdecimal():
        if not _GROUPED.fullmatch(whole) or (mark and mark in whole):
            return None
        whole = re.sub(r"\D", "", whole)
    if fraction and not fraction.isdecimal():
        return None
    value = float(f"{whole}.{fraction}{found['power'] or ''}")
    is_negative = found["sign"] not in "+" or found["late"] or found["close"]
    return Number(-value if is_negative else value, found["before"] + (found["after"] or ""), proof)


def is_date(cell: str) -> bool:
    """Or a time of day."""
    return bool(_DATE.fullmatch(cell))


def is_value(cell: str) -> bool:
    return bool(number(cell)) or cell.upper() in TRUTH


def one_spelling(text: str) -> str:
    """The same for text that differs only in case, a final full stop or curly punctuation."""
    plain = unicodedata.normalize("NFKC", text).translate(_STRAIGHT).removesuffix(".")
    return plain.casefold() if len(plain) > 2 else plain  # Codes such as Aa and AA differ.


def label(text: str) -> str:
    """On one line, and without characters that would steer a terminal."""
    return "".join(filter(str.isprintable, " ".join(text.split())))

import pytest

from ovule.core.text import decoded, printable

ROWS = "\r\n0,0,0\r\n0,1,0\r\n1,0,1\r\n1,1,0\r\n"


@pytest.mark.parametrize(
    ("header", "encoding"),
    [
        ("pluie,fenêtre,mouillé", "cp1252"),
        ("größe,Tür,öffnen", "cp1252"),
        ("señal,año,salida", "cp1252"),
        ("prix €,b,out", "cp1252"),
        ("déšť,okno,výstup", "cp1250"),
        ("дождь,окно,мокро", "cp1251"),
        ("雨,窓,結果", "cp932"),
        ("a+b-c,~{b,+AGE-", "ascii"),
        *[("a,é,😀", each) for each in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32")],
    ],
)
def test_a_tiny_file_reads_as_it_was_written(header, encoding):
    assert decoded((header + ROWS).encode(encoding)) == header + ROWS


def test_an_accent_at_the_end_of_a_long_file_counts():
    text = "0,1\n" * 200_000 + "é"
    assert decoded(text.encode()) == text


def test_any_bytes_give_text():
    assert decoded(b"") == ""
    assert decoded(bytes(range(256))).encode()


def test_only_what_cannot_be_stored_is_replaced_in_a_name():
    assert printable("caf\udce9\udce9 é😀.svg") == "caf�� é😀.svg"

from ovule.core.drawing.model import Oval
from ovule.core.drawing.regularities import Row, even_rows, mirror_pairs

ARM = Oval(80, 40, 20, 5, 30)


def test_a_reflection_is_found_however_it_is_written():
    unturned, turned = Oval(20, 40, 20, 5, 30), Oval(20, 40, 5, 20, 60)
    assert mirror_pairs([ARM, unturned, turned, turned], "x", (50, 50)) == [(0, 2)]
    assert mirror_pairs([ARM, Oval(80, 60, 20, 5, 150)], "y", (50, 50)) == [(0, 1)]


def test_a_near_miss_or_a_centred_oval_is_no_pair():
    assert mirror_pairs([ARM, Oval(22, 40, 20, 5, -30), Oval(50, 9, 4, 4)], "x", (50, 50)) == []


def test_a_row_ends_where_the_step_changes():
    ovals = [ARM._replace(cx=x) for x in (30, 10, 20, 55)] + [ARM._replace(cx=40, ry=9)]
    assert even_rows(ovals, "x") == [Row((1, 2, 0), 10)]
    assert even_rows(ovals, "y") == []


def test_ovals_in_one_place_are_no_row():
    assert even_rows([ARM, ARM], "x") == []

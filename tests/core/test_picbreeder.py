import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ovule.core import OvuleError, breed, load
from ovule.core.files.picbreeder import read_picbreeder
from support import reference
from support.outside import outside_files


def node(number, kind, label, activation="identity", extra=""):
    return (
        f'<node label="{label}" type="{kind}"><marking branch="1" id="{number}"/>'
        f"<activation>{activation}(x)</activation>{extra}</node>"
    )


def link(source, target, weight, extra=""):
    return (
        f'<link><marking branch="1" id="9{source}{target}"/><source branch="1" id="{source}"/>'
        f'<target branch="1" id="{target}"/><weight>{weight}</weight>{extra}</link>'
    )


def xml(nodes, links, before="", buttons=""):
    inputs = "".join(node(i, "in", name) for i, name in enumerate(["bias", "d", "x", "y"]))
    return (
        f'<?xml version="1.0" encoding="UTF-8"?>\n{before}<data><genome>{buttons}'
        f"<nodes>{inputs}{nodes}</nodes><links>{links}</links></genome></data>"
    ).encode()


SPOT = xml(node(4, "out", "ink", "gaussian"), link(1, 4, 1.5) + link(3, 4, 0.5))


def test_a_grey_genome_uses_the_signed_gaussian_and_the_longer_d():
    inputs = reference.picture_inputs(16, 16)
    expected = abs(2 * np.exp(-((1.5 * 1.4 * inputs["d"] + 0.5 * inputs["y"]) ** 2)) - 1)
    assert np.allclose(reference.picture(read_picbreeder(SPOT)[0], 16)[..., 0], expected)


def test_colour_outputs_are_found_by_name():
    outputs = node(4, "out", "brightness") + node(5, "out", "saturation") + node(6, "out", "hue")
    genome, _ = read_picbreeder(xml(outputs, link(0, 4, 1) + link(0, 5, 1) + link(0, 6, 1 / 3)))
    assert np.allclose(reference.picture(genome, 2), [0, 1, 0])


def test_cppn_x_files_have_two_roots_and_labels():
    buttons = (
        '<buttons><colorButton><color-label id="1"/><text>Eye:=2</text></colorButton></buttons>'
    )
    labelled = link(2, 4, 1, '<color-label id="1"/><text>""</text>')
    data = xml(node(4, "out", "ink"), labelled, '<cppn-data version="1.2"/>', buttons)
    assert read_picbreeder(data)[0].links[0].label == "Eye"


def test_the_link_that_closes_a_cycle_reads_as_zero_and_is_announced():
    nodes = node(4, "out", "ink") + node(5, "hidden", "")
    genome, notices = read_picbreeder(xml(nodes, link(2, 5, 1) + link(5, 4, 1) + link(4, 5, 7)))
    assert np.allclose(
        reference.picture(genome, 4)[..., 0], abs(reference.picture_inputs(4, 4)["x"])
    )
    assert "cycle" in notices[0]


@pytest.mark.parametrize("name", ["spot.zip", "spot.xml"])
def test_a_zip_opens_like_its_xml_whatever_lies_beside_that(name, tmp_path):
    with zipfile.ZipFile(tmp_path / name, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a", SPOT)
        for other in "__MACOSX/._a", "Thumbs.db", "desktop.ini", "spot.PNG":
            archive.writestr(other, b"\0")
    assert load(tmp_path / name) == read_picbreeder(SPOT)[0]


def test_a_zip_that_unpacks_past_the_limit_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "big.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a", bytes(65 << 20))
    with pytest.raises(OvuleError, match=r"big\.zip.*64 MB"):
        load(tmp_path / "big.zip")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (b"</data>", b"", "damaged"),
        (b"1.5", b"1,5", "not a number"),
        (b"1.5", b"NaN", "not finite"),
        (b"gaussian", b"swish", "swish"),
        (b'"ink"', b'"paint"', "ink output"),
        (b"genome>", b"gnome>", "no Picbreeder"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(old, new, cause):
    with pytest.raises(OvuleError, match=cause):
        read_picbreeder(SPOT.replace(old, new))


@given(at=st.integers(0, len(SPOT)), cut=st.integers(0, 40), new=st.binary(max_size=4))
def test_a_mangled_file_opens_or_is_refused(at, cut, new):
    try:
        genome, _ = read_picbreeder(SPOT[:at] + new + SPOT[at + cut :])
    except OvuleError:
        return
    assert np.isfinite(reference.picture(genome, 2)).all()


@pytest.mark.parametrize("path", outside_files("picbreeder/*.[xz][mi][lp]"))
def test_real_genomes_open_and_breed(path):
    assert len(set(breed([load(path)], count=4, seed=0))) == 4

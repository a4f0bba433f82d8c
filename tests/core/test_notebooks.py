"""What Jupyter is given to show."""

import subprocess
import sys
from io import BytesIO
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from msgspec.structs import replace
from PIL import Image

from ovule.core import load, render
from ovule.core.substrate import decode
from support.champions import PROBLEMS, grown

OWL = Path(__file__).parents[2] / "seeds" / "owl.svg"


def marks(thing, tag):
    return ElementTree.fromstring(thing._repr_svg_()).findall(f".//{{*}}{tag}")


@pytest.mark.parametrize(("aspect", "size"), [(1, (256, 256)), (2, (256, 128)), (1e-6, (1, 256))])
def test_a_pictures_genome_shows_its_picture(aspect, size):
    genome = replace(load(OWL), aspect=aspect)
    assert np.array_equal(Image.open(BytesIO(genome._repr_png_())), render(genome, size, 2))
    assert genome._repr_svg_() is None


@pytest.mark.parametrize("name", PROBLEMS)
def test_a_network_shows_each_link_or_else_each_mapping_and_its_weights(name):
    champion = grown(name)
    network = decode(champion.individual)
    count = len(network.mappings)
    wanted = (network.link_count, 0) if network.link_count <= 100 else (count, min(count, 18))
    for thing in champion, champion.individual, network:
        assert (len(marks(thing, "path")), len(marks(thing, "image"))) == wanted


@pytest.mark.parametrize("name", ["xor", "boxes"])
def test_a_substrates_genome_shows_its_graph(name):
    individual = grown(name).individual
    genome = individual.genome
    assert len(marks(genome, "circle")) == len(genome.nodes) + len(genome.inputs)
    assert len(marks(genome, "path")) == min(individual.gene_count, 500)
    assert genome._repr_png_() is None


def test_a_champion_names_its_neurons_and_names_stay_text():
    champion = grown("xor")
    task = replace(champion.task, name="<b>\0", columns=("<script>", "a&b"))
    texts = [each.text for each in marks(replace(champion, task=task), "text")]
    assert {"<script>", "a&b", "target"} < set(texts)


def test_drawing_needs_no_qt():
    code = (
        "import sys, ovule.core.notebooks.genomes, ovule.core.notebooks.networks;"
        "sys.exit('PySide6' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)

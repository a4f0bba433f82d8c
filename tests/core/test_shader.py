"""Exported shaders, run by Mesa's software OpenGL and compared with the renderer."""

from ctypes.util import find_library
from functools import lru_cache
from importlib.resources import files

import numpy as np
import pytest

from ovule.app.cli import main
from ovule.core import breed, load, render
from ovule.core.animation import sway
from ovule.core.breeding import random_genomes
from ovule.core.errors import OvuleError
from ovule.core.files.animations import frame_painter
from ovule.core.files.options import RenderOptions
from ovule.core.files.shaders import save_shader
from ovule.core.genome import Activation, Genome, Link, Node
from ovule.core.rendering import View
from support.genomes import random_genome

SEEDS = sorted(str(path) for path in files("ovule.seeds").iterdir() if path.name.endswith(".svg"))

# Shadertoy's dialect, which is stricter than the desktop's.
HEADER = "#version 300 es\nprecision highp float;\n"
CORNERS = """
void main() { gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, 0, 1); }
"""
HOST = """uniform vec3 iResolution;
uniform float iTime;
out vec4 result;
{}
void main() {{ mainImage(result, gl_FragCoord.xy); }}
"""


@pytest.fixture(scope="module")
def gl():
    moderngl = pytest.importorskip("moderngl")
    if not find_library("EGL"):
        pytest.skip("This system has no EGL")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MESA_SHADER_CACHE_DISABLE", "true")
        libraries = {"libgl": "libGL.so.1", "libegl": "libEGL.so.1"}
        context = moderngl.create_context(standalone=True, backend="egl", **libraries)
    yield context
    context.release()


@lru_cache(maxsize=1)
def compiled(gl, source):
    return gl.program(HEADER + CORNERS, HEADER + HOST.format(source))


def draw(gl, source, size, time=0.0):
    """What the shader draws, from 0 to 255, in floats so that a NaN shows."""
    program = compiled(gl, source)
    if "iResolution" in program:
        program["iResolution"] = (*size, 1)
    if "iTime" in program:
        program["iTime"] = time
    target = gl.simple_framebuffer(size, dtype="f4")
    target.use()
    gl.vertex_array(program, []).render(vertices=3)
    values = np.frombuffer(target.read(dtype="f4"), np.float32)
    return 255 * values.reshape(size[1], size[0], 3)[::-1]


@pytest.fixture
def error(gl, tmp_path):
    def mean_error(genome, size=(97, 65), **options):
        save_shader(genome, tmp_path / "picture.glsl", **options)
        drawn = draw(gl, (tmp_path / "picture.glsl").read_text(), size)
        return np.abs(drawn.round() - render(genome, size, **options)).mean()

    return mean_error


def one_node(activation, combine="sum", **weights):
    """Shifted and scaled, so that the picture shows the node's sign too."""
    nodes = Node("node", activation, combine), Node("ink", Activation.IDENTITY)
    links = [Link(source, "node", weight) for source, weight in weights.items()]
    return Genome(nodes, (*links, Link("node", "ink", 0.4), Link("bias", "ink", 0.5)), ("ink",))


@pytest.mark.parametrize("activation", Activation)
def test_every_activation(error, activation):
    assert error(one_node(activation, x=2.3, y=-1.1, d=0.7, angle=0.31, bias=-0.4)) < 0.05


@pytest.mark.parametrize("activation", Activation)
@pytest.mark.parametrize("combine", ["sum", "product"])
def test_huge_weights_give_no_nan(error, activation, combine):
    assert error(one_node(activation, combine, x=1e300, y=-1.37e12, d=1e30, angle=1e9)) < 2


def test_the_centre_and_the_angles_seam(error):
    assert error(one_node(Activation.IDENTITY, angle=0.3), (3, 3)) < 0.5


def test_a_tiny_tanh_survives_a_huge_gain(error):
    nodes = Node("faint", Activation.TANH), Node("ink", Activation.IDENTITY)
    links = Link("x", "faint", 1e-12), Link("faint", "ink", 1e12)
    assert error(Genome(nodes, links, ("ink",))) < 0.05


@pytest.mark.parametrize("colour", ["grey", "rgb", "hsb"])
@pytest.mark.parametrize("seed", range(4))
def test_every_colour_mode(error, colour, seed):
    assert error(random_genome(seed, 20, colour), (64, 90)) < 0.5


def test_a_node_without_links_is_zero(error):
    assert error(one_node(Activation.COS, "product")) < 1.01


@pytest.mark.parametrize("path", SEEDS[1::3], ids=lambda path: path.rsplit("/")[-1])
def test_seeds_and_their_descendants(error, path):
    genome = load(path)
    assert error(genome, (128, 96)) < 2
    for generation in range(4):
        genome = breed([genome], count=1, strength=0.9, seed=generation)[0]
    assert error(genome, (96, 128)) < 2


def test_the_view_and_samples_are_kept(error):
    assert error(load(SEEDS[0]), samples=3, view=View(0.2, -0.3, 2.5)) < 0.05


@pytest.mark.parametrize(
    "name", ["a\nBAD", "a\rBAD", "end\\", "*/ BAD /*", "翅膀\0", "main", "{0}"]
)
def test_names_cannot_reach_the_code(error, name):
    nodes = Node(name, Activation.SIN, part=name, label=name), Node("float", Activation.ABS)
    links = Link("x", name, 3.0), Link(name, "float", 1.0)
    assert error(Genome(nodes, links, ("float",))) < 0.05


def test_a_bad_view_writes_nothing(tmp_path):
    with pytest.raises(OvuleError, match=r"a\.glsl.*zoom"):
        save_shader(random_genome(0), tmp_path / "a.glsl", view=View(zoom=float("nan")))
    assert not list(tmp_path.iterdir())


def test_the_command_writes_a_shader(gl, tmp_path):
    assert main(["render", SEEDS[0], "-o", str(tmp_path / "a.glsl")]) == 0
    drawn = draw(gl, (tmp_path / "a.glsl").read_text(), (80, 80))
    assert np.abs(drawn - render(load(SEEDS[0]), 80)).mean() < 0.5


def moving_subject(name):
    if name == "undrawn":
        return random_genomes(1, seed=2)[0]
    genome = load(files("ovule.seeds") / f"{name.removeprefix('bred ')}.svg")
    for generation in range(5 * name.startswith("bred")):
        genome = breed([genome], count=1, strength=0.8, seed=generation)[0]
    return genome


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("centipede", {}),
        ("flower", {"margin": 0.1}),
        ("bred owl", {"view": View(0.1, -0.2, 1.5)}),
        ("undrawn", {}),
        ("body", {"tile": "half-drop"}),
    ],
)
def test_a_moving_shader_shows_the_frames_of_the_loop(gl, tmp_path, name, options):
    genome, options = moving_subject(name), RenderOptions((96, 80), 1, **options)
    save_shader(genome, tmp_path / "a.glsl", options, moving=1.5, seconds=4)
    source, (size, pixels) = (tmp_path / "a.glsl").read_text(), frame_painter(genome, options)
    film = sway(genome, 8, 1.5)
    for number, time in [(0, 0.0), (1, 0.5), (5, 2.5), (3, 401.5)]:
        assert np.abs(draw(gl, source, size, time).round() - pixels(film[number])).mean() < 0.2
    assert np.abs(draw(gl, source, size, 1.5) - pixels(genome)).mean() > 2


def test_the_command_writes_a_moving_shader(gl, tmp_path):
    assert main(["render", SEEDS[0], "-o", str(tmp_path / "a.glsl"), "--moving"]) == 0
    drawn = draw(gl, (tmp_path / "a.glsl").read_text(), (80, 80), 1.0)
    assert np.abs(drawn - render(sway(load(SEEDS[0]), 60)[20], 80)).mean() < 0.5
    assert main(["render", SEEDS[0], "-o", str(tmp_path / "a.png"), "--moving"]) != 0


def test_a_frame_of_a_loop_makes_a_still_shader(error):
    assert error(sway(load(SEEDS[0]), 8)[3]) < 0.05


@pytest.mark.parametrize("name", ["eye&#10;BAD", "*/ BAD /*", "iTime", "{loop}"])
def test_names_cannot_reach_a_moving_shaders_code(gl, tmp_path, name):
    drawing = (files("ovule.seeds") / "face.svg").read_text()
    assert 'id="eye"' in drawing
    (tmp_path / "a.svg").write_text(drawing.replace('id="eye"', f'id="{name}"'))
    genome = load(tmp_path / "a.svg")
    save_shader(genome, tmp_path / "a.glsl", moving=1)
    drawn = draw(gl, (tmp_path / "a.glsl").read_text(), (64, 64), 1.0)
    assert np.abs(drawn - render(sway(genome, 3)[1], 64)).mean() < 0.5

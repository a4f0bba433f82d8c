"""A genome as a Shadertoy-style fragment shader, which follows the renderer step by step."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from graphlib import TopologicalSorter
from textwrap import indent

import numpy as np

from ovule.core.errors import OvuleError
from ovule.core.files.disk import AnyPath, Progress, suffix_among, writing
from ovule.core.files.options import RenderOptions
from ovule.core.files.pictures import framed
from ovule.core.files.workers import Workers
from ovule.core.genome import BIAS, Activation, Genome, Link, Node
from ovule.core.genome.graph import prune
from ovule.core.genome.naming import name_of
from ovule.core.genome.roles import Role
from ovule.core.rendering import View, render
from ovule.core.rendering.functions import HUGE

LOOP_SECONDS = 3.0

_WHOLE = View()
_TERMS_A_LINE = 4
_NAME_LENGTH = 60

_ACTIVATIONS = {
    Activation.IDENTITY: "z",
    Activation.ABS: "abs(z)",
    Activation.SIN: "sin(withinTurn(z))",
    Activation.COS: "cos(withinTurn(z))",
    Activation.RELU: "max(z, 0.0)",
    Activation.SAW: "z - floor(z + 0.5)",
    Activation.GAUSSIAN: "exp(-min(z * z, 87.0))",
    Activation.SIGNED_GAUSSIAN: "2.0 * exp(-min(z * z, 87.0)) - 1.0",
    Activation.SIGMOID: "safeTanh(0.5 * z)",
    Activation.TANH: "safeTanh(z)",
    Activation.POSITIVE_TANH: "safeTanh(max(z, 0.0))",
    Activation.SQUARE: "held(z * z)",
    Activation.SQRT: "sqrt(abs(z))",
}

_COLOURS = {
    "grey": "return vec3(min(abs({0}), 1.0));",
    "rgb": "return min(abs(vec3({0}, {1}, {2})), 1.0);",
    "hsb": """\
vec3 sixths = mod(6.0 * fract({0}) + vec3(5.0, 3.0, 1.0), 6.0);
vec3 dip = clamp(min(sixths, 4.0 - sixths), 0.0, 1.0);
return min(abs({2}), 1.0) * (1.0 - clamp({1}, 0.0, 1.0) * dip);""",
}

_LOOP = "const float SECONDS = {};  // That one loop lasts.\n"

_SHADER = """\
// A picture bred in Ovule. Paste it into Shadertoy, or any host that calls mainImage.

const vec2 CENTRE = vec2({x}, {y});  // x runs right and y down.
const float ZOOM = {zoom};  // At 1 the longer side spans -1 to 1.
const int SAMPLES = {samples};  // Along each side of a pixel. More give smoother edges.
{loop}
const float PI = 3.14159265;

// Values stay within this range, so that no sum or product overflows.
float held(float z) {{ return clamp(z, -{huge}, {huge}); }}

// Graphics cards lose sin and cos far from 0.
float withinTurn(float z) {{
    float turns = z * (0.5 / PI);
    return 2.0 * PI * (turns - round(turns));
}}

// The built-in tanh can overflow far from 0 and lose its digits close to it.
float safeTanh(float z) {{
    float near = clamp(z, -9.0, 9.0);
    if (near != z) return sign(z);
    return abs(z) < 0.04 ? near - near * near * near / 3.0 : tanh(near);
}}

{activations}

// The network: one value for each node, after those that feed it.
vec3 picture(float x, float y) {{
    float d = length(vec2(x, y));
    float angle = y != 0.0 ? atan(y, x) : x < 0.0 ? PI : 0.0;
    float z;

{network}
}}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {{
    float pixel = 2.0 / (max(iResolution.x, iResolution.y) * ZOOM);
    vec3 sum = vec3(0.0);
    for (int i = 0; i < SAMPLES * SAMPLES; i++) {{
        vec2 within = (vec2(i % SAMPLES, i / SAMPLES) + 0.5) / float(SAMPLES) - 0.5;
        vec2 offset = (fragCoord - 0.5 * iResolution.xy + within) * pixel;
        sum += picture(held(CENTRE.x + offset.x), held(CENTRE.y - offset.y));
    }}
    fragColor = vec4(sum / float(SAMPLES * SAMPLES), 1.0);
}}
"""


def save_shader(
    genome: Genome,
    path: AnyPath,
    samples: int | RenderOptions = 1,
    view: View = _WHOLE,
    moving: float | None = None,
    seconds: float = LOOP_SECONDS,
    progress: Progress = lambda _: None,
) -> None:
    """Write GLSL that draws what `render` does, at whatever size its host chooses.

    Options in place of `samples` also give the view. With `moving`, or the options' own, it sways
    by that amount as `iTime` passes, in a loop of so many `seconds`.
    """
    suffix_among(path, ".glsl")
    options = samples if isinstance(samples, RenderOptions) else RenderOptions(1, samples, view)
    amount = options.moving if moving is None else moving

    def source() -> str:
        options.check(".glsl")
        if not 0 < seconds < HUGE:
            raise OvuleError(f"a loop must last more than 0 seconds, not {seconds}")
        render(genome, 1, options.samples, options.view)  # Refuses whatever is no picture.
        if amount:
            from ovule.core.animation.swaying import with_clock  # It brings in breeding.

        picture = framed(with_clock(genome, amount) if amount else genome, options)
        return _source(prune(picture.genome), picture.samples, picture.view, seconds * bool(amount))

    with writing(path) as file, closing(Workers(progress)) as workers:
        file.write(workers.run(source, 0.0).encode("ascii"))


def _source(genome: Genome, samples: int, view: View, seconds: float) -> str:
    """In a loop of no `seconds`, any clock stands still."""
    used = {node.activation for node in genome.nodes}
    activations = [
        f"float {_function(each)}(float z) {{ z = held(z); return {_ACTIVATIONS[each]}; }}"
        for each in Activation
        if each in used
    ]
    return _SHADER.format(
        **{name: _number(value) for name, value in view._asdict().items()},
        samples=samples,
        loop=_LOOP.format(_number(seconds)) if seconds else "",
        huge=_number(HUGE),
        activations="\n".join(activations),
        network=indent("\n".join(_network(genome, bool(seconds))), "    "),
    )


def _network(genome: Genome, moves: bool) -> Iterator[str]:
    nodes = {node.id: node for node in genome.nodes}
    incoming = defaultdict(list)
    for link in genome.links:
        incoming[link.target].append(link)
    graph = {name: [link.source for link in incoming[name]] for name in nodes}
    order = [nodes[name] for name in TopologicalSorter(graph).static_order() if name in nodes]
    variables = {name: name for name in genome.inputs} | {BIAS: "1.0"}
    variables |= {node.id: f"n{number}" for number, node in enumerate(order, 1)}
    for node in order:
        if moves and node.role is Role.CLOCK:
            yield f"float {variables[node.id]} = fract(iTime / SECONDS);"
        else:
            yield from _statements(node, incoming[node.id], variables)
    yield ""
    yield _COLOURS[genome.colour].format(*[variables[name] for name in genome.outputs])


def _statements(node: Node, links: Sequence[Link], variables: Mapping[str, str]) -> Iterator[str]:
    terms = [_term(link.weight, variables[link.source]) for link in links] or ["0.0"]
    if node.combine == "product":
        groups, join = [f"held({term})" for term in terms], "z = held(z * {});"
        groups = [" * ".join(groups[:2]), *groups[2:]]
        groups[0] = f"held({groups[0]})" if len(groups) > 1 else groups[0]
    else:
        starts, join = range(0, len(terms), _TERMS_A_LINE), "z = z + {};"
        groups = [" + ".join(terms[at : at + _TERMS_A_LINE]) for at in starts]
    if len(groups) > 1:
        yield f"z = {_tidy(groups[0])};"
        yield from (_tidy(join.format(group)) for group in groups[1:])
    z = "z" if len(groups) > 1 else _tidy(groups[0])
    yield f"float {variables[node.id]} = {_function(node.activation)}({z});{_comment(node)}"


def _term(weight: float, variable: str) -> str:
    if variable == "1.0":
        return _number(weight)
    return variable if weight == 1 else f"{_number(weight)} * {variable}"


def _tidy(expression: str) -> str:
    return expression.replace("+ -", "- ")


def _function(activation: Activation) -> str:
    return activation.name.title().replace("_", "") + "Node"


def _number(value: float) -> str:
    """The shortest literal for the float32 that the renderer uses."""
    return str(np.float32(min(max(value, -HUGE), HUGE)))


def _comment(node: Node) -> str:
    """Only characters that can neither end a comment nor carry it on to the next line."""
    words = re.findall(r"[A-Za-z0-9:-]+", name_of(node)) if node.part or node.label else []
    return f"  // {' '.join(words)[:_NAME_LENGTH]}" if words else ""

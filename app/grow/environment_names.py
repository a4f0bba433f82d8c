"""Words for the observations and actions of well-known environments, which Gymnasium numbers."""

from msgspec.structs import replace

from ovule.core.substrate import Environment, Problem
from ovule.core.substrate.encoding import Encoding

_PUSHES = ("push left", "coast", "push right")
_LANDER = ("x", "y", "x velocity", "y velocity", "angle", "spin", "leg 1 down", "leg 2 down")
_WORDS = {
    "CartPole": (("cart position", "cart velocity", "pole angle", "pole spin"), _PUSHES[::2]),
    "Acrobot": (
        ("cos angle 1", "sin angle 1", "cos angle 2", "sin angle 2", "spin 1", "spin 2"),
        ("torque −1", "no torque", "torque +1"),
    ),
    "Pendulum": (("cos angle", "sin angle", "spin"), ("torque",)),
    "MountainCar": (("position", "velocity"), _PUSHES),
    "MountainCarContinuous": (("position", "velocity"), ("push",)),
    "LunarLander": (_LANDER, ("idle", "left engine", "main engine", "right engine")),
}


def worded(task: Problem) -> Encoding:
    """Its encoding, with words for names where they are known."""
    encoding = task.encoding
    name = task.name.rpartition("-v")[0] if isinstance(task, Environment) else ""
    seen, done = _WORDS.get(name, ((), ()))
    if (len(seen), len(done)) != (len(encoding.inputs), sum(encoding.widths)):
        return encoding
    inputs = [replace(it, name=word) for it, word in zip(encoding.inputs, seen, strict=True)]
    action = encoding.targets[0]
    action = (
        replace(action, categories=done) if action.categories else replace(action, name=done[0])
    )
    return replace(encoding, inputs=tuple(inputs), targets=(action, *encoding.targets[1:]))

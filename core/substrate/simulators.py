"""Finding and making Gymnasium's environments. It is optional, so it is imported only when used."""

from importlib.util import find_spec
from typing import Any, NamedTuple, TypeAlias

from ovule.core.errors import OvuleError

Simulator: TypeAlias = Any
"""A `gymnasium.Env`, or a vector of them."""

MOST_STEPS = 10_000
"""In an episode of an environment that registers no limit."""


def missing_gymnasium() -> str | None:
    """One line on how to get Gymnasium, if this installation lacks it."""
    if find_spec("gymnasium"):
        return None
    return (
        'control tasks need Gymnasium: run pip install "gymnasium[classic-control]", '
        "or make run in Ovule's folder"
    )


def check_id(name: str) -> None:
    """Gymnasium would import the module in "module:Id", and an id may come from anyone's file."""
    if ":" in name:
        raise OvuleError(
            f"{name!r:.80} names a module, which Ovule never imports; "
            "import it yourself in Python, and give the id alone"
        )


class Registration(NamedTuple):
    """An entry of Gymnasium's registry. Processes that never registered it can make it too."""

    spec: Any

    @classmethod
    def of(cls, name: str) -> "Registration":
        """Without a version, the latest."""
        if missing := missing_gymnasium():
            raise OvuleError(missing)
        import gymnasium
        from gymnasium.envs.registration import find_highest_version, parse_env_id

        try:
            group, title, version = parse_env_id(name)
            latest = find_highest_version(group, title) if version is None else None
            return cls(gymnasium.spec(name if latest is None else f"{name}-v{latest}"))
        except gymnasium.error.Error as error:
            raise OvuleError(f"Gymnasium has no {name!r:.80}: {_line(error)}") from None

    @property
    def steps(self) -> int:
        """The most that an episode has."""
        return int(self.spec.max_episode_steps or MOST_STEPS)

    @property
    def has_vector(self) -> bool:
        """Whether it comes with code of its own for stepping many episodes at once."""
        return bool(self.spec.vector_entry_point and not self.spec.additional_wrappers)

    def make(self, **options: Any) -> Simulator:
        import gymnasium

        try:
            return gymnasium.make(self.spec, disable_env_checker=True, **options)
        except (gymnasium.error.Error, ImportError, TypeError) as error:
            raise OvuleError(f"{self.spec.id} cannot be started: {_line(error)}") from None

    def make_vector(self, count: int) -> Simulator:
        import gymnasium

        return gymnasium.make_vec(self.spec, count, "vector_entry_point")


def _line(error: Exception) -> str:
    return " ".join(str(error).split())[:240]

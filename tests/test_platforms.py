"""The lock has a wheel of everything for each system that docs/installing.md names."""

import tomllib
from pathlib import Path

import pytest
from packaging import tags
from packaging.markers import Marker
from packaging.requirements import Requirement
from packaging.utils import parse_wheel_filename

ROOT = Path(__file__).parents[1]
PACKAGES = tomllib.loads((ROOT / "uv.lock").read_text("utf-8"))["package"]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]


def linux(machine, glibc):
    return "linux", machine, [f"manylinux_2_{minor}_{machine}" for minor in range(glibc + 1)]


SYSTEMS = {
    "macOS 13, ARM": ("darwin", "arm64", list(tags.mac_platforms((13, 0), "arm64"))),
    "macOS 13, Intel": ("darwin", "x86_64", list(tags.mac_platforms((13, 0), "x86_64"))),
    "Windows": ("win32", "AMD64", ["win_amd64"]),
    "Linux, x86": linux("x86_64", 34),
    "Linux, ARM": linux("aarch64", 39),
}


def locked_for(environment):
    (ovule,) = [each for each in PACKAGES if each["name"] == "ovule"]
    extras = [*ovule["optional-dependencies"].values(), *ovule["dev-dependencies"].values()]
    needs, found = sum(extras, list(ovule["dependencies"])), {}
    while needs:
        need = needs.pop()
        applies = "marker" not in need or Marker(need["marker"]).evaluate(environment)
        if applies and need["name"] not in found:
            (package,) = [
                each
                for each in PACKAGES
                if each["name"] == need["name"] and need.get("version") in (None, each["version"])
            ]
            found[need["name"]] = package
            needs += package.get("dependencies", [])
            for extra in need.get("extra", []):
                needs += package["optional-dependencies"][extra]
    return found


@pytest.mark.parametrize(
    ("system", "minor"),
    [
        (system, minor)
        for system in SYSTEMS
        for minor in (11, 12, 13, 14)
        if (system, minor) != ("macOS 13, Intel", 14)
    ],
)
def test_nothing_has_to_be_compiled(system, minor):
    platform, machine, platforms = SYSTEMS[system]
    python = {"python_version": f"3.{minor}", "python_full_version": f"3.{minor}.0"}
    usable = {
        *tags.cpython_tags((3, minor), [f"cp3{minor}"], platforms),
        *tags.compatible_tags((3, minor), f"cp3{minor}", platforms),
    }
    packages = locked_for({"sys_platform": platform, "platform_machine": machine, **python})
    assert {"llvmlite", "shiboken6", "av", "pygame-ce", "pytest"} <= packages.keys()
    for name, package in packages.items():
        wheels = [each["url"].rpartition("/")[2] for each in package.get("wheels", [])]
        assert any(parse_wheel_filename(each)[3] & usable for each in wheels), name


def test_every_dependency_has_its_licence_stated():
    page = (ROOT / "docs" / "installing.md").read_text("utf-8").lower()
    for each in sum(PROJECT["optional-dependencies"].values(), PROJECT["dependencies"]):
        assert f"`{Requirement(each).name}`" in page

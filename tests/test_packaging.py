"""The wheel holds all of Ovule and nothing else, and works away from the checkout."""

import os
import shutil
import subprocess
import sys
import sysconfig
import tomllib
from pathlib import Path
from urllib.parse import urlparse
from zipfile import ZipFile

import pytest
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from PIL import Image

ROOT = Path(__file__).parents[1]
FOLDERS = ("app", "core", "resources", "seeds")


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    source = tmp_path_factory.mktemp("source")
    for name in (*FOLDERS, "tests", "benchmarks"):
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    build = "from setuptools.build_meta import build_wheel; build_wheel('dist')"
    subprocess.run([sys.executable, "-c", build], cwd=source, check=True, capture_output=True)
    (path,) = source.glob("dist/*.whl")
    return path


def test_the_wheel_holds_every_file_under_ovule_and_no_other(wheel):
    expected = {
        f"ovule/{path.relative_to(ROOT).as_posix()}"
        for folder in FOLDERS
        for path in (ROOT / folder).rglob("*")
        if path.is_file() and "__pycache__" not in path.parts and not path.name.startswith(".")
    }
    with ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == expected


@pytest.mark.skipif(sys.platform != "linux", reason="names the cache folder as Linux does")
def test_an_install_that_cannot_be_written_to_breeds_and_caches_for_the_user(wheel, tmp_path):
    site = tmp_path / "site"
    shutil.unpack_archive(wheel, site, "zip")
    for package in list(site.rglob("__init__.py")):
        package.with_name("__pycache__").touch()  # Unlike a permission, this stops root too.
    environment = {
        "HOME": str(tmp_path / "home"),
        "PYTHONPATH": os.pathsep.join([str(site), sysconfig.get_path("platlib")]),
    }
    command = "import sys; from ovule.app.cli import main; sys.exit(main())"
    arguments = ["breed", site / "ovule/seeds/body.svg", "-o", "brood", "--count", "3"]
    # Without `site`, Python cannot find the checkout.
    run = [sys.executable, "-S", "-c", command, *arguments]
    subprocess.run(run, cwd=tmp_path, env=environment, check=True)
    assert len(list(tmp_path.glob("brood/child-*.json"))) == 3
    with Image.open(tmp_path / "brood/sheet.png") as sheet:
        assert len(sheet.getcolors(2**24)) > 10
    assert list(tmp_path.glob("home/.cache/numba/**/painting.paint*.nbc"))


def test_the_lock_matches_the_project_and_names_only_pypi():
    project, lock = (
        tomllib.loads((ROOT / name).read_text()) for name in ("pyproject.toml", "uv.lock")
    )
    (locked,) = [each["metadata"] for each in lock["package"] if each["name"] == "ovule"]
    extras = project["project"]["optional-dependencies"].values()
    for asked, recorded in (
        (sum(extras, project["project"]["dependencies"]), locked["requires-dist"]),
        (project["dependency-groups"]["dev"], locked["requires-dev"]["dev"]),
    ):
        assert {(each.name, each.specifier) for each in map(Requirement, asked)} == {
            (each["name"], SpecifierSet(each["specifier"])) for each in recorded
        }
    addresses = [word for word in (ROOT / "uv.lock").read_text().split('"') if "://" in word]
    assert {urlparse(each).netloc for each in addresses} == {"pypi.org", "files.pythonhosted.org"}

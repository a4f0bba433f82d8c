import subprocess
import sys
import zipfile
from importlib.resources import files

import pytest

from ovule.core import OvuleError, load

HEAD = '{"format":"ovule-genome","version":1,"colour":"grey","outputs":["a"],'


@pytest.mark.parametrize("kind", ["nodes", "links", "parts"])
def test_genes_are_counted_before_they_are_read(tmp_path, kind):
    path = tmp_path / "huge.json"
    path.write_text(f'{HEAD}"{kind}":[{"{}," * 230_000}{{}}]}}')
    with pytest.raises(OvuleError, match=rf"huge\.json.*limit of [\d,]+ {kind}"):
        load(path)


@pytest.mark.parametrize(
    ("start", "cause"),
    [
        ('"format":"ovule-genome","version":"0.2.0"', 'whole number, but is "0.2.0"'),
        ('"format":"ovule-genome","version":[1,\n2]', "whole number, but is [1, 2]"),
        ('"format":"ovule-genome","version":null', "whole number, but is null"),
        ('"name":"a package","version":"1.0.0"', "not one of Ovule's files"),
    ],
)
def test_a_version_that_is_no_number_is_not_called_damage(tmp_path, start, cause):
    (path := tmp_path / "odd.json").write_text(f"{{{start}}}")
    with pytest.raises(OvuleError) as refusal:
        load(path)
    assert cause in str(refusal.value)


def test_xml_that_is_mostly_not_genes_is_refused(tmp_path):
    path = tmp_path / "other.xml"
    path.write_text("<a>" + "<b/>" * 210_000 + "</a>")
    with pytest.raises(OvuleError, match=r"other\.xml.*tags that are not genes"):
        load(path)


def test_a_zip_of_many_files_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "many.zip", "w") as archive:
        for number in range(1001):
            archive.writestr(f"{number}.xml", "")
    with pytest.raises(OvuleError, match=r"many\.zip.*over 1,000 files"):
        load(tmp_path / "many.zip")


def test_opening_a_drawing_does_not_wait_for_numba():
    code = "import sys, ovule.core; ovule.core.load(sys.argv[1]); sys.exit('numba' in sys.modules)"
    seed = files("ovule.seeds") / "owl.svg"
    assert subprocess.run([sys.executable, "-c", code, seed], check=False).returncode == 0

"""Champions, truth tables and exported runs."""

import csv
import json
import re
import sys
from pathlib import Path

import pytest
from msgspec.structs import replace

from ovule.core import OvuleError, load
from ovule.core.files.champions import (
    Champion,
    export_run,
    export_study,
    is_champion,
    open_champion,
    save_champion,
)
from ovule.core.files.tables import load_task
from ovule.core.formats.codec import to_json
from ovule.core.substrate import TASKS, Settings, assess, evolve, study

TASK, SETTINGS = TASKS["sequence"], Settings(sheet=(1, 2))
CLEAN = "x,y,f\n0,0,0\n0,1,0.5\n1,0,1\n1,1,0\n"


@pytest.fixture(scope="module")
def reports():
    return list(evolve(TASK, SETTINGS, 1))


@pytest.fixture
def saved(reports, tmp_path):
    path = tmp_path / "champion.json"
    save_champion(Champion(reports[-1].champion, TASK, SETTINGS, 1), path)
    return path


def test_a_champion_reopens_with_its_ancestors(reports, saved):
    def history(individual):
        return [(it.genome, it.sheets, it.mappings, it.growth) for it in individual.lineage()]

    opened = open_champion(saved)
    assert (opened.task, opened.settings, opened.seed) == (TASK, SETTINGS, 1)
    assert history(opened.individual) == history(reports[-1].champion)
    assert assess(opened.individual, TASK)[0] == reports[-1].outputs


def test_a_long_lineage_needs_no_recursion(reports, saved):
    individual = reports[0].champion
    for born in range(5000):
        individual = replace(individual, born=born, parent=individual)
    save_champion(Champion(individual, TASK, SETTINGS), saved)
    assert len(open_champion(saved).individual.lineage()) == 5001


def test_a_champion_is_told_from_a_picture(saved, tmp_path):
    assert is_champion(saved)
    assert not is_champion(tmp_path / "missing.json")
    with pytest.raises(OvuleError, match=r"champion\.json: it is a substrate champion"):
        load(saved)


@pytest.mark.parametrize(
    ("where", "value", "cause"),
    [
        (["version"], 4, "newer Ovule"),
        (["lineage"], [], "lineage is empty"),
        (["settings", "population"], 0, "population"),
        (["task", "steps"], 1, "do not fit its task"),
        (["lineage", -1, "sheets"], [], "input and an output"),
        (["lineage", -1, "sheets", 1, "shape"], [9, -9], "one shape"),
        (["lineage", -1, "sheets", 1, "layer"], 0, "in order"),
        (["lineage", -1, "sheets", 1, "leak"], 7, "leak"),
        (["lineage", -1, "sheets", 1, "bias"], "lost", "one output for each"),
        (["lineage", -1, "mappings", 0, "target"], "input", "no forward mapping"),
        (["lineage", -1, "mappings", 0, "gain"], 1e300, "gain"),
        (["lineage", -1, "genome", "links", 0, "source"], "lost", "no node or input"),
    ],
)
def test_a_damaged_champion_is_refused(saved, where, value, cause):
    part = whole = json.loads(saved.read_text())
    for key in where[:-1]:
        part = part[key]
    part[where[-1]] = value
    saved.write_text(json.dumps(whole))
    with pytest.raises(OvuleError, match=rf"champion\.json: .*{cause}"):
        open_champion(saved)


def test_runs_and_studies_export_as_csv(reports, tmp_path):
    path = tmp_path / "out.csv"
    export_run(reports, path)
    rows = list(csv.DictReader(path.read_text().splitlines()))
    assert [float(row["sse"]) for row in rows] == [report.sse for report in reports]
    export_study(study(TASK, SETTINGS, 1, 1), path)
    (row,) = csv.DictReader(path.read_text().splitlines())
    assert (row["seed"], row["generations"]) == ("1", str(len(reports)))


def table(tmp_path, text):
    path = tmp_path / "table.csv"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return load_task(path)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace(",", ";").replace(".", ","),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "  "),
        CLEAN.replace(",", " , "),
        CLEAN.replace(",", " | "),
        CLEAN.replace("\n", ",,\n,,,,\n"),
        "My table,,\n\n" + CLEAN,
        "inputs,,output\n" + CLEAN,
        CLEAN.replace("f\n", "f\nbit,bit,share\n"),
        'x,y,f\nT,T,F\nTRUE,FALSE,yes\n"0","1","0,5"\n0.0,0.0,0.0\n0,0,0',
        "```csv\nx,y,f\n0,0,0\n0,1,0.5\n1,0,1\n1,1,0\n```",
        "x;y;f\n0;0;0\n0;1;0,5\n1;0;1\n1;1;0\n;;\nFrom table 1;;\nNo rows are missing;;",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, text):
    task = table(tmp_path, text)
    assert (task.name, task.columns, task.target_name) == ("table", ("x", "y"), "f")
    assert (task.rows, task.targets) == (TASKS["xor"].rows, (0, 0.5, 1, 0))


@pytest.mark.parametrize(
    ("header", "true", "false", "encoding"),
    [
        ("pluie;fenêtre;mouillé", "VRAI", "FAUX", "cp1252"),
        ("a;b;out", "WAHR", "FALSCH", "ascii"),
        ("señal;año;salida", "VERDADERO", "FALSO", "cp1252"),
        ("a;b;out", "TOSI", "EPÄTOSI", "cp1252"),
        ("a;b;out", "PRAWDA", "FAŁSZ", "cp1250"),
        ("a;b;out", "ИСТИНА", "ЛОЖЬ", "cp1251"),
        ("a;b;out", "Doğru", "YANLIŞ", "utf-16"),
        ("T;F;out", "1", "0", "ascii"),
        ("T;F;out", "T", "F", "ascii"),
        ("on;off;lamp", "1", "0", "ascii"),
        ("on;off;lamp", "TRUE", "FALSE", "ascii"),
        ("on;off;yes", "1", "0", "ascii"),
        ("0;1;out", "1", "0", "ascii"),
    ],
)
def test_words_and_headers_of_any_language(tmp_path, header, true, false, encoding):
    rows = "0;0;0\r\n0;1;1\r\n1;0;1\r\n1;1;0\r\n".replace("1", true).replace("0", false)
    task = table(tmp_path, f"{header}\r\n{rows}".encode(encoding))
    assert ";".join([*task.columns, task.target_name]) == header
    assert (task.rows, task.targets) == (TASKS["xor"].rows, (0, 1, 1, 0))


def test_truth_words_head_a_table_with_missing_rows_only_if_they_are_no_row(tmp_path):
    assert table(tmp_path, "T,F,out\n0,0,0\n0,1,1").columns == ("T", "F")
    assert len(table(tmp_path, "true,true,false\n0,0,0\n0,1,1").rows) == 3
    assert len(table(tmp_path, "yes,no\nno,yes").rows) == 2


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-8-sig", "utf-32"])
def test_json_opens_however_an_editor_saved_it(saved, tmp_path, encoding):
    clean = saved.read_bytes()
    saved.write_text(clean.decode(), encoding)
    assert is_champion(saved)
    save_champion(open_champion(saved), saved)
    assert saved.read_bytes() == clean
    genome = load(Path(__file__).parents[1] / "fixtures" / "library-1" / "pinned.json")
    genome = replace(genome, nodes=tuple(replace(node, label="tête") for node in genome.nodes))
    (tmp_path / "genome.JSON").write_text(to_json(genome).decode(), encoding)
    assert load(tmp_path / "genome.JSON") == genome


def test_the_encoding_of_json_is_never_guessed(saved, monkeypatch):
    monkeypatch.setitem(sys.modules, "chardet", None)  # It takes longer to load than any genome.
    assert is_champion(saved)
    saved.write_bytes(saved.read_bytes().replace(b"{", '{"note": "tête",'.encode("cp1252"), 1))
    with pytest.raises(OvuleError, match="save it as UTF-8"):
        open_champion(saved)


def test_a_table_needs_no_header(tmp_path):
    task = table(tmp_path, "0,1\n1,0")
    assert (task.columns, task.targets) == (("a",), (1, 0))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,b,c\n", "no rows"),
        ("0\n1\n", "no rows"),
        ("a,b,c\n0,1,2\n", "line 2 has '2' in the column 'c'"),
        ("a,b,c\nO,O,0\n0,1,1\n", "line 2 has 'O' in the column 'a'"),
        ("a,b,c\n0,0,0\n0,1,1\n1 0 1\n", "line 4 has '1 0 1'"),
        ("a,b,c\n0,0,0\n0,1\n", "line 3 has nothing in the column 'c'"),
        ("a,b,c,note\n0,0,0,easy\n", "'easy' in the column 'note'"),
        ("0,1,nan\n", "'nan'"),
        ("0,1,1\n0,1,0\n", "lines 1 and 2 have the same inputs"),
        pytest.param(b"PK\3\4\24\0\6\0\10\0\0\0!\0b\356\235h^\1\0\0", "not text", id="xlsx"),
        ("T,F,ture\nF,F,F\nF,T,T\nT,T,F\n", "line 1 has 'ture'"),
        ("0,1,x\n0,0,0\n1,0,1\n1,1,0\n", "line 1 has 'x'"),
        ("0," * 30, "26 input columns"),
    ],
)
def test_a_doubtful_table_is_refused_with_its_cause(tmp_path, text, cause):
    with pytest.raises(OvuleError, match=rf"table\.csv: .*{cause}"):
        table(tmp_path, text)


def test_the_manuals_truth_table_opens(tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "tasks.md").read_text("utf-8")
    assert table(tmp_path, re.search(r"```csv\n(.*?)```", manual, re.DOTALL)[1]).inputs == 2

"""Data sets in files, as pandas, R, spreadsheets and people write them."""

import csv
import io
import re
import zipfile
from pathlib import Path

import numpy as np
import pytest
from sklearn import datasets

from ovule.app.window.routing import read_any
from ovule.core import limits
from ovule.core.errors import OvuleError
from ovule.core.files.problems import find_problem
from ovule.core.files.tables import columns_of, load_task
from ovule.core.files.tables.cells import number
from ovule.core.substrate import TASKS, DataSet, Settings, Task, evolve

WINE = datasets.load_wine()
X, Y, NAMES = WINE.data, WINE.target, WINE.feature_names
GRAPES = np.array(["Barbera", "Barolo", "Grignolino"])[Y]
ROWS = np.arange(len(Y))
SHUFFLED = np.random.default_rng(0).permutation(ROWS)
MEASURED = dict(zip(NAMES, X.T, strict=True))
ONE_HOT = {f"grape_{name}": (name == GRAPES) * 1 for name in np.unique(GRAPES)}


def text_of(columns, order=None, **dialect):
    rows = list(zip(*[np.asarray(cells).tolist() for cells in columns.values()], strict=True))
    file = io.StringIO()
    csv.writer(file, **dialect).writerows(
        [columns, *(rows if order is None else [rows[at] for at in order])]
    )
    return file.getvalue()


def formatted(spelling):
    columns = {name: [spelling(it) for it in values] for name, values in MEASURED.items()}
    return columns | {"grape": GRAPES}


def german(value):
    return f"{value:,.6f}".rstrip("0").rstrip(".").translate(str.maketrans(",.", ".,"))


CLEAN = text_of(MEASURED | {"grape": GRAPES})
HEADER, BODY = CLEAN.split("\r\n", 1)


@pytest.fixture
def read(tmp_path):
    def read(content, *targets):
        content = text_of(content) if isinstance(content, dict) else content
        path = tmp_path / "data.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_task(path, targets)

    return read


def inputs(data):
    return [column.name for column in data.encoding.inputs]


def assert_is_wine(data, order=ROWS):
    assert inputs(data) == NAMES
    assert data.x == pytest.approx(X[order])
    assert data.y[:, 0].tolist() == Y[order].tolist()
    assert data.encoding.widths == (3,)


FORMS = {
    "clean": CLEAN,
    "pandas": text_of({"": ROWS} | MEASURED | {"target": Y}),
    "pandas twice": text_of({"": ROWS, "Unnamed: 0": ROWS} | MEASURED | {"target": Y * 1.0}),
    "write.csv": text_of(
        {"": (ROWS + 1).astype(str)} | MEASURED | {"grape": GRAPES}, quoting=csv.QUOTE_NONNUMERIC
    ),
    "write.table": text_of(
        {"": [f"w{at}" for at in ROWS]} | MEASURED | {"grape": GRAPES}, delimiter=" "
    ).lstrip(),
    "German Excel": text_of(formatted(german), delimiter=";").encode("cp1252"),
    "quoted commas": text_of(formatted(german)),
    "French spaces": text_of(
        formatted(lambda it: german(it).replace(".", "\u202f")), delimiter=";"
    ),
    "thousands": text_of(formatted(lambda it: f"{it:,.6f}")),
    "dollars": text_of(formatted(lambda it: f"${it:,.6f}")),
    "units": text_of(formatted(lambda it: f"{it} mg/L")),
    "percent": text_of(formatted(lambda it: f"{german(it)} %"), delimiter="\t").encode("utf-16"),
    "aligned": CLEAN.replace(",", "   "),
    "padded": CLEAN.replace(",", " , "),
    "title and units": f"Wines, 1991\n\n{HEADER}\n{'mg,' * 13}\n{BODY}",
    "totals and source": f"{CLEAN}{'99,' * 13}Total\n\nSource: Forina and others\n",
    "two files joined": CLEAN.replace("\r\n12.37,0.94", f"\r\n{HEADER}\r\n12.37,0.94"),
    "empty margins": "," + CLEAN.replace("\r\n", ",,\r\n,"),
    "sloppy classes": CLEAN.replace("Barolo", " barolo ", 5).replace("Barbera", "Barbera.", 1),
    "dates": text_of({"day": np.datetime64("2020-01-01") + ROWS // 60} | MEASURED | {"y": Y}),
    "names": text_of(MEASURED | {"y": Y, "bottle": [f"B-{at}" for at in ROWS]}),
    "remarks": text_of(MEASURED | {"y": Y, "Notes": np.array(["ok", "dry, red\nold"])[ROWS % 2]}),
    "rare remarks": text_of(MEASURED | {"y": Y, "z": np.array(["a", "b", *[""] * 7])[ROWS % 9]}),
    "id last": text_of(MEASURED | {"y": Y, "SampleID": ROWS * 7}),
    "sorted id": text_of({"lot": 5000 + ROWS**2} | MEASURED | {"y": Y}),
    "class twice": text_of({"code": Y} | MEASURED | {"grape": GRAPES}),
    "class also one-hot": text_of(MEASURED | ONE_HOT | {"grape": GRAPES}),
}


@pytest.mark.parametrize("form", FORMS)
def test_wine_reads_the_same_however_it_was_saved(read, form):
    assert_is_wine(read(FORMS[form]))


def test_an_id_that_follows_the_classes_is_left_out_of_a_shuffled_file(read):
    data = read(text_of({"lot": 1000 * Y + ROWS} | MEASURED | {"grape": GRAPES}, SHUFFLED))
    assert_is_wine(data, SHUFFLED)
    assert data.notes == ("Left out 'lot': it holds ids.",)


def test_an_id_is_left_out_after_some_rows_were_deleted(read):
    table = {"lot": 1001 + ROWS, "a": X[:, 0], "b": X[:, 1]}
    assert inputs(read(text_of(table, ROWS[ROWS % 4 > 0]))) == ["a"]


def test_quantities_that_count_up_are_inputs(read):
    assert inputs(read({"n": ROWS, "root": ROWS**0.5})) == ["n"]
    assert inputs(read({"year": 1800 + ROWS, "a": X[:, 0], "b": X[:, 1]})) == ["year", "a"]


@pytest.mark.parametrize("header", ["", ",".join(map(str, range(14))) + "\n"])
def test_columns_need_no_names(read, header):
    for classes in Y, GRAPES:
        data = read(header + text_of(MEASURED | {"y": classes}).split("\n", 1)[1])
        assert data.x == pytest.approx(X)
    assert read(BODY, "1").y[:, 0] == pytest.approx(X[:, 0])


def test_text_and_truth_words_are_inputs(read):
    colours = np.array(["red", "None", "white", "?"])[ROWS % 4]
    oaked = np.array(["WAHR", "FALSCH", "wahr"])[ROWS % 3]
    doors = np.array(["2", "4", "5+", "2", "4"])[ROWS % 5]
    data = read({"colour": colours, "oaked": oaked, "doors": doors, "grape": GRAPES})
    assert [it.categories for it in data.encoding.inputs] == [
        ("None", "red", "white"),
        (),
        ("2", "4", "5+"),
    ]
    expected = [[1, 1, 0], [0, 0, 1], [2, 1, 2], [np.nan, 1, 0]]
    assert np.array_equal(data.x[:4], expected, equal_nan=True)


@pytest.mark.parametrize("gap", ["", " ", "NA", "n/a", "NaN", "?", "-", "#DIV/0!", "None", "inf"])
def test_gaps_are_never_numbers_or_classes(read, gap):
    def with_gap(values, row):
        return [gap if at == row else it for at, it in enumerate(values.tolist())]

    data = read({"a": with_gap(X[:, 0], 0), "b": X[:, 1], "y": with_gap(Y, 177)})
    assert np.argwhere(np.isnan(data.x)).tolist() == [[0, 0]]
    assert (len(data.x), data.encoding.widths) == (177, (3,))


@pytest.mark.parametrize(
    ("cell", "value", "unit"),
    [
        ("1,234.5", 1234.5, ""),
        ("1.234,5 €", 1234.5, "€"),
        ("1'234'567", 1234567, ""),
        ("12,34,567", 1234567, ""),
        ("1.234.567", 1234567, ""),
        ("0,125", 0.125, ""),
        ("($1,200)", -1200, "$"),
        ("−3.5 °C", -3.5, "°C"),
        ("12.5-", -12.5, ""),
        ("1,5E-03", 0.0015, ""),
        (".5m²", 0.5, "m2"),
        ("１４．２", 14.2, ""),  # noqa: RUF001
    ],
)
def test_numbers_as_people_write_them(cell, value, unit):
    assert number(cell)[:2] == (value, unit)


@pytest.mark.parametrize("cell", ["1.2.2020", "1,2,3", "10-20", "3/4", "<5", "(5", "B12", "12:30"])
def test_what_only_resembles_a_number_is_none(cell):
    assert number(cell) is None


def test_any_cell_is_a_number_or_not():
    rng = np.random.default_rng(0)
    cells = [
        "".join(rng.choice([*"0011223.., '-e%("], size)) for size in rng.integers(1, 9, 20_000)
    ]
    found = {cell: number(cell) for cell in cells}
    plain = [cell for cell in found if re.fullmatch(r"-?\d+(\.\d+)?(e-?\d+)?", cell)]
    assert len(plain) > 100
    assert [found[cell].value for cell in plain] == list(map(float, plain))


@pytest.mark.parametrize(
    ("name", "values", "classes"),
    [
        ("target", Y + 1, 3),
        ("y", ROWS % 10, 10),
        ("letter", ROWS % 26, 26),
        ("Type", np.minimum(ROWS % 40, 5), 6),
        ("sign", ROWS % 2 * 2 - 1, 2),
        ("visits", np.random.default_rng(0).poisson(2, len(Y)), 0),
        ("number of rooms", ROWS % 4 + 1, 0),
        ("years", ROWS % 30 + 18, 0),
        ("target", datasets.load_diabetes().target[: len(Y)].astype(int), 0),
    ],
)
def test_whole_numbers_are_classes_only_if_they_look_like_codes(read, name, values, classes):
    table = MEASURED | {name: values}
    assert len(read(table).encoding.targets[0].categories) == classes
    assert read(table, f"{name}:value").y[:, 0].tolist() == values.tolist()
    assert read(table, f"{name}:class").encoding.widths == (len({*values}),)


def test_targets_are_chosen_by_name(read, tmp_path):
    data = read(FORMS["names"], "Y", "ash")
    assert [it.name for it in data.encoding.targets] == ["y", "ash"]
    assert data.y == pytest.approx(np.c_[Y, MEASURED["ash"]])
    assert inputs(data) == [name for name in NAMES if name != "ash"]
    assert columns_of(tmp_path / "data.csv") == (*NAMES, "y")


def test_a_column_that_was_left_out_can_be_kept(tmp_path):
    path, fahrenheit = tmp_path / "data.csv", (X[:, 0] * 1.8 + 32).round(2)
    names = [f"bottle {at}" for at in ROWS]
    path.write_text(
        text_of({"id": ROWS, "name": names, "a": X[:, 1], "F": fahrenheit, "C": X[:, 0]})
    )
    assert load_task(path).left_out == ["id", "F"]
    data = load_task(path, keep="f")
    assert (inputs(data), data.left_out) == (["a", "F"], ["id"])
    assert data.x[:, 1] == pytest.approx(fahrenheit)
    assert "Kept 'F', though it gives 'C' away." in data.notes
    assert inputs(load_task(path, ["a"], ["1", "C"])) == ["id", "F", "C"]
    for column, cause in ("C", "is predicted"), ("name", "holds names"), ("id:class", "no column"):
        with pytest.raises(OvuleError, match=cause):
            load_task(path, keep=[column])
    with pytest.raises(OvuleError, match="only a file"):
        find_problem("xor", keep=["a"])


@pytest.mark.parametrize("heading", ["Ce\u0301page (kind)", "CÉPAGE \uff08kind\uff09"])
def test_a_column_is_found_by_a_name_that_looks_the_same(read, heading):
    data = read({heading: GRAPES} | MEASURED, "cépage  (kind)")
    assert data.encoding.targets[0].name == heading


def test_a_value_in_other_units_is_no_input(read):
    data = read({"a": X[:, 1], "F": (X[:, 0] * 1.8 + 32).round(2), "C": X[:, 0]})
    assert (inputs(data), data.notes) == (["a"], ("Left out 'F': it gives 'C' away.",))


@pytest.mark.parametrize("scale", [1, X.max(axis=0)], ids=["raw", "from 0 to 1"])
@pytest.mark.parametrize("kind", [int, bool])
def test_a_one_hot_class_is_never_learnt_from_itself(read, scale, kind):
    table = dict(zip(NAMES, (X / scale).T, strict=True))
    table |= {name: bits.astype(kind) for name, bits in ONE_HOT.items()}
    with pytest.raises(OvuleError, match=" ".join(f"--target {name}" for name in ONE_HOT)):
        read(table)
    data = read(table, *reversed(ONE_HOT))
    (target,) = data.encoding.targets
    assert (target.name, target.categories) == ("grape", ("Barbera", "Barolo", "Grignolino"))
    assert data.y[:, 0].tolist() == Y.tolist()
    assert inputs(data) == inputs(read(table, "grape_Barolo")) == NAMES
    del table["grape_Barbera"]
    assert inputs(read(table, "grape_Barolo")) == NAMES


def test_a_truth_table_stays_one_unless_it_has_a_target_or_is_too_large(read):
    table = {f"bit {at}": ROWS >> at & 1 for at in range(8)} | {"not": 1 - (ROWS >> 7)}
    assert isinstance(read(table), Task)
    assert isinstance(read(table, "bit 0"), DataSet)
    assert isinstance(read({"a": np.arange(5000) / 5000, "b": np.arange(5000) % 2}), DataSet)


@pytest.mark.parametrize(
    ("content", "targets", "cause"),
    [
        (CLEAN.replace("13.2,", "13.2x,", 1), (), "line 3 has '13.2x' in the column 'alcohol'"),
        (CLEAN.replace("13.2,", "about 13,", 1), (), "line 3 has 'about 13'"),
        (FORMS["units"].replace("13.2 mg", "13.2 g", 1), (), "line 3 .* use one unit"),
        (CLEAN.replace("13.2,", "13,2,", 1), (), "line 3 has 15 cells"),
        (CLEAN.replace("1050.0,", '1050.0,"', 1), (), "line 3 opens a quote"),
        ("a;y\n" + "950;1\n1.250;2\n" * 6, (), "line 3 has '1.250' .* two ways"),
        (CLEAN, ("colour",), "no column 'colour'; its columns are alcohol, malic_acid"),
        (CLEAN, ("grape:value",), "holds text"),
        (FORMS["dates"], ("day",), "holds dates"),
        (text_of(MEASURED | {"grape": GRAPES}, range(50)), (), "'grape' is the same in every row"),
        (text_of({"id": ROWS, "grape": GRAPES}), (), "as 'id' holds ids; pass --keep id to"),
        ("a,b\n" + "x,1\nx,2\n" * 9, ("a", "b"), "no column left to learn from$"),
        (HEADER, ("grape",), "no rows"),
        (("2," * 3000 + "3\n") * 12, (), "1,024 columns"),
        ("2,3\n" * (limits.DATA_ROWS + 1), (), "2,000,000 rows"),
    ],
    ids=lambda it: str(it)[-20:],
)
def test_a_doubtful_file_is_refused_with_its_cause(read, content, targets, cause):
    with pytest.raises(OvuleError, match=rf"data\.csv: .*{cause}"):
        read(content, *targets)


def test_a_damaged_table_opens_or_is_refused(read):
    rng, refused = np.random.default_rng(0), 0
    for _ in range(300):
        text = [*rng.choice([CLEAN, FORMS["remarks"], FORMS["percent"].decode("utf-16")])]
        del text[int(2 ** rng.uniform(1, 11)) :]
        for at in rng.integers(len(text), size=rng.integers(4)):
            text[at] = rng.choice([*',;"\n #-', "", "inf", "1e999", "\n\n,"])
        try:
            assert read("".join(text)).examples.inputs.size
        except OvuleError:
            refused += 1
    assert 0 < refused < 300


def test_a_file_past_the_limit_is_not_read(read, monkeypatch):
    monkeypatch.setattr(limits, "DATA_BYTES", 2**20)
    with pytest.raises(OvuleError, match="limit of 1 MB"):
        read(CLEAN * 100)


def test_arrays_open_whole_or_already_split(tmp_path):
    digits, path = datasets.load_digits(), tmp_path / "digits.npz"
    np.savez_compressed(path, X=np.asfortranarray(digits.images), y=digits.target)
    data = read_any(path)
    assert (data.name, data.encoding.image, data.encoding.widths) == ("digits", (8, 8), (10,))
    assert np.array_equal(data.x, digits.images)
    assert columns_of(path) == ()
    np.savez(path, x_train=X[::2], y_train=GRAPES[::2], x_test=X[1::2], y_test=GRAPES[1::2])
    data = load_task(path)
    assert data.x[data.held_back] == pytest.approx(X[1::2])


def test_doubtful_arrays_are_refused_with_their_cause(tmp_path):
    path = tmp_path / "data.npz"

    def refused(cause, *targets):
        with pytest.raises(OvuleError, match=rf"data\.npz: .*{cause}"):
            load_task(path, targets)

    np.savez(path, X, Y)
    refused("holds arr_0, arr_1, not x and y")
    np.savez(path, x=X, y=GRAPES.astype(object))
    refused("y holds Python objects")
    np.savez(path, x=np.zeros((len(Y), 8, 8, 3)), y=Y)
    refused("average images over their colour channels")
    np.savez(path, x=X, y=Y)
    refused("no columns to choose from", "y")
    path.write_bytes(path.read_bytes()[:5000])
    refused("damaged")
    with zipfile.ZipFile(path, "w") as archive:
        for name in "xy":
            with archive.open(f"{name}.npy", "w") as file:
                header = {"descr": "<f8", "fortran_order": False, "shape": (10**12, 100)}
                np.lib.format.write_array_header_1_0(file, header)
    refused("past the limit")


def test_a_problem_is_found_by_its_name_or_its_file(tmp_path):
    assert find_problem("XOR") is TASKS["xor"]
    assert find_problem("moons").name == "moons"
    assert find_problem("gym:CartPole-v1").encoding.widths == (2,)
    (tmp_path / "wine.tsv").write_text(CLEAN.replace(",", "\t"))
    assert_is_wine(find_problem(str(tmp_path / "wine.tsv"), ["grape"]))
    with pytest.raises(OvuleError, match=r"no such task; choose xor, .*spirals"):
        find_problem("spiral")
    with pytest.raises(OvuleError, match="only a file"):
        find_problem("moons", ["x"])


def test_wine_is_learnt_from_a_spreadsheet(read):
    settings = Settings(learners=2, learning_steps=300, generations=2)
    *_, last = evolve(read(FORMS["German Excel"]), settings, 0)
    assert last.verdict.held_back > 0.85


def test_the_manuals_table_reads_as_it_says(read):
    manual = (Path(__file__).parents[2] / "docs" / "tasks.md").read_text("utf-8")
    data = read(re.findall(r"```csv\n(.*?)```", manual, re.DOTALL)[-1])
    assert inputs(data) == ["weight", "origin", "organic"]
    assert data.x[3].tolist() == [1020, 1, 1]


@pytest.mark.parametrize("row", [["", "", ""], [0, 0, 0], [0, 0, ""], [1, 1, 0]], ids=str)
def test_a_faulty_row_does_not_hide_a_one_hot_class(read, row):
    names = "red", "white", "rose"
    table = MEASURED | {it: [row[at], *(Y[1:] == at) * 1] for at, it in enumerate(names)}
    with pytest.raises(OvuleError, match="--target red --target white --target rose"):
        read(table)
    assert inputs(read(table, "rose")) == NAMES
    data = read(table, *names)
    assert data.notes == ("Left out 1 row with no target.",)
    assert [data.encoding.targets[0].categories[int(it)] for it in data.y[:, 0]] == [
        names[it] for it in Y[1:]
    ]


def test_a_class_without_rows_does_not_hide_a_one_hot_class(read):
    table = MEASURED | {name: (at == Y) * 1 for name, at in zip("abcd", (0, 9, 1, 2), strict=True)}
    with pytest.raises(OvuleError, match="last 4 columns"):
        read(table)


def test_a_one_hot_class_is_one_target_among_others(read):
    data = read(MEASURED | ONE_HOT, "alcohol", *ONE_HOT)
    assert [(it.name, it.width) for it in data.encoding.targets] == [("alcohol", 1), ("grape", 3)]


def test_a_rare_flag_beside_a_common_one_is_no_one_hot_class(read):
    table = MEASURED | {"online": (ROWS % 40 > 0) * 1, "fraud": (ROWS % 31 == 1) * 1}
    assert inputs(read(table)) == [*NAMES, "online"]
    assert len(read(table, "fraud", "online").encoding.targets) == 2


def test_a_class_called_average_is_no_total(read):
    grades = np.where(ROWS < 174, np.where(ROWS < 90, "good", "bad"), "average")
    assert np.bincount(read(MEASURED | {"grade": grades}).y[:, 0].astype(int))[0] == 4


def test_differences_past_the_seventh_digit_are_not_lost_silently(read):
    table = {"seconds": 1.7e9 + X[:, 0] * 100, "y": X[:, 1]}
    assert read(table).notes[0].startswith("'seconds' varies too little")
    with pytest.raises(OvuleError, match="'seconds' varies too little"):
        read(table, "seconds")

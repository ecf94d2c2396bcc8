import re

import numpy as np
import pandas as pd
import pytest

from teachal_lib.applied.tables import grid, read_table

N = 60
_rng = np.random.default_rng(0)
FRAME = pd.DataFrame(
    {
        "age": _rng.integers(18, 80, N),
        "income": _rng.normal(2000, 2500, N).round(2),
        "joined": pd.Timestamp("2023-01-01") + pd.to_timedelta(_rng.integers(0, 9, N), "D"),
        "city": _rng.choice(["Zürich", "New York", "Oslo"], N),
        "outcome": _rng.choice(["left", "stayed"], N),
    }
)


def csv(frame=FRAME, **options):
    return frame.to_csv(index=False, lineterminator="\n", **options)


def spelt(column, how, **options):
    return csv(FRAME.assign(**{column: FRAME[column].map(how)}), **options)


def edited(column, row, value):
    frame = FRAME.astype({column: object})
    frame.loc[row - 2, column] = value
    return csv(frame)


@pytest.fixture
def read(tmp_path):
    def read(content, label="outcome", **options):
        path = tmp_path / "table.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, label, **options)

    return read


def assert_clean(table):
    found = sorted(zip(*(table.features[c] for c in table.columns_used), table.y, strict=True))
    signs = np.where(FRAME.outcome == "stayed", 1, -1)
    assert found == sorted(zip(FRAME.age, FRAME.income, FRAME.city.str.lower(), signs, strict=True))


SAME = {
    "clean": csv(),
    "tabs": csv(sep="\t"),
    "bars": csv(sep="|"),
    "decimal commas": csv(sep=";", decimal=","),
    "quoted decimal commas": csv(decimal=","),
    "single quotes": csv(quotechar="'", quoting=1),
    "escaped quotes": csv(
        FRAME.assign(note='a 5", 6" nail').iloc[:, [5, 0, 1, 2, 3, 4]],
        doublequote=False,
        escapechar="\\",
        quoting=1,
    ),
    "spaces": csv(sep=" "),
    "separators in cells": csv(FRAME.assign(tags="a;b|c d").iloc[:, [5, 0, 1, 2, 3, 4]]),
    "spaces after commas": csv().replace(",", ", "),
    "windows": csv().replace("\n", "\r\n").encode("utf-8-sig"),
    "old mac": csv().replace("\n", "\r"),
    "cp1252": csv().encode("cp1252"),
    "utf-16": csv(sep="\t").encode("utf-16"),
    "title": "Outcome of customers, 2024\nRows,60\n\n" + csv(),
    "comments": "# by a, b, c, d, e, f, g\n# in EUR\n" + csv(),
    "sep line": "sep=;\n" + csv(sep=";"),
    "empty rows": csv().replace("\n", "\n\n,,,,\n", 3) + "\n\n",
    "trailing separators": csv().replace("\n", ",\n"),
    "units row": csv().replace("\n", "\nyears,EUR,,,\n", 1),
    "total row": csv() + "Total,123456.78,,,\n",
    "header case": csv().replace("outcome", " OUTCOME "),
    "label case": csv().replace("left", " Left ", 5).replace("Oslo", "OSLO ", 2),
    "joined files": csv(FRAME[:30]) + csv(FRAME[30:]),
    "sorted": csv(FRAME.sort_values("outcome")),
    "thousands": spelt("income", "{:,.2f}".format),
    "accounting": spelt("income", lambda v: f"(${-v:,.2f})" if v < 0 else f"${v:,.2f}"),
    "units": spelt("age", "{} years".format),
    "dotted dates": spelt("joined", "{:%d.%m.%Y}".format),
    "named months": spelt("joined", "{:%b %d, %Y}".format),
    "row numbers": FRAME.to_csv(),
    "ids": csv(FRAME.assign(userId=_rng.permutation(N) * 77).iloc[:, [5, 0, 1, 2, 3, 4]]),
}


@pytest.mark.parametrize("label", ["outcome", -1])
@pytest.mark.parametrize("kind", SAME)
def test_other_spellings_give_the_same_table(read, kind, label):
    table, clean = read(SAME[kind], label), read(csv())
    assert_clean(table)
    assert table.features.to_numpy().tolist() == clean.features.to_numpy().tolist()
    assert np.array_equal(table.y, clean.y)


def test_no_header_and_numbers_as_header(read):
    assert_clean(table := read(csv(header=False, sep=";", decimal=","), 5))
    assert table.label == "column 5"
    assert_clean(read(csv(header=list("01234")), "4"))


def test_workbook(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "table.XLSX", engine="openpyxl") as book:
        pd.DataFrame(["Read me"]).to_excel(book, sheet_name="notes")
        FRAME.to_excel(book, sheet_name="data", index=False, startrow=2, startcol=1)
    assert_clean(read_table(path, "outcome"))
    assert_clean(read_table(path, 5, sheet="data"))
    with pytest.raises(ValueError, match=r"--sheet must be one of \['notes', 'data'\]"):
        read_table(path, "outcome", sheet="other")
    path.write_bytes(b"not a workbook")
    with pytest.raises(ValueError, match="cannot open the workbook"):
        read_table(path, "outcome")


@pytest.mark.parametrize("pair", [("+", "-"), ("EU", "NA"), ("0", "1.0"), ("None", "Some")])
def test_any_two_labels(read, pair):
    table = read(spelt("outcome", dict(zip(["left", "stayed"], pair, strict=True)).get))
    assert table.classes == pair
    assert_clean(table)


def test_one_class_against_the_rest(read):
    table = read(csv(), "city", positive="new york", ignore=["Age"])
    assert table.classes == ("the rest", "New York")
    assert (table.y > 0).sum() == (FRAME.city == "New York").sum()
    assert list(table.columns_used) == ["income", "outcome"]


@pytest.mark.parametrize("mark", ["", "?", "N/A", "#DIV/0!", "inf", "about 40"])
def test_a_missing_number_gets_the_median(read, mark):
    table = read(edited("age", 9, mark))
    assert table.features.age[9] == FRAME.age.drop(7).median()
    assert "the median fills 1 gap(s)" in table.columns_used["age"]
    assert any("row 9" in note for note in table.notes) == (mark == "about 40")


def test_notes_say_what_was_dropped(read):
    table = read(edited("outcome", 9, "n/a"))
    assert len(table.y) == N - 1
    assert table.notes[0] == "Dropped 1 row(s) with no label, the first in row 9."
    extra = {"same": 1, "name": [f"a{i}b{i}" for i in range(N)], "copy": FRAME.outcome == "left"}
    table = read(csv(FRAME.assign(**extra)))
    assert table.columns_dropped == {
        "joined": "dates or times",
        "same": "empty or constant",
        "name": "an ID or free text",
    }
    assert [note for note in table.notes if "gives the label away" in note] == [
        "The column 'copy' gives the label away; --ignore leaves it out."
    ]


def test_stray_quotes_are_reported(read):
    lines = csv().splitlines(keepends=True)
    table = read("".join('"' * (i in (10, 20)) + line for i, line in enumerate(lines)))
    assert len(table.y) == N - 10
    assert "10 line break(s)" in table.notes[0]


def test_a_doubtful_decimal_mark_is_not_guessed(read):
    text = csv(FRAME.assign(income=["1.234", "999"] * 30), sep=";")
    with pytest.raises(ValueError, match=r"row 2, column 'income', '1.234'.*--decimal"):
        read(text)
    assert set(read(text, decimal=",").features.income) == {1234, 999}
    assert set(read(text, decimal=".").features.income) == {1.234, 999}
    assert set(read(text.replace("999", "9,5")).features.income) == {1234, 9.5}


def values(table, column):
    return table.features[column].sort_index().tolist()


@pytest.mark.parametrize(
    "form",
    [
        "SEK {}",
        "{} zł",
        "R${}",
        "₩{}",
        "Rs. {}",
        "Rs.{}",
        "USD{}",
        "{} m³",
        "{} km/h",
        "{}°C",
        "{}%",
    ],
)
@pytest.mark.parametrize("column", ["age", "income"])
def test_any_one_unit_before_or_after(read, form, column):
    assert_clean(read(spelt(column, form.format)))


def test_other_spellings_of_numbers(read):
    cells = ["−1e3", "7-", "1,23,456.5", "1'000", ".5", "+3", "$4"]
    table = read(csv(FRAME.assign(age=np.resize(cells, N))))
    assert values(table, "age")[:7] == [-1000, -7, 123456.5, 1000, 0.5, 3, 4]


@pytest.mark.parametrize("units", [("", "k"), (" kg", " g"), (" €", " $")])
def test_mixed_units_are_refused(read, units):
    text = csv(FRAME.assign(age=[f"{3 * i + 1}{units[i % 3 == 2]}" for i in range(N)]))
    with pytest.raises(ValueError, match=r"row 4, column 'age', '7.*another unit"):
        read(text)
    assert "age" in read(text, ignore=["age"]).columns_dropped


@pytest.mark.parametrize(
    "cells",
    [
        ["1", ""],
        ["x", ""],
        ["<=50K", ">50K"],
        ["A11", "A12", "A14"],
        ["0", "1", "2+"],
        ["1", "2", "many"],
    ],
)
def test_ticks_caps_and_codes_are_categories(read, cells):
    table = read(csv(FRAME.assign(age=np.resize(cells, N))))
    assert values(table, "age") == [cell.lower() for cell in np.resize(cells, N)]


@pytest.mark.parametrize(
    ("cell", "number"), [("90+", 90), ("> 90", 90), ("<0.5", 0.5), ("90 or more", 90)]
)
def test_a_bound_among_many_numbers_is_its_number(read, cell, number):
    table = read(edited("age", 9, cell))
    assert table.features.age[9] == number
    assert repr(cell) in table.columns_used["age"]


def test_frequent_gaps_are_a_feature(read):
    gaps = FRAME.age > 60
    table = read(csv(FRAME.assign(income=FRAME.income.mask(gaps))))
    assert values(table, "income (missing)") == gaps.tolist()


def test_only_a_sure_id_is_dropped(read):
    counted = _rng.permutation(N)
    extra = {
        "pay": np.arange(N) ** 2 + 900,
        "n": counted + 500,
        "code": [f"C{7 * i:04}" for i in counted],
    }
    table = read(csv(FRAME.assign(**extra)))
    assert set(table.columns_dropped) == {"joined", "n", "code"}
    assert values(table, "pay") == extra["pay"].tolist()


@pytest.mark.parametrize("seed", range(3))
def test_no_order_unit_or_name_changes_the_order(read, seed):
    rng = np.random.default_rng(seed)
    frame = FRAME.assign(a=rng.random(N), b=rng.random(N), c=rng.integers(3, size=N), row=range(N))
    other = frame.assign(a=1.8 * frame.a + 32, age=12 * frame.age).rename(columns={"a": "z"})
    one = read(csv(frame))
    two = read(csv(other.sample(frac=1, random_state=rng).sample(frac=1, axis=1, random_state=rng)))
    assert np.array_equal(one.y, two.y)
    assert one.features.b.tolist() == two.features.b.tolist()
    assert [c.replace("z", "a") for c in two.features] == list(one.features)


@pytest.mark.parametrize("elsewhere", [0, np.nan, 1e6])
def test_a_number_that_gives_the_label_away(read, elsewhere):
    table = read(csv(FRAME.assign(fee=FRAME.income.where(FRAME.outcome == "left", elsewhere))))
    leaks = [note for note in table.notes if "gives the label away" in note]
    assert leaks
    assert all("'fee" in note for note in leaks)


@pytest.mark.parametrize(
    ("names", "codec", "named"),
    [
        (["Ålder", "Lön", "Född", "Ort", "Återköp"], "cp1252", False),
        (["Größe", "Gebühr €", "Tag", "Straße", "Kündigung"], "cp1252", False),
        (["Возраст", "Доход", "Дата", "Город", "Результат"], "cp1251", False),
        (["年齢", "収入", "入会日", "お住まい", "結果"], "cp932", False),
        (["Wiek", "Dochód", "Dołączył", "Miejscowość", "Rozwiązał"], "cp1250", True),
    ],
)
def test_encodings(read, names, codec, named):
    raw = csv(FRAME.replace("Zürich", names[3]), header=names).encode(codec)
    table = read(raw, names[-1], encoding=codec if named else None)
    assert list(table.columns_used) == [names[0], names[1], names[3]]
    for wrong in ("utf-8", "no-such-codec"):
        with pytest.raises(ValueError, match="--encoding"):
            read(raw, encoding=wrong)


@pytest.mark.parametrize("city", ["Bern", "Zürich"])
def test_only_a_guessed_encoding_is_noted(read, city):
    assert read(csv(FRAME.replace("Zürich", city).drop(columns="joined"))).notes == []


def test_the_sheet_with_the_label_is_read(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "table.xlsx") as book:
        FRAME[["age", "city"]].to_excel(book, sheet_name="people")
        FRAME.to_excel(book, sheet_name="data", index=False)
    assert_clean(read_table(path, "outcome"))
    with pytest.raises(ValueError, match=r"'people' of \['people', 'data'\]; --sheet"):
        read_table(path, "result")


@pytest.mark.parametrize(
    ("content", "label", "message"),
    [
        (csv(), "income", "'income' looks continuous"),
        (csv(header=False), 2, "'column 2' looks continuous"),
        (csv(), "city", "3 classes"),
        (edited("outcome", 9, "lfet"), "outcome", "'lfet' (only row 9)"),
        (csv(FRAME.assign(outcome="left")), "outcome", "only one class"),
        (csv(FRAME.assign(outcome=["a"] * 58 + ["b"] * 2)), "outcome", "at least 5 rows"),
        (csv(), "result", "matches no column. Give a position from 1 to 5, or one of the names"),
        (csv(), 0, "position from 1 to 5"),
        (csv().replace("city", "outcome"), "outcome", "matches 2 columns"),
        (csv().replace("Oslo", "Oslo, Norway", 1), "outcome", "more cells than the header"),
        (FRAME.to_csv(index_label=False), "outcome", "row names included"),
        (csv() * 5 + "1,2,3,4,5,6,7,8\n", "outcome", "line 306"),
        (csv(FRAME[["joined", "outcome"]]), "outcome", "no column is left"),
        (csv(FRAME[:9]), "outcome", "at least 30 rows"),
        ("+1 1:0.5 7:1\n-1 2:1e-3\n" * 30, 1, "LIBSVM"),
        ("", "outcome", "is empty"),
        (bytes(range(256)) * 9, "outcome", "not a text file"),
    ],
    ids=range(17),
)
def test_messages_name_the_cause(read, content, label, message):
    with pytest.raises(ValueError, match=f"table.csv: .*{re.escape(message)}"):
        read(content, label)


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_ROWS", "MAX_COLUMNS", "MAX_CELLS"])
def test_limits_apply_before_parsing(read, monkeypatch, limit):
    monkeypatch.setattr(grid, limit, 4)
    monkeypatch.delattr(pd, "read_csv")
    with pytest.raises(ValueError, match="limit"):
        read(csv())

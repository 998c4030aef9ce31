"""A table as people save it gives the clean file's model, or an error that names the cause."""

import bz2
import csv
import datetime
import gzip
import io
import lzma
import random
import shlex
import unicodedata

import pytest

from support import CREDIT, ask, error, learn, plane, predictions, run, write

HEADER = ["income", "rate", "city", "approved"]
ROWS = [
    [
        f"{1000 + 377 * i}.5",
        f"{i % 7}.25",
        ["Köln", "New York", "北京"][i % 3],
        ["no", "yes"][i > 17],
    ]
    for i in range(45)
]


def table(rows=ROWS, header=HEADER, delimiter=",", end="\n", quoting=csv.QUOTE_MINIMAL):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, lineterminator=end, quoting=quoting)
    writer.writerows([header, *rows] if header else rows)
    return text.getvalue()


def changed(column, change, only=None):
    return [
        [change(cell) if j == column and only in (None, i) else cell for j, cell in enumerate(row)]
        for i, row in enumerate(ROWS)
    ]


CLEAN = table()
SAVED_FORMS = {
    "crlf": table(end="\r\n"),
    "cr": table(end="\r"),
    "no last line end": CLEAN.rstrip(),
    "bom": "\ufeff" + CLEAN,
    "semicolons": table(delimiter=";"),
    "tabs": table(delimiter="\t"),
    "bars": table(delimiter="|"),
    "spaces": table(delimiter=" "),
    "all quoted": table(quoting=csv.QUOTE_ALL),
    "padded": CLEAN.replace(",", " , "),
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n,,,\n"),
    "trailing column": CLEAN.replace("\n", ",\n"),
    "title": "Loans of 2026\nExported on 1 May, by the bank\n\n" + CLEAN,
    "padded title": "Loans,,,\n,,,\n" + CLEAN,
    "groups above the names": "Money,,Applicant,\n" + CLEAN,
    "comment": "# loans\n" + CLEAN,
    "sep line": "sep=;\n" + table(delimiter=";"),
    "decimal commas": table(delimiter=";").replace(".", ","),
    "quoted decimal commas": table(changed(1, lambda cell: cell.replace(".", ","))),
    "thousands and dollars": table(changed(0, lambda cell: f"${float(cell):,.2f}")),
    "percent": table(changed(1, lambda cell: cell + " %")),
    "plus signs": table(changed(1, lambda cell: "+" + cell)),
    "a label's case": table(changed(3, str.upper, only=4)),
    "a label's full stop": table(changed(3, lambda cell: cell + ".", only=30)),
    "normal form": table(changed(2, lambda cell: unicodedata.normalize("NFD", cell), only=3)),
    "no-break space": table(changed(2, lambda cell: cell.replace(" ", "\u00a0"), only=1)),
    "full-width digits": table(changed(1, lambda _: "１.２５", only=1)),
    "totals": CLEAN + "Total,140.25,,27\n",
    "an unlabelled row": CLEAN + "9e9,1,Paris,\n",
    "gzip": gzip.compress(CLEAN.encode()),
    "two gzip streams": gzip.compress(CLEAN[:99].encode()) + gzip.compress(CLEAN[99:].encode()),
    "bzip2": bz2.compress(CLEAN.encode()),
    "xz": lzma.compress(CLEAN.encode()),
}


def essence(result):
    return [result[key] for key in ("rows", "classes", "feature_names", "weights", "bias")]


@pytest.mark.parametrize("form", SAVED_FORMS)
def test_saved_forms_give_the_clean_model(form):
    assert essence(learn(SAVED_FORMS[form])) == essence(learn(CLEAN))


def test_without_a_header_and_from_standard_input():
    clean = learn(CLEAN)
    assert clean["feature_names"] == ["income", "rate", "city=Köln", "city=New York", "city=北京"]
    assert plane(learn(table(header=None))) == plane(clean)
    run("train", "-", "-o", "model", stdin=gzip.compress(CLEAN.encode()))
    assert plane(ask("show", "model")) == plane(clean)


@pytest.mark.parametrize("encoding", ["utf-16", "gb18030"])
def test_other_encodings_need_naming(encoding):
    content = CLEAN.encode(encoding)
    assert "--encoding" in error("train", write("data", content))
    assert essence(learn(content, "--encoding", encoding)) == essence(learn(CLEAN))


@pytest.mark.parametrize("header", [["0", "1", "2", "3"], ["2019", "2020", "city", "approved"]])
def test_a_header_of_numbers(header):
    assert learn(table(header=header))["rows"] == len(ROWS)


def test_a_table_of_words_with_and_without_a_header():
    rows = "red,big,yes\nred,small,no\nblue,big,yes\nblue,small,no\n"
    assert learn(rows)["rows"] == 4
    assert learn("colour,size,ok\n" + rows)["feature_names"][0] == "colour=blue"


def test_quoted_line_breaks_across_blocks_and_threads():
    chance = random.Random(0)
    notes = ['say "hi",\nthen go', "a\n\nb", "plain"]
    rows = [[chance.random(), chance.choice(notes), i % 2] for i in range(30_000)]
    path = write("big.csv", table(rows, ["x", "note", "y"]))
    models = []
    for threads in (1, 2, 5):
        result = learn(path, "--threads", threads)
        assert result["rows"] == len(rows)
        assert result["feature_names"][1:] == [f"note={note}" for note in sorted(notes)]
        models.append(path.with_name("model").read_bytes())
    assert models[0] == models[1] == models[2]


def test_a_row_may_start_with_a_hash():
    assert learn("#f00,1,a\nred,2,b\n#f00,3,a\n")["rows"] == 3


def test_bare_quotes_in_tab_separated_text():
    assert learn('a\t"he said\t1\nb\tfine"\t0\na\t"x" y\t1\nb\tok\t0\n')["rows"] == 4


@pytest.mark.parametrize("spelling", ["", "?", "NA", "n/a", "NaN", "NULL", "-"])
def test_a_missing_number_is_the_mean(spelling):
    options = ("--algorithm", "primal")
    assert plane(learn(f"1,a\n{spelling},a\n3,a\n8,b\n", *options)) == plane(
        learn("1,a\n4,a\n3,a\n8,b\n", *options)
    )


@pytest.mark.parametrize("stray", ["12k", "inf", "1e999"])
@pytest.mark.parametrize("row", [0, 30])
def test_a_stray_word_in_numbers_is_an_error(stray, row):
    message = error("train", write("loans.csv", table(changed(0, lambda _: stray, only=row))))
    assert (
        f'loans.csv, line {row + 2}, column "income": expected a number, found "{stray}"' in message
    )
    assert "--categorical income" in message


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no rows"),
        ("a,b\n", "no rows"),
        (
            CLEAN + "1,2\n",
            "line 47: expected 4 values separated by commas, found 2",
        ),
        (CLEAN + "1,2,a,b,yes\n", "line 47: expected 4 values"),
        (CLEAN + '1,2,Köln,"ye', "line 47: a quote opens"),
        ("1,2\n" + table(header=None), "line 1: expected 4 values"),
        ("12k,2,0\n1,3,1\n2,4,0\n", "--header"),
        ("x;y\n1,234;a\n2,345;b\n", "--decimal"),
        ("1,a\n2,a\n", 'every row has the label "a"'),
        ("".join(f"{i},{i}.5\n" for i in range(50)), "measurements"),
        ("1\n2\n3\n", "only one column"),
        (gzip.compress(CLEAN.encode())[:-9], "cut short"),
        (gzip.compress(CLEAN.encode())[:-8] + bytes(8), "damaged"),
        (bz2.compress(CLEAN.encode())[:-9], "cut short"),
        (lzma.compress(CLEAN.encode())[:-9], "cut short"),
        (b"PK\x03\x04\x00", "save it as CSV"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_bad_input_names_its_cause_and_spares_the_old_model(content, cause):
    old = write("model", "old")
    assert cause in error("train", write("data", content), "-o", old)
    assert old.read_text() == "old"


def test_the_decimal_option_settles_an_ambiguous_mark():
    options = ("--algorithm", "primal", "--max-updates", 1, "--decimal")
    assert plane(learn("x;y\n1,234;a\n2,345;b\n", *options, "comma")) == [-1.234, -1]
    assert plane(learn("x;y\n1,234;a\n2,345;b\n", *options, "point")) == [-1234, -1]


@pytest.mark.parametrize("size", ["e308", "e-300"])
def test_extreme_values_are_scaled(size):
    content = f"1{size},a\n0.9{size},a\n-1{size},b\n"
    assert learn(content)["train_accuracy"] == 1
    assert predictions(content) == ["a", "a", "b"]


def test_overflow_is_an_error():
    assert "overflowed" in error("train", "-", "--algorithm", "primal", stdin="1e308,a\n-1e308,b\n")


def test_shown_weights_give_the_predictions_in_the_files_units():
    result = learn(CREDIT)
    weights = dict(zip(result["feature_names"], result["weights"][0], strict=True))
    expected = []
    for row in csv.DictReader(CREDIT.read_text().splitlines()):
        del row["class"]
        terms = [
            weights[k] * float(v) if k in weights else weights[f"{k}={v}"] for k, v in row.items()
        ]
        expected.append("good" if sum(terms) + result["bias"][0] > 0 else "bad")
    assert predictions(CREDIT.read_text()) == expected


def table_of(cells, delimiter=","):
    rows = [
        delimiter.join([cell, str(i % 7), "no" if i < 15 else "yes"])
        for i, cell in enumerate(cells)
    ]
    return "\n".join([delimiter.join("way"), *rows, ""])


@pytest.mark.parametrize(
    ("form", "mark", "delimiter"),
    [("{} kg", ".", ","), ("{} kg", ".", "\t"), ("{}°C", ".", ","), ("{} km/h", ",", ";")],
)
def test_numbers_with_a_unit_give_the_model_of_the_bare_numbers(form, mark, delimiter):
    amounts = [str(i / 4 - 2) for i in range(30)]
    spelt = [form.format(amount.replace(".", mark)) for amount in amounts]
    run("train", write("bare.csv", table_of(amounts)), "-o", "bare")
    run("train", write("unit.csv", table_of(spelt, delimiter)), "-o", "unit")
    assert ask("show", "unit")["weights"][0] == pytest.approx(ask("show", "bare")["weights"][0])
    assert ask("cv", "unit.csv")["accuracy"] == ask("cv", "bare.csv")["accuracy"]
    assert run("predict", "unit", "unit.csv").stdout == run("predict", "unit", "bare.csv").stdout
    assert "expected a number in" in error("predict", "unit", write("new.csv", "w,a\n3 lb,1\n"))


def test_a_column_with_a_unit_shows_its_own_decimal_mark():
    rows = "".join(f"{i}.5 kg;{i % 5},25;{i % 2}\n" for i in range(30))
    run("train", write("marks.csv", "w;a;y\n" + rows), "-o", "model")
    assert ask("show", "model")["feature_names"] == ["w", "a"]


@pytest.mark.parametrize("other", ["{} lb", "{}", "{} Main Street"])
def test_mixed_units_are_not_taken_as_numbers(other):
    cells = [(other if i % 2 else "{} kg").format(i % 20) for i in range(40)]
    run("train", write("mixed.csv", table_of(cells)), "-o", "model")
    shown = ask("show", "model")
    assert shown["classes"] == ["no", "yes"]
    assert "w" not in shown["feature_names"]


def test_failed_formulas_are_missing_and_a_few_bounds_are_an_error():
    cells = [str(20 + 1.5 * i) for i in range(30)]
    cells[3:7] = ["#DIV/0!", "#VALUE!", "#REF!", "#DIV/0!"]
    done = run("train", write("sheet.csv", table_of(cells)))
    assert "4 missing values" in done.stdout + done.stderr
    cells[3:7] = ["<20", ">90", "<20", ">90"]
    assert 'line 5, column "w"' in error("train", write("bounds.csv", table_of(cells)))


def test_other_formats_and_joined_files_are_named():
    table = table_of(map(str, range(30)))
    run("train", write("one.csv", table), "-o", "model")
    assert "is a model" in error("train", "model")
    assert "is JSON" in error("train", write("rows.jsonl", '{"a":1,"y":"no"}\n{"a":2,"y":"yes"}\n'))
    assert "header comes again" in error("train", write("two.csv", table + table))


@pytest.mark.parametrize("name", ["net pay", "pay, net", "owner's pay", "pay[1]", "`pay`", "a\\b"])
def test_the_advised_option_works_as_it_is_printed(name):
    data = write("data", table(changed(0, lambda _: "12k", only=9), [name, *HEADER[1:]]))
    advised = error("train", data).split("pass ")[1].removesuffix(")\n")
    assert f"{name}=12k" in learn(data, *shlex.split(advised))["feature_names"]


@pytest.mark.parametrize(
    "units",
    [
        "EUR,%,,",
        "(EUR),(%),-,-",
        "[EUR],[1/a],[-],[yes/no]",
        "€,,,",
        "EUR,%",
        "(EUR),,name,yes/no",
        "# EUR,%,,",
        "Net income,Interest rate,Home town,Decision\nEUR,%,,",
    ],
)
def test_units_under_the_header_are_passed_over(units):
    data = write("units.csv", CLEAN.replace("\n", f"\n{units}\n", 1))
    expected = essence(learn(CLEAN))
    assert predictions(data.read_text()) == predictions(CLEAN)
    assert essence(learn(data)) == essence(learn(data, "--stream")) == expected
    assert "of units under the header" in run("train", data).stderr


def test_units_above_dates():
    rows = "".join(f"2025-01-{i + 1:02},{i % 5},{i % 2}\n" for i in range(20))
    expected = essence(learn(f"day,heat,y\n{rows}"))
    assert essence(learn(f"day,heat,y\nyyyy-mm-dd,°C,\n{rows}")) == expected


@pytest.mark.parametrize(
    ("row", "advice"),
    [
        ("EUR,%,Köln,no", "units, delete it"),
        ("EUR,%,1,no", "units, delete it"),
        ("lots,,Paris,maybe", "--categorical income"),
        ("lots,1,,no", "--categorical income"),
    ],
)
def test_a_first_row_that_could_be_data_is_not_passed_over(row, advice):
    message = error("train", write("data", CLEAN.replace("\n", f"\n{row}\n", 1)))
    assert 'line 2, column "income": expected a number' in message
    assert advice in message


TIMES = [datetime.time(i * 3 // 4, i * 45 % 60) for i in range(30)]


@pytest.mark.parametrize(
    "spelling", ["%H:%M", "%-H:%M:%S", "%H:%M:%S.%f", "%-I:%M %p", "%I:%M%P", "%-I:%M\u202f%p"]
)
@pytest.mark.parametrize("delimiter", [",", "\t"])
def test_times_of_day_give_the_model_of_their_hours(spelling, delimiter):
    hours = learn(table_of(str(time.hour + time.minute / 60) for time in TIMES))
    data = table_of((time.strftime(spelling) for time in TIMES), delimiter)
    found = learn(data)
    assert found["feature_names"] == ["w", "a"]
    assert plane(found) == pytest.approx(plane(hours))
    assert predictions("w,a\n1:07 a.m.,3\n23:59,3\n22,3\n") == ["no", "yes", "yes"]
    assert predictions("1:07,3\n") == ["no"]
    assert predictions("a\tw\n3\t01:07\n3\t23:59\n") == ["no", "yes"]


@pytest.mark.parametrize("form", ["{0}:00-{0}:30", "{0}:9", "{0}:75", "{0}0:00"])
def test_ranges_and_ratios_are_not_times(form):
    assert (
        learn(table_of(form.format(i % 10) for i in range(30)))["columns"][0]["kind"] == "category"
    )


@pytest.mark.parametrize(
    ("form", "stray", "expected"),
    [("12:{:02}", "noon", "a time of day"), ("{} kg", "3 lb", 'a number in "kg"')],
)
def test_a_stray_among_times_or_units_is_an_error(form, stray, expected):
    cells = [*map(form.format, range(29)), stray]
    assert f'line 31, column "w": expected {expected}' in error(
        "train", write("data", table_of(cells))
    )

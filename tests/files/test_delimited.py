import gzip

import pytest

CLEAN = "id,actual,predicted\n1,été,été\n2,été,hiver\n3,hiver,hiver\n"
MANY = "actual,predicted\n" + "a,a\n" * 40_000

SAVED_AS = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace(",", " "),
    "a space after each comma": CLEAN.replace(",", ", "),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "CR CR LF": CLEAN.replace("\n", "\r\r\n"),
    "mixed line ends": CLEAN.replace("\n", "\r\n", 2),
    "no last line end": CLEAN.rstrip(),
    "a DOS end-of-file mark": CLEAN + "\x1a",
    "a BOM": CLEAN.encode("utf-8-sig"),
    "a BOM and a quoted comma in the header": CLEAN.replace("id", '"id,"').encode("utf-8-sig"),
    "a BOM and a quoted header": CLEAN.replace("id", '"id"').encode("utf-8-sig"),
    "a line break in the header of a CRLF file": CLEAN.replace("\n", "\r\n").replace("id", '"the\nid"'),
    "UTF-16": CLEAN.encode("utf-16"),
    "big-endian UTF-16": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "UTF-16 without a BOM": CLEAN.encode("utf-16-le"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "a title": "Results, final\n\n" + CLEAN,
    "a title with an odd quote": 'On the 5" screen\n' + CLEAN,
    "a title that names the columns": "actual vs predicted\n" + CLEAN,
    "a padded title": "Results,,\nModel,v2,\n,,\n" + CLEAN,
    "comments": "# made by eval.py\n# seed: 1\n" + CLEAN,
    "Excel's separator hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "blank rows of every kind": "\n"
    + CLEAN.replace("\n2", '\n\n  \n,\n,,\n"","",""\n , , \n,,,,\n2')
    + "\n\n",
    "a separator at the end of each line": CLEAN.replace("\n", ",\n"),
    "a separator at the end of each row": CLEAN.replace("\n", ",\n").replace(",\n", "\n", 1),
    "a separator at the end of the header": CLEAN.replace("\n", ",\n", 1),
    "R's write.csv": CLEAN.replace("id", '""'),
    "R's write.table": '"actual" "predicted"\n"1" "été" "été"\n"5" "été" "hiver"\n"7" "hiver" "hiver"\n',
    "R's write.table without quotes": CLEAN.replace("id,", "").replace(",", "\t"),
    "quoted line breaks": CLEAN.replace("\n2", '\n"2\n\nand, ""more"""'),
    "other case and padding in the header": CLEAN.replace("actual,predicted", " ACTUAL ,Predicted"),
    "quotes escaped as Spark does": CLEAN.replace("\n2", '\n"say \\"hi\\", C:\\\\"'),
    "a row of one empty quote": CLEAN + '""\n',
    "tabs and a bare quote": CLEAN.replace(",", "\t").replace("\n2", '\n"Hi" he said'),
    "tabs and bare quotes that pair up": CLEAN.replace(",", "\t")
    .replace("\n1", '\n"a')
    .replace("\n3", '\nb"'),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_file_as_people_save_it_gives_the_clean_result(folder, form):
    report = folder.report(SAVED_AS[form])
    assert (report["labels"], report["matrix"]) == (["hiver", "été"], [[1, 0], [1, 1]])
    assert report["accounting"]["read"] == folder.call("describe")["rows"] == 3
    assert [sample["row"] for sample in folder.call("errors")["samples"]] == [2]


def test_the_result_says_how_the_file_was_read(folder):
    content = gzip.compress(("Title\n" + CLEAN.replace(",", ";")).encode("cp1252"))
    assert folder.report(content, "DATA.CSV.GZ")["readAs"] == {
        "format": "csv",
        "encoding": "cp1252",
        "delimiter": ";",
        "headerLine": 2,
    }


@pytest.mark.parametrize(
    "label", ["#1", "'a", "a'b", "\\N", "None", "007", "1e3", "yes", 'a"b', "a\0b", "\u200b×"]
)
def test_a_label_is_text(folder, label):
    report = folder.report([["actual", "predicted"], [label, label], ["z", label]])
    assert report["classes"][0]["label"] == min("z", label.strip("\u200b"))
    assert (report["correct"], report["wrong"], report["unknownPredictions"]) == (1, 1, [])


@pytest.mark.parametrize(
    ("last_row", "label"),
    [("é,é\n".encode("cp1252"), "é"), ("é,é\n".encode(), "é"), (b"b,b\r\n", "b"), (b" \nb,b\n", "b")],
)
def test_a_change_late_in_the_file_is_read(folder, last_row, label):
    report = folder.report(MANY.encode() + last_row)
    assert (report["labels"], report["correct"]) == (["a", label], 40_001)


def test_a_character_at_the_edge_of_the_sample_does_not_change_the_encoding(folder):
    for padding in range(4):
        report = folder.report("actual,predicted" + " " * padding + "\n" + "犬犬犬,犬犬犬\n" * 10_000)
        assert report["labels"] == ["犬犬犬"]


def test_a_named_encoding_is_used(folder):
    content = "actual,predicted\n犬,犬\n".encode("shift_jis")
    assert folder.report(content, encoding="shift_jis")["labels"] == ["犬"]
    assert "line 2 is not valid utf-8" in folder.refusal(content, encoding="utf-8").message
    for name in ("klingon", "base64", "a\0"):
        assert folder.refusal(content, encoding=name).path == "/encoding"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("actual,predicted\na,a\nb,well, maybe\n", "line 3 has 3 fields"),
        ("actual,predicted\nb,well, maybe\n", "line 2 has 3 fields"),
        ("actual,predicted\na,well, maybe\nb,no, never\nc,so, so\n", "line 2 has 3 fields"),
        ("id,actual,predicted,p\n1,a,a,0,9\n2,b,b,0,8\n", "line 2 has 5 fields"),
        ('actual,predicted\n"a\n\n",a\n\nb\n', "line 6 has 1 field"),
        ('Title\n\nactual,predicted\na,a\nb,"b\nc,c\n', "line 5 has a quoted field that is never closed"),
        ('actual\tpredicted\na\ta\nb\t"cut', "line 3 has a quoted field that is never closed"),
        ("text,actual,predicted\nhi,a,a\nhello, world,b,\n", "line 3 has 4 fields"),
        (MANY + "b,b,\n", "line 40002 has 3 fields"),
        ("actual;predicted\nx;1;0\ny;2;1\nz;3;2\n", "line 2 has 3 fields"),
        (MANY + "b", "line 40002 has 1 field"),
        ("actual,predicted\na,a\nactual,predicted\nb,b\n", "row 2 repeats the header"),
        ("actual,predicted\nété,été\n".encode() + b"\xe9,a\n", "line 3 is not valid utf-8"),
        ("actual,predicted\na," + "x" * (9 << 20) + "\n", "line 2 is longer than"),
        ("actual,predicted,actual\na,a,b\n", '2 columns are named "actual"'),
        ("actual,predicted\n", "no data rows"),
        ("\n \n", "no header"),
        ("", "is empty"),
        ('{"actual": "a", "predicted": "a"}\n', "holds JSON"),
        (b"PK\x03\x04\0\0", "a zip archive"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_malformed_file_is_refused_with_the_cause(folder, content, cause):
    error = folder.refusal(content)
    assert (error.code, error.path) == ("bad_file", "/path")
    assert cause in error.message


def test_a_data_row_is_never_taken_for_the_header(folder):
    error = folder.refusal("truth,guess\nno,no\nyes,no\nyes,yes\n", actual="yes", predicted="no")
    assert (error.code, error.path) == ("invalid_input", "/actual")
    assert "line 2 has 4 fields" in folder.refusal("a,b\n1,5,2,5\n3,5,4,5\n", tool="describe").message


def test_columns_named_like_classes_are_no_repeated_header(folder):
    assert folder.report("a,b\na,b\nb,b\n", actual="a", predicted="b")["total"] == 2


def test_a_truncated_gzip_is_refused(folder):
    assert "gzip" in folder.refusal(gzip.compress(MANY.encode())[:-20], "data.csv.gz").message


def test_a_gzip_that_expands_enormously_is_refused(folder, monkeypatch):
    monkeypatch.setattr("confusion_tools.files.text.MAX_EXPANDED_BYTES", 1 << 20)
    bomb = gzip.compress(b"actual,predicted\n" + b"a,a\n" * 1_000_000)
    assert folder.refusal(bomb, "data.csv.gz").code == "limit_exceeded"


def test_a_gzip_of_blank_rows_counts_as_what_it_expands_to(folder, monkeypatch):
    monkeypatch.setattr("confusion_tools.files.text.MAX_EXPANDED_BYTES", 1 << 20)
    bomb = gzip.compress(b"actual,predicted\na,a\n" + (b" " * 4000 + b"\n") * 1000)
    assert folder.refusal(bomb, "data.csv.gz").code == "limit_exceeded"


def test_bare_quotes_that_pair_up_late_in_the_file_lose_no_row(folder):
    rows = ["text\tactual\tpredicted", *["x\ta\ta"] * 1000, '"so\ta\ta', "x\ta\ta", 'it ends"\ta\ta', ""]
    assert folder.report("\n".join(rows))["total"] == 1003


def test_a_large_file_whose_quoted_lines_look_like_rows_is_read(folder):
    content = "text,actual,predicted\n" + ('"' + "x,b,b\n" * 500 + '",a,a\n') * 12_000
    assert folder.report(content)["matrix"] == [[12_000]]
    assert "never closed" in folder.refusal(content + 'x,a,"a\nx,a,a\n').message


def test_a_wrong_name_does_not_make_prose_the_header(folder):
    error = folder.refusal("text,label,guess\nthe actual thing,a,a\nsome other words here,b,b\n")
    assert '"text", "label", "guess"' in error.message


@pytest.mark.parametrize(
    ("content", "names", "rows"),
    [
        ("label\nvery good\nquite bad\n", ["label"], 2),
        ("p;q\n1,5;2,5\n3,5;4,5\n", ["p", "q"], 2),
        ("Results, model A, run 3\ntruth,guess\na,a\na,b\n", ["truth", "guess"], 2),
        ("# model: A, seed: 1\ntruth,guess\na,a\na,b\n", ["truth", "guess"], 2),
        ("# truth,guess\na,a\na,b\n", ["# truth", "guess"], 2),
        ("truth,guess\nz,y\na,a\na,a\n", ["truth", "guess"], 3),
        ("label,text\n" + ('a,"table:\n' + "x|y|z\n" * 6 + '"\n') * 99, ["label", "text"], 99),
        ("text,label\n" + ('"first; then\n' + "x; y\n" * 6 + '",a\n') * 99, ["text", "label"], 99),
    ],
    ids=lambda value: str(value)[:30],
)
def test_the_header_is_found_without_names_to_look_for(folder, content, names, rows):
    described = folder.call("describe", content)
    assert ([column["name"] for column in described["columns"]], described["rows"]) == (names, rows)


def test_a_wide_file_with_blank_rows_is_read_up_to_the_limit(folder):
    def table(width):
        return [["actual", "predicted", *range(2, width)], ["a"] * width, [""] * width]

    assert folder.report(table(2000))["accounting"]["read"] == 1
    assert folder.refusal(table(16_385)).code == "limit_exceeded"

import gzip
import os

import pytest
from support import refusal

from confusion_tools import Runtime

DATA = "actual,predicted\na,a\n"


@pytest.fixture
def outside(folder):
    file = folder.path.parent / "root-secret" / "secret.csv"
    file.parent.mkdir()
    file.write_text(DATA)
    (folder.path / "link.csv").symlink_to(file)
    (folder.path / "door").symlink_to(file.parent)
    folder.write(".hidden/a.csv", DATA)
    (folder.path / "shown.csv").symlink_to(".hidden/a.csv")
    (folder.path / "loop").symlink_to("loop")
    return file


@pytest.mark.parametrize(
    "path",
    [
        "../root-secret/secret.csv",
        "../root-secret/absent.csv",
        "../*/secret.csv",
        "*/../../root-secret/secret.csv",
        "link.csv",
        "l*.csv",
        "door/secret.csv",
        "door/absent.csv",
        "d*/*.csv",
        "d*/absent.csv",
        "loop/../door/secret.csv",
        "loop/../door/absent.csv",
        "loop/../loop/../link.csv",
        ".hidden/a.csv",
        ".absent.csv",
        ".h*/a.csv",
        "shown.csv",
        "https://example.invalid/a.csv",
        "s3://bucket/a.parquet",
        "file:///a.csv",
        "a\0.csv",
    ],
)
def test_what_is_outside_or_hidden_is_forbidden_whether_or_not_it_exists(folder, outside, path):
    error = folder.refusal(name=path)
    assert (error.code, error.path) == ("forbidden_path", "/path")


def test_every_path_of_a_call_is_confined(folder, outside):
    assert folder.refusal(DATA, id="id", actualPath=str(outside)).path == "/actualPath"
    error = folder.refusal(tool="compare", baseline="b", id="id", baselinePath=str(outside))
    assert (error.code, error.path) == ("forbidden_path", "/baselinePath")


def test_other_roots_and_a_persons_own_paths_are_read(folder, outside):
    for runtime in (Runtime([folder.path, outside.parent]), Runtime([folder.path], confined=False)):
        assert runtime.call("predictions_describe", {"path": "link.csv"})["rows"] == 1
    assert Runtime([folder.path / ".hidden"]).call("predictions_describe", {"path": "a.csv"})["rows"] == 1


def test_with_no_root_the_error_says_how_to_give_one(runtime):
    error = refusal(runtime, "predictions_describe", {"path": "a.csv"})
    assert (error.code, "--root" in error.message) == ("forbidden_path", True)


def test_what_is_no_data_file_is_refused(folder):
    os.mkfifo(folder.path / "pipe.csv")
    (folder.path / "loop.csv").symlink_to("loop.csv")
    folder.write("runs/results.csv", DATA)
    folder.write("notes.md", DATA)
    for path, cause in [
        ("pipe.csv", "a pipe"),
        ("p*.csv", "a pipe"),
        ("loop.csv", "cannot be read"),
        ("runs", '"results.csv"'),
        (".", '"runs/"'),
        ("runs/result.csv", 'Did you mean "results.csv"?'),
        ("notes.md", ".parquet"),
        ("x*.csv", "No file"),
        ("x" * 5000, "cannot be read"),
    ]:
        error = folder.refusal(name=path)
        assert (error.code, cause in error.message) == ("bad_file", True), path


@pytest.mark.parametrize(
    "name", ["run[1].csv", "run?.csv", "run*.csv", "run'1.csv", "run\\1.csv", "{run1}.csv"]
)
def test_a_name_is_not_a_pattern_or_sql(folder, name):
    for other in ("run1.csv", "run/1.csv"):
        folder.write(other, "actual,predicted\nother,other\n")
    assert folder.report(DATA, name)["labels"] == ["a"]


def test_shards_are_read_as_one_in_the_order_of_their_names(folder):
    folder.write("out/part-1.csv", "predicted;actual\nb;a\nb;b\n")
    folder.write("out/part-0.csv", "actual,predicted\na,a\nb,a\n")
    folder.write("out/_SUCCESS", "")
    folder.write("out/part-9.csv.gz", gzip.compress(b""))
    folder.write("out/.part-0.csv.crc", "x")
    (folder.path / "out/z-latest.csv").symlink_to("part-1.csv")
    assert folder.report(name="out/*")["readAs"]["files"] == 2
    assert [sample["row"] for sample in folder.call("errors", name="out/*")["samples"]] == [2, 3]
    assert folder.call("describe", name="out/*")["rows"] == 4
    folder.write("out/part-2.csv", "actual,predicted\na,a,a\n")
    assert "part-2.csv" in folder.refusal(name="out/*").message


def test_the_limit_on_shards(folder):
    for index in range(1000):
        folder.write(f"{index}.csv", DATA)
    assert folder.report(name="*.csv")["total"] == 1000
    assert folder.refusal(DATA, "more.csv", path="*.csv").code == "limit_exceeded"

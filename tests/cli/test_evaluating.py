"""The commands for people as callers: flags in, and results, messages and exit statuses out."""

import json
import os
import re
import shlex
import subprocess
import sys
import threading

import pytest
from support import REPOSITORY, SAMPLES

from confusion_tools import Runtime
from confusion_tools.cli import progress
from confusion_tools.cli.main import main
from confusion_tools.cli.rewording import flag_of

TICKETS = str(SAMPLES / "tickets.csv")
LABELS = {"actual": "actual", "predicted": "predicted"}
COLUMNS = ["--actual", "actual", "--predicted", "predicted"]
INPUTS = {
    "report": LABELS | {"by": "channel"},
    "compare": LABELS | {"baseline": "previous"},
    "thresholds": {"actual": "actual", "score": "billing_score", "positive": "billing", "minRecall": 0.5},
    "confidence": LABELS | {"confidence": "confidence", "maxRisk": 0.1},
}


@pytest.fixture
def command(capsys, monkeypatch, tmp_path):
    """Runs in an empty folder, and returns the exit status, stdout and stderr."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.delenv("FORCE_COLOR", raising=False)

    def run(*words):
        try:
            status = main(list(map(str, words)))
        except SystemExit as exit:
            status = exit.code
        return status, *capsys.readouterr()

    return run


@pytest.mark.parametrize("name", INPUTS)
def test_json_is_the_result_of_the_tool(command, name):
    flags = [word for field, value in INPUTS[name].items() for word in (flag_of(field), value)]
    status, out, err = command(name, TICKETS, *flags, "--json")
    expected = Runtime([SAMPLES]).call(f"predictions_{name}", INPUTS[name] | {"path": "tickets.csv"})
    assert (status, json.loads(out), err) == (0, expected, "")


@pytest.mark.parametrize("name", INPUTS)
def test_every_input_has_a_flag_and_help_speaks_of_flags(command, runtime, name):
    status, out, _ = command(name, "--help")
    fields = runtime.spec(f"predictions_{name}").input_schema["properties"].keys() - {"path"}
    assert status == 0
    assert set(map(flag_of, fields)) <= set(re.findall(r"^  (--[\w-]+)", out, re.MULTILINE))
    assert not [field for field in fields if not field.islower() and field in out]


@pytest.mark.parametrize("name", INPUTS)
def test_a_file_alone_lists_its_columns_and_the_next_command(command, name):
    status, out, _ = command(name, TICKETS)
    assert status == 0
    assert re.search(r"^channel +2 +0 +chat, email$", out, re.MULTILINE)
    assert f"confusion-tools {name}" in out
    assert "--actual COLUMN" in out


def test_a_forgotten_flag_fails_and_the_next_command_keeps_the_others(command):
    given = [
        "--actual",
        "actual",
        "--ordinal",
        "--labels",
        "billing",
        "bug",
        "a $b",
        "--rename",
        "x y",
        "bug",
    ]
    status, out, err = command("report", TICKETS, *given)
    assert (status, "missing --predicted" in err) == (2, True)
    _, *words = shlex.split(out.split("capitals:")[1].replace("\\\n", "").replace("COLUMN", "predicted"))
    assert command(*words, "--json") == command("report", TICKETS, *given, *COLUMNS[2:], "--json")


@pytest.mark.parametrize(
    "words",
    [
        ["FILE", "--labels", "1,000", "<=50K", "-1"],
        ["FILE", "--labels", "1,000", "--labels", "<=50K", "--labels=-1"],
        ["--labels", "1,000", "<=50K", "-1", "FILE"],
        ["--labels", "1,000", "<=50K", "-1", "--", "FILE"],
    ],
)
@pytest.mark.parametrize("file", [".hidden.csv", ".hid*.csv"])
def test_a_list_keeps_its_commas_and_leaves_the_file(command, tmp_path, words, file):
    (tmp_path / ".hidden.csv").write_text('actual,predicted\n"1,000","1,000"\n<=50K,a=b\n-1,-1\n')
    words = [file if word == "FILE" else word for word in words]
    _, out, _ = command("report", *COLUMNS, "--json", "--rename", "a=b", "<=50K", *words)
    assert (json.loads(out)["labels"], json.loads(out)["correct"]) == (["1,000", "<=50K", "-1"], 3)


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        (["a.csv", "b.csv"], "put their pattern in quotes"),
        (["--labels", "a", "b"], "FILE is missing"),
        (["absent.csv", "--plot", "out.jpg"], "ends in .png or .svg"),
        (["absent.csv", "--plot", "absent/out.png"], "there is no folder absent"),
        (["absent.csv", "--rates", "row"], "--rates needs --plot"),
        (["absent.csv", "--time-limit", "0"], "must be above 0"),
    ],
)
def test_usage_errors_come_before_any_read(command, words, advice):
    status, out, err = command("report", *COLUMNS, *words)
    assert (status, out) == (2, "")
    assert advice in err


def test_a_plot_without_matplotlib_says_how_to_install_it(command, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    status, _, err = command("report", "absent.csv", *COLUMNS, "--plot", "out.png")
    assert (status, "pip install '.[plot]'" in err) == (2, True)


@pytest.mark.parametrize(
    ("rows", "words", "said"),
    [
        ("NA,a\na,a", [], "--missing-labels NA"),
        ("a,a\nA,a", [], "--label-matching"),
        ("a,0\nb,1", [], "--rename FROM TO"),
        ("a,a", ["--ordinal"], "error: --ordinal needs --labels"),
        ("a,a", ["--weight", "w", "--count", "n"], "--weight or --count"),
        ("a,a", ["--actual-path", "a.csv"], "--actual-path needs --id"),
        ("a,a\nb,b", ["--labels", "a,b"], "spaces between labels, not commas"),
        ("a,a", ["--by", "missingAs"], '--by: "a.csv" has no column "missingAs"'),
        ("a,a", ["--by", "\u202e\x9b"], r"\u202e\x9b"),
    ],
)
def test_a_refusal_speaks_of_flags(command, tmp_path, rows, words, said):
    (tmp_path / "a.csv").write_text(f"actual,predicted\n{rows}\n")
    status, out, err = command("report", "a.csv", *COLUMNS, *words)
    assert (status, out) == (1, "")
    assert said in err


@pytest.mark.parametrize(("words", "loaded"), [(["--json"], []), ([], ["rich"])])
def test_libraries_load_only_when_used(words, loaded):
    code = (
        "import sys; from confusion_tools.cli.main import main; main(sys.argv[1:]);"
        "print(sorted({'rich', 'matplotlib'} & sys.modules.keys()), file=sys.stderr)"
    )
    ran = subprocess.run(
        [sys.executable, "-c", code, "report", TICKETS, *COLUMNS, *words], capture_output=True
    )
    assert ran.stderr.decode().strip() == str(loaded)


def test_progress_shows_on_a_terminal_and_is_wiped(monkeypatch):
    written, seen = [], threading.Event()

    class Terminal:
        def isatty(self):
            return True

        def write(self, text):
            written.append(text)
            if "43%" in text:
                seen.set()

        def flush(self):
            pass

    monkeypatch.setattr(sys, "stderr", Terminal())
    monkeypatch.setattr(progress, "QUIET_SECONDS", 600)
    with progress.reading_progress() as note:
        note(0.43)
    assert written == []
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    with progress.reading_progress() as note:
        note(0.43)
        assert seen.wait(60)
    assert "".join(written).split("\r")[-2].isspace()


def test_a_pipe_gets_no_progress(capsys):
    with progress.reading_progress() as note:
        assert note is None


def test_the_digits_file_is_what_its_script_makes(tmp_path):
    script, file = REPOSITORY / "examples/make_digits_results.py", tmp_path / "digits.csv"
    # On a busy machine, threads make the fit several times slower.
    subprocess.run([sys.executable, script, file], env=os.environ | {"OPENBLAS_NUM_THREADS": "1"}, check=True)
    assert file.read_text().splitlines() == script.with_name("digits.csv").read_text().splitlines()


@pytest.mark.parametrize("page", ["llm-judge.md", "command-line.md"])
def test_a_guide_quotes_what_its_commands_print(command, tmp_path, page):
    (tmp_path / "examples").mkdir()
    (tmp_path / "examples/digits.csv").write_bytes((REPOSITORY / "examples/digits.csv").read_bytes())
    parts = re.split(
        r"```console\n(.*?)```", (REPOSITORY / "docs" / page).read_text("utf-8"), flags=re.DOTALL
    )
    prose, sessions = "".join(parts[::2]), "".join(parts[1::2]).replace("\\\n", "")
    steps = re.split(r"^\$ ", sessions, flags=re.MULTILINE)[1:]
    assert len(steps) >= 5
    for step in steps:
        line, *quoted = step.splitlines()
        program, *words = shlex.split(line)
        if program == "python":
            subprocess.run([sys.executable, REPOSITORY / words[0], *words[1:]], check=True)
            continue
        status, out, _ = command(*words)
        printed = iter(out.splitlines())
        assert status == 0
        assert [line for line in quoted if line not in printed] == []  # in this order
    decimals = re.compile(r"\d+\.\d+")
    if page == "llm-judge.md":
        assert set(decimals.findall(prose)) <= set(decimals.findall(sessions))


def test_a_warning_comes_before_the_figures_and_names_the_flag(command):
    _, out, _ = command(
        "report", REPOSITORY / "tests/data/small/grouped.csv", "--actual=actual", "--predicted=predicted"
    )
    assert out.index("Warning: ") < out.index("--count") < out.index("Accuracy")

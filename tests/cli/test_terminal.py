"""What a person sees in the terminal."""

import csv
import io
import re
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len
from support import SAMPLES

from confusion_tools.cli import figures
from confusion_tools.cli.escapes import visible
from confusion_tools.cli.main import main
from confusion_tools.cli.shortening import shorten

PREFIX = "Customer support / Billing and payments / "
AWKWARD = ["\x1b[31mred", "a\u202eb", "[bold]x[/]", ":smile:", "$5 to $10", "two\nlines"]


@pytest.fixture
def show(capsys, monkeypatch, tmp_path):
    """Runs a command on rows of a (actual), p (predicted) and x, and holds its output to 80 columns."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    for name in ("FORCE_COLOR", "NO_COLOR", "TTY_COMPATIBLE"):
        monkeypatch.delenv(name, raising=False)

    def run(rows, *words, command="report"):
        with (tmp_path / "f.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(["apx"[: len(rows[0])], *rows])
        second = "--score" if command == "thresholds" else "--predicted"
        assert main([command, "f.csv", "--actual", "a", second, "p", *words]) == 0
        out = capsys.readouterr().out
        assert max(map(cell_len, re.sub(r"\x1b\[[\d;]*m", "", out).splitlines()), default=0) <= 80
        assert "\n\n\n" not in out
        assert " \n" not in out
        return out

    return run


def words_of(out):
    return " ".join(out.split())


def ring(classes):
    """Each class is right twice, and once taken for the next."""
    return [
        (label, classes[(at + step) % len(classes)]) for at, label in enumerate(classes) for step in (0, 0, 1)
    ]


@pytest.mark.parametrize(
    ("share", "shown"),
    [
        (0, "0.0%"),
        (1, "100.0%"),
        (0.9996, "99.96%"),
        (0.0004, "0.04%"),
        (1e-12, "<0.0001%"),
        (1 - 1e-12, ">99.9999%"),
        (-1e-12, ">-0.0001%"),
        (None, "undefined"),
    ],
)
def test_percent(share, shown):
    assert figures.percent(share) == shown


@given(st.floats(0, 1, exclude_min=True, exclude_max=True))
def test_only_none_and_all_show_as_0_and_100(share):
    assert float(figures.points(share).lstrip("<>")) not in (0, 100)


def test_a_p_value_stays_on_its_side_of_the_level():
    assert figures.p_value(0.04996, 0.05) == "p = 0.04996"


@given(st.sets(st.text("ab 請", max_size=12)), st.integers(16, 30))
def test_shortened_labels_fit_and_stay_distinct(ends, width):
    labels = [f"{PREFIX}{end}{PREFIX}{end[::-1]}" for end in ends]
    short = shorten(labels, width)
    assert len(set(short)) == len(labels)
    assert all(cell_len(label) <= width for label in short)


def test_a_shortened_label_keeps_what_sets_it_apart():
    assert shorten([PREFIX + "Refund denied"], 20, among=[PREFIX + "Refund sent"]) == ["Custo…Refund denied"]


def test_joined_emoji_and_wide_spaces_are_not_escaped():
    assert visible("👩\u200d💻\u3000\x07") == "👩\u200d💻\u3000\\x07"


def test_a_report_accounts_for_every_row(show):
    with (SAMPLES / "tickets.csv").open() as file:
        rows = [(row["actual"], row["predicted"], row["channel"]) for row in csv.DictReader(file)]
    out = show(rows, "--by", "x")
    table = """
         predicted
actual   billing  bug  (unknown) │  (rejected)
billing        3    1          · │           ·
bug            1    2          1 │           1
"""
    assert table in out
    for line in [
        "Accuracy 55.6% [26.7, 81.1] 5 correct, 3 wrong",
        "Coverage 88.9% [56.5, 98.0] 1 rejected",
        "bug 5 66.7% [20.8, 93.9] 40.0% [11.8, 76.9] 50.0%",
        "chat 4 25.0% [4.6, 69.9] email 5 80.0%",
        "Billing. billing 1",
        "counted as wrong value times not sure 1",
        "Read 10 rows: scored 9, and left out 1 with no actual label.",
    ]:
        assert line in words_of(out)


def test_undefined_is_not_zero_and_has_its_reason(show):
    out = words_of(show([("a", "a"), ("b", "a")]))
    assert "b 1 undefined 0.0% [0.0, 79.3] 0.0%" in out
    assert "Precision is undefined where the class is never predicted." in out
    assert "(macro mean) undefined" in out
    assert "Taking undefined as 0 would give 25.0%." in out


def test_a_join_and_an_unusual_file_are_told_of(show, tmp_path):
    (tmp_path / "truth.csv").write_text("Results\nx;a\n1;yes\n2;no\n3;no\n", encoding="utf-16")
    rows = [("", "yes", 1), ("", "no", 2), ("", "no", 4)]
    out = words_of(show(rows, "--actual-path", "truth.csv", "--id", "x", "--missing-as", "rejected"))
    assert "left out 1 with an id that the other file lacks. Counted as rejected: 1 labelled sample" in out
    assert "truth.csv was read as utf-16, with semicolons between fields, with its header on line 2." in out


def test_ordinal_grades_get_weighted_kappa(show):
    out = words_of(show([(1, 1), (2, 3), (3, 3), (3, 2)], "--ordinal", "--labels", "1", "2", "3"))
    assert "Linear kappa 0.429 Quadratic kappa 0.636" in out


def test_weights_get_no_intervals(show):
    out = show([("a", "a", 0.5), ("b", "b", 1.25), ("b", "a", 0.25)], "--weight", "x")
    assert "Accuracy 87.5% 1.75 correct, 0.25 wrong" in words_of(out)
    assert "[" not in out


def test_huge_counts_keep_every_digit(show):
    out = show([("a", "a", 9 * 10**18)] * 3 + [("a", "b", 1), ("b", "b", 2**53 + 1)], "--count", "x")
    assert "a 27,000,000,000,000,000,000 1 b · 9,007,199,254,740,993" in words_of(out)
    assert "27,009,007,199,254,740,993 correct" in words_of(out)
    assert "Accuracy >99.9999% [>99.9999, 100.0]" in words_of(out)


def test_a_wide_table_goes_on_in_bands_with_every_cell(show):
    classes = [f"{PREFIX}{index:02}" for index in range(20)]
    cells = {(a, p): 10**6 + 20 * row + at for row, a in enumerate(classes) for at, p in enumerate(classes)}
    out = show([(*pair, count) for pair, count in cells.items()], "--count", "x")
    for row, key in enumerate("ABCDEFGHIJKLMNOPQRST"):
        lines = re.findall(rf"^{key}  Cust.*/ {row:02}((?: +[\d,]+)+)$", out, re.MULTILINE)
        assert "".join(lines).split() == [f"{cells[classes[row], p]:,}" for p in classes]


def test_wide_characters_line_up(show):
    out = show(ring(["請求書", "bug", "お問い合わせ" * 9]))
    table = out.split("\n\n")[3].splitlines()
    assert table[0].startswith("class")
    assert len(set(map(cell_len, table))) == 1


@pytest.mark.parametrize(
    ("count", "note"), [(100, "The table has 100 columns"), (10_000, "no table past 128")]
)
def test_many_classes_show_the_worst(show, count, note):
    classes = [f"c{index}" for index in range(count)]
    out = show(ring(classes) + [("c77", f"c{index}") for index in range(9)])
    assert note in out
    assert re.search(rf"lowest F1, of {count:,}\nclass .*\nc77 +12 ", out)
    assert len(out.splitlines()) < 60


def test_full_detail_shows_every_class(show):
    out = show(ring([f"c{index}" for index in range(100)]), "--detail", "full")
    assert len(set(re.findall(r"^(c\d+) +3 +66\.7%", out, re.MULTILINE))) == 100
    assert "specificity" in out


def test_many_slices_do_not_cost_the_table(show):
    out = show([("a", "a", f"slice {index}") for index in range(700)] + [("b", "a", "")], "--by", "x")
    assert "actual a b a 700 · b 1 ·" in words_of(out)
    assert "accuracy (empty) 1 0.0%" in words_of(out)
    assert "… and 691 more" in out


def test_labels_stay_text(show):
    out = show([(*pair, pair[0]) for pair in ring(AWKWARD)], "--by", "x")
    assert out.replace("\n", "").isprintable()
    for label in [r"\x1b[31mred", r"a\u202eb", "[bold]x[/]", ":smile:", "$5 to $10", r"two\nlines"]:
        assert label in out


def test_a_terminal_gets_shades_unless_no_color(show, monkeypatch):
    plain = show(ring(["a", "b"]))
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm-256color")
    shades = dict(re.findall(r";48;5;(\d+)m +(\d)", show(ring(["a", "b"]))))
    assert sorted(shades.values()) == ["1", "2"]
    monkeypatch.setenv("NO_COLOR", "1")
    assert show(ring(["a", "b"])) == plain


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_a_narrow_encoding_gets_stand_ins(show, monkeypatch, encoding):
    stdout = io.TextIOWrapper(io.BytesIO(), encoding)
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", stdout)
        show([*ring(["請", PREFIX * 2]), ("請", "")])
    out = stdout.buffer.getvalue().decode(encoding)
    assert r"\u8acb" in out
    assert " |" in out
    assert max(map(len, out.splitlines())) <= 80


@pytest.mark.parametrize(
    ("fixed", "broken", "verdict"),
    [
        (30, 5, '"p" is more accurate than "x", by 18.5 points'),
        (5, 30, '"p" is less accurate than "x", by 18.5 points'),
        (5, 0, 'Borderline: "p" is 4.8 points more accurate'),
        (6, 5, "No clear difference, which does not show that they are equal"),
        (0, 0, "No clear difference"),
    ],
)
def test_a_comparison_claims_no_more_than_it_shows(show, fixed, broken, verdict):
    rows = [("a", "a", "b")] * fixed + [("a", "b", "a")] * broken + [("b", "b", "b"), ("b", "a", "a")] * 50
    assert verdict in words_of(show(rows, "--baseline", "x", command="compare"))


@pytest.mark.parametrize(
    ("copies", "target", "advice"),
    [
        (100, "0.7", "Use the cautious threshold: p ≥ 0.123456789 finds 100.0% of the positives, and 75.0%"),
        (1, "0.7", "No threshold can be relied on. On this data p ≥ 0.123456789"),
        (100, "0.8", "No threshold meets that target on this data."),
    ],
)
def test_a_threshold_is_advised_only_with_evidence(show, copies, target, advice):
    rows = ([("yes", 0.123456789)] * 3 + [("no", 0.123456789), ("no", 0.1)]) * copies * 2
    out = show(rows, "--positive", "yes", "--min-precision", target, command="thresholds")
    assert advice in words_of(out)


def test_a_reversed_score_and_a_lone_class_are_explained(show):
    rows = [("yes", index) for index in range(20)] + [("no", index + 15) for index in range(20)]
    assert "score of another class?" in words_of(show(rows, "--positive", "yes", command="thresholds"))
    alone = words_of(show(rows[:20], "--positive", "yes", command="thresholds"))
    assert "ROC AUC undefined every sample is of the positive class" in alone


def test_confidence_says_what_can_be_automated(show):
    rows = [("a", "a", 0.99)] * 100 + [("b", "a", 0.85), ("b", "b", 0.85)] * 40 + [("a", "", "")] * 20
    out = words_of(show(rows, "--confidence", "x", "--max-risk", "0.05", command="confidence"))
    assert "x ≥ 0.99 automates 50.0% of the samples, and 0.0% of those are wrong" in out
    assert "0.8 to 0.9 80 85.0% 50.0% [39.3, 60.7] overconfident" in out

"""What the plots show, read from the figures that were saved."""

import csv
from xml.etree import ElementTree

import pytest
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from support import REPOSITORY, SAMPLES

from confusion_tools.cli.main import main

COLUMNS = ["--actual", "actual", "--predicted", "predicted"]
TICKETS = [SAMPLES / "tickets.csv", *COLUMNS, "--labels", "billing", "bug", "other"]
DIGITS = REPOSITORY / "examples" / "digits.csv"


@pytest.fixture
def plot(monkeypatch, tmp_path):
    """Returns the axes of the saved figure."""
    monkeypatch.chdir(tmp_path)
    saved, save = [], Figure.savefig

    def record(figure, *arguments, **options):
        saved.append(figure)
        save(figure, *arguments, **options)

    def run(*words, out="out.svg"):
        assert main([*map(str, words), "--plot", out]) == 0
        return saved.pop().axes

    monkeypatch.setattr(Figure, "savefig", record)
    return run


def write(folder, rows):
    with (folder / "f.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([["actual", "predicted", "x"][: len(rows[0])], *rows])
    return "f.csv"


def texts(artists):
    return [artist.get_text() for artist in artists]


def marks(axes):
    return {line.get_label(): tuple(line.get_xydata()[0]) for line in axes.lines if "≥" in line.get_label()}


def test_a_heat_map_has_actual_rows_and_its_rejections_apart(plot, tmp_path):
    (axes,) = plot("report", *TICKETS, out="out.PNG")
    assert (tmp_path / "out.PNG").read_bytes().startswith(b"\x89PNG")
    assert (axes.get_ylabel(), axes.get_xlabel()) == ("Actual", "Predicted")
    assert texts(axes.get_yticklabels()) == ["billing", "bug", "other"]
    assert texts(axes.get_xticklabels()) == ["billing", "bug", "other", "(unknown)", "(rejected)"]
    assert "".join(texts(axes.texts)) == "310001201100000"
    answered, rejected = (image.get_extent() for image in axes.images)
    assert rejected[0] > answered[1]


@pytest.mark.parametrize(
    ("rates", "second_row", "hatched"),
    [
        ("row", ["20.0%", "40.0%", "0", "20.0%", "20.0%"], [(0, 2, 4, 1), (4.4, 2, 1, 1)]),
        ("column", ["25.0%", "66.7%", "", "100.0%", "100.0%"], [(2, 0, 1, 3)]),
        ("joint", ["11.1%", "22.2%", "0", "11.1%", "11.1%"], []),
    ],
)
def test_undefined_rates_are_hatched_and_zero_is_not(plot, rates, second_row, hatched):
    (axes,) = plot("report", *TICKETS, "--rates", rates)
    assert texts(axes.texts)[5:10] == second_row
    places = [patch.get_bbox().bounds for patch in axes.patches if patch.get_hatch()]
    assert places == [pytest.approx(place) for place in hatched]
    assert bool(axes.get_legend()) == bool(hatched)


def test_labels_stay_text_and_the_same_plot_is_the_same_bytes(plot, tmp_path):
    labels = ["$5 to $10", r"$\frac{$", "<b>&", "\x1b[0m", "請求書"]
    file = write(tmp_path, [(label, label) for label in labels])
    for out in ("a.svg", "b.svg"):
        plot("report", file, *COLUMNS, out=out)
    assert (tmp_path / "a.svg").read_bytes() == (tmp_path / "b.svg").read_bytes()
    assert set(ElementTree.parse(tmp_path / "a.svg").getroot().itertext()) >= {
        *labels[:3],
        r"\x1b[0m",
        "請求書",
    }


def test_a_png_spells_out_a_character_that_no_font_has(plot, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(
        fontManager, "ttflist", [font for font in fontManager.ttflist if "DejaVu" in font.name]
    )
    (axes,) = plot("report", write(tmp_path, [("請", "請"), ("é", "é")]), *COLUMNS, out="out.png")
    assert texts(axes.get_yticklabels()) == ["é", r"\u8acb"]
    assert "An .svg keeps them" in capsys.readouterr().err


def test_a_table_too_large_for_a_summary_is_still_drawn(plot, tmp_path, capsys):
    (axes,) = plot("report", write(tmp_path, [(index, index) for index in range(128)]), *COLUMNS, "--json")
    assert axes.images[0].get_array().shape[:2] == (128, 128)
    assert '"matrix": 128' in capsys.readouterr().out


def test_past_128_labels_the_report_stands_and_the_plot_fails(tmp_path, capsys):
    file = tmp_path / write(tmp_path, [(index, index) for index in range(129)])
    assert main(["report", str(file), *COLUMNS, "--plot", str(tmp_path / "out.png")]) == 1
    out, err = capsys.readouterr()
    assert "Accuracy" in out
    assert "at most 128 labels, and this table has 129" in err
    assert not (tmp_path / "out.png").exists()


def test_counts_past_64_bits_are_drawn(plot, tmp_path):
    file = write(tmp_path, [("a", "a", 9 * 10**18)] * 3 + [("b", "a", 9 * 10**18)])
    assert texts(plot("report", file, *COLUMNS, "--count", "x")[0].texts)[0] == f"{27 * 10**18:,}"
    (axes,) = plot("report", file, *COLUMNS, "--count", "x", "--rates", "column")
    assert texts(axes.texts) == ["75.0%", "", "25.0%", ""]


def test_thresholds_are_marked_on_both_curves(plot):
    flags = ["--actual", "actual", "--score", "score_8", "--positive", "8", "--min-precision", "0.8"]
    roc, precision_recall = plot("thresholds", DIGITS, *flags)
    assert marks(roc) == {
        "chosen: ≥ 0.279": (33 / 1342, 137 / 158),
        "cautious: ≥ 0.421": (19 / 1342, 124 / 158),
    }
    assert marks(precision_recall)["chosen: ≥ 0.279"] == (137 / 158, 137 / 170)
    for axes in (roc, precision_recall):
        assert set(marks(axes).values()) <= set(map(tuple, axes.lines[0].get_xydata()))


def test_confidence_draws_its_bins_and_its_threshold(plot):
    flags = ["--confidence", "confidence", "--max-risk", "0.1"]
    reliability, risk = plot("confidence", *TICKETS, *flags)
    assert texts(reliability.texts) == ["1", "2", "1", "1", "3"]
    assert marks(risk) == {"chosen: ≥ 0.7": (5 / 9, 0)}


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        (["thresholds", "--actual", "actual", "--score", "x", "--positive", "a"], "every sample is of the"),
        (["confidence", *COLUMNS, "--confidence", "x"], "no sample was answered"),
    ],
)
def test_an_undefined_curve_gives_its_reason(plot, tmp_path, words, reason):
    panels = plot(*words, write(tmp_path, [("a", "", 0.5), ("a", "", 0.7)]))
    assert [reason in axes.texts[0].get_text() for axes in panels] == [True, True]

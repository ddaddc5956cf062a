"""A figure in the project's style, saved when its block ends. It needs no pyplot, backend or display."""

import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from matplotlib import font_manager, style
from matplotlib.figure import Figure

from confusion_tools.cli.escapes import escaped, visible
from confusion_tools.cli.plots import PlotError

# From the palette of Okabe and Ito, which colour-blind readers can tell apart.
BLUE, ORANGE, GREEN, GREY = "#0072b2", "#d55e00", "#009e73", "#767676"

_FONT = "DejaVu Sans"
_STYLE = {
    "font.size": 10,
    "axes.titlesize": 11,
    "legend.frameon": False,
    "savefig.dpi": 150,
    "savefig.bbox": "tight",
    "savefig.pad_inches": 0.15,
    # A $ in a label is not the start of a formula.
    "text.parse_math": False,
    # Text stays text, in the viewer's fonts, and the same plot is the same bytes.
    "svg.fonttype": "none",
    "svg.hashsalt": "confusion-tools",
}


class Canvas:
    def __init__(self, undrawable: set[str]) -> None:
        self.figure = Figure()
        self._undrawable = {ord(character): escaped(character) for character in undrawable}

    def legible(self, text: str) -> str:
        """Codes tell two labels apart where empty boxes would not."""
        return visible(text).translate(self._undrawable)


@contextmanager
def open_canvas(destination: str, texts: Iterable[str]) -> Iterator[Canvas]:
    """`texts` are all that comes from the person or the file, and may need other fonts."""
    is_svg = Path(destination).suffix.lower() == ".svg"
    families, undrawable = _fonts_for(set(visible("".join(texts))))
    with (
        style.context(["default", _STYLE, {"font.family": [*families, "sans-serif"]}]),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "Glyph .* missing")
        canvas = Canvas(set() if is_svg else undrawable)
        yield canvas
        try:
            canvas.figure.savefig(destination, metadata={"Date": None} if is_svg else None)
        except OSError as error:
            raise PlotError(f"Cannot write {destination}: {error.strerror or error}.") from None
    print(f"Drew {visible(destination)}", file=sys.stderr)
    if undrawable and not is_svg:
        print(
            "No installed font has all its characters, so some are codes. An .svg keeps them.",
            file=sys.stderr,
        )


def _fonts_for(characters: set[str]) -> tuple[list[str], set[str]]:
    """The installed families that draw the characters, and the characters that none does."""
    regular = {
        font.name
        for font in font_manager.fontManager.ttflist
        # Last Resort has a box for every character.
        if font.style == "normal" and font.weight == 400 and not font.name.startswith("Last Resort")
    }
    families = []
    for family in [_FONT, *sorted(regular - {_FONT})]:
        if not characters:
            break
        font = font_manager.get_font(font_manager.findfont(font_manager.FontProperties(family=[family])))
        if drawn := {character for character in characters if font.get_char_index(ord(character))}:
            families.append(family)
            characters = characters - drawn
    return list(dict.fromkeys([_FONT, *families])), characters

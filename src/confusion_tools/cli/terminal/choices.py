"""What `thresholds` and `confidence` share: the advice on a threshold, and a few points of the curve."""

from collections.abc import Callable, Sequence

from confusion_tools.cli.figures import Json, amount, percent, threshold
from confusion_tools.cli.terminal.page import Column, Page, ratio_column

_CURVE_ROWS = 10


def add_choices(
    page: Page, result: Json, goal: str, effect: Callable[[Json], str], ratios: Sequence[str], counts: Json
) -> None:
    """`effect` says what a choice does. `counts` has the heading of each count in a choice."""
    chosen, cautious = result["chosen"], result["cautious"]
    page.section(f"For {goal}")
    if not chosen:
        page.say("No threshold meets that target on this data.")
        return
    if cautious:
        page.say(
            f"Use the cautious threshold: {effect(cautious)}. Its whole interval meets the target, so it "
            "is likely, though not sure, to hold on new data like this."
        )
    else:
        page.say(
            f"No threshold can be relied on. On this data {effect(chosen)}, but its interval reaches "
            "past the target. Label more samples, or ease the target."
        )
    page.section()
    picks = {name: result[name] for name in ("cautious", "chosen") if result[name]}
    figures = [Column("threshold", [threshold(pick["threshold"]) for pick in picks.values()])]
    figures += [ratio_column(name, [pick[name] for pick in picks.values()]) for name in ratios]
    figures += [
        Column(head, [amount(pick[name]) for pick in picks.values()]) for name, head in counts.items()
    ]
    page.table([Column("", list(picks))], figures)
    if chosen != cautious:
        page.note("Chosen is the best on this data. On new data it misses about half the time.")


def add_curve(page: Page, curve: list[Json], headings: dict[str, str]) -> None:
    if not curve:
        return
    last = len(curve) - 1
    shown = [
        curve[index] for index in sorted({row * last // (_CURVE_ROWS - 1) for row in range(_CURVE_ROWS)})
    ]
    page.section("Along the curve")
    figures = [
        Column("threshold", [threshold(at["threshold"]) if "threshold" in at else "huge" for at in shown])
    ]
    figures += [Column(heading, [percent(at[name]) for at in shown]) for name, heading in headings.items()]
    page.table([Column("", [""] * len(shown))], figures)

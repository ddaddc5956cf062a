"""Numbers as people read them. Rounding never turns a near miss into none or all."""

from collections.abc import Collection
from math import nextafter
from typing import Any

Json = dict[str, Any]
# A count or a weight. An integer past 2^53 − 1 is decimal text.
Amount = int | float | str

UNDEFINED = "undefined"
_MAX_EXTRA_DECIMALS = 3
# Past 2^53 samples, the share of all but one is 1 as a double.
_NEARLY_ALL = nextafter(1, 0)


def number(amount: Amount) -> int | float:
    return int(amount) if isinstance(amount, str) else amount


def omitted(result: Json, name: str) -> int:
    return int(result.get("omitted", {}).get(name, 0))


def unit(given: Json) -> str:
    """What the amounts in the result of this input are."""
    return "weight" if "weight" in given else "samples"


def class_count(report: Json) -> int:
    """The classes come first in `labels`. Those that follow have a column, and no samples in their row."""
    return len(report["classes"]) + omitted(report, "classes")


def amount(value: Amount) -> str:
    value = number(value)
    if value == int(value):
        return f"{int(value):,}"
    return f"{value:,.1f}" if value >= 100 else f"{value:.4g}"


def counted(value: Amount, noun: str, plural: str = "") -> str:
    return f"{amount(value)} {noun if value == 1 else plural or noun + 's'}"


def rounded(value: float, decimals: int, landmarks: Collection[float] = (-1, 0, 1)) -> str:
    """Takes more decimals, and at last a < or >, rather than pass for a landmark that it is not."""
    for places in range(decimals, decimals + _MAX_EXTRA_DECIMALS + 1):
        text = f"{value:.{places}f}"
        if value in landmarks or float(text) not in landmarks:
            return text
    landmark, step = float(text), 10.0**-places
    return f">{landmark - step:.{places}f}" if value < landmark else f"<{landmark + step:.{places}f}"


def points(share: float) -> str:
    return rounded(100 * share, 1, (-100, 0, 100))


def percent(share: float | None) -> str:
    return UNDEFINED if share is None else f"{points(share)}%"


def target(share: float) -> str:
    """As the person gave it, so with no rounding and no added zeros."""
    return f"{100 * share:.12g}%"


def ratio_value(ratio: Json) -> str:
    nearly_all = ratio["value"] == 1 and ratio.get("exact", "1") != "1"
    return percent(_NEARLY_ALL if nearly_all else ratio["value"])


def ratio_interval(ratio: Json) -> str:
    if "interval" not in ratio:
        return ""
    low, high = ratio["interval"]
    return f"[{points(min(low, _NEARLY_ALL))}, {points(high)}]"


def ratio(ratio: Json) -> str:
    return f"{ratio_value(ratio)} {ratio_interval(ratio)}".rstrip()


def coefficient(figure: Json) -> str:
    """For a figure that is no share of samples, such as kappa or an area."""
    if figure["value"] is None:
        return UNDEFINED
    ends = ", ".join(rounded(end, 3) for end in figure.get("interval") or ())
    return rounded(figure["value"], 3) + (f" [{ends}]" if ends else "")


def threshold(value: float) -> str:
    """Every digit, since a rounded threshold accepts other samples."""
    return repr(value).removesuffix(".0")


def p_value(value: float, level: float) -> str:
    return "p < 0.0001" if value < 0.0001 else f"p = {rounded(value, 4 if value < 0.01 else 3, (level, 1))}"

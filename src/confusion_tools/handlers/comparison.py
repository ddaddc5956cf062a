"""Whether one model is more accurate than another, on the same samples."""

from math import fsum, sqrt

from confusion_tools.handlers.fitting import fits, fitted
from confusion_tools.handlers.ratios import ratio, wilson_interval
from confusion_tools.handlers.tables import Json

# By whether the model, and the baseline, is right.
_OUTCOMES = {
    (True, True): "bothRight",
    (True, False): "fixed",
    (False, True): "broken",
    (False, False): "neitherRight",
}
_POLICY = "An abstention is not right. The interval is 95%; it and pValue assume independent samples."
# Smaller doubles lose digits.
_NEGLIGIBLE = 1e-305


def compare(paired: Json) -> Json:
    classes = [
        {"label": label, "total": 0} | dict.fromkeys(_OUTCOMES.values(), 0) for label in paired["labels"]
    ]
    for index, model_is_right, baseline_is_right, count in paired["outcomes"]:
        classes[index][_OUTCOMES[model_is_right, baseline_is_right]] += count
        classes[index]["total"] += count
    totals = {name: sum(counts[name] for counts in classes) for name in ("total", *_OUTCOMES.values())}
    total, both, fixed, broken, neither = totals.values()
    result: Json = totals | {
        "accuracy": ratio(both + fixed, total, "there are no samples"),
        "baselineAccuracy": ratio(both + broken, total, "there are no samples"),
        "difference": {
            "value": (fixed - broken) / total,
            "interval": paired_interval(both, fixed, broken, neither),
        },
        "pValue": mcnemar(fixed, broken),
        "rejected": paired["rejected"],
        "baselineRejected": paired["baselineRejected"],
        "policy": _POLICY,
        "classes": classes,
    }
    result |= paired["provenance"]
    if not fits(result):
        classes.sort(key=lambda counts: (counts["fixed"] - counts["broken"], -counts["broken"]))
    return fitted(result, "classes")


def paired_interval(both: int, fixed: int, broken: int, neither: int) -> list[float]:
    """Method 10 of Newcombe (1998), for accuracy − baseline accuracy."""
    total, model, baseline = both + fixed + broken + neither, both + fixed, both + broken
    model_low, model_high = (abs(end - model / total) for end in wilson_interval(model, total))
    baseline_low, baseline_high = (abs(end - baseline / total) for end in wilson_interval(baseline, total))
    association: float = both * neither - fixed * broken
    if association > 0:
        association = max(0, association - total / 2)
    margins = model * (total - model) * baseline * (total - baseline)
    phi = association / sqrt(margins) if margins else 0

    def combined(first: float, second: float) -> float:
        return sqrt(max(0, first**2 - 2 * phi * first * second + second**2))

    difference = (fixed - broken) / total
    low, high = (
        difference - combined(model_low, baseline_high),
        difference + combined(model_high, baseline_low),
    )
    return [max(-1.0, low), min(1.0, high)]


def mcnemar(fixed: int, broken: int) -> float:
    """The exact two-sided p-value, in O(√n) steps.

    Binomial coefficients are taken relative to the middle one, each from its neighbour, until they vanish.
    Their sum stands in for 2ⁿ, so no factorial is needed.
    """
    tosses, fewer = fixed + broken, min(fixed, broken)
    middle = tosses // 2
    if fewer == middle:
        return 1.0
    terms = [1.0]
    for heads in range(middle, 0, -1):
        terms.append(terms[-1] * heads / (tosses - heads + 1))
        if terms[-1] < _NEGLIGIBLE:
            break
    half = fsum(terms) - (0 if tosses % 2 else 0.5)  # an even count has one middle term, shared by the halves
    return fsum(terms[middle - fewer :]) / half

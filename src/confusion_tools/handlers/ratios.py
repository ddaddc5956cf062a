"""A ratio as results show it: its value, exact fraction and Wilson interval, or null with the reason."""

from math import gcd
from typing import Any

from confusion_tools.handlers.tables import Json

# The 97.5th percentile of the standard normal distribution.
Z_95 = 1.959963984540054
_Z_SQUARED = Z_95 * Z_95


def undefined(reason: str) -> Json:
    return {"value": None, "reason": reason}


def ratio(part: Any, whole: Any, reason: str, counted: bool = True, interval: bool = True) -> Json:
    """Weights are not `counted`: they are no sample size, so they get a value alone."""
    if not whole:
        return undefined(reason)
    if not counted:
        return {"value": part / whole}
    divisor = gcd(part, whole)
    exact = str(part // divisor) if whole == divisor else f"{part // divisor}/{whole // divisor}"
    if not interval:
        return {"value": part / whole, "exact": exact}
    return {"value": part / whole, "exact": exact, "interval": wilson_interval(part, whole)}


def wilson_interval(part: int, whole: int) -> list[float]:
    low, high = wilson_bounds(part, whole)
    value = part / whole
    return [min(low, value), 1.0 if part == whole else min(max(high, value), 1.0)]


def wilson_bounds(part: Any, whole: Any) -> tuple[Any, Any]:
    """For numbers or arrays. The low end comes from the product of the two, so that nothing cancels."""
    share = part / whole
    far = part + _Z_SQUARED / 2 + Z_95 * (share * (whole - part) + _Z_SQUARED / 4) ** 0.5
    return share * part / far, far / (whole + _Z_SQUARED)

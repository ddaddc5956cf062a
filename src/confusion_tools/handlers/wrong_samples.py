"""A page of samples, with the offset of the next."""

from confusion_tools.handlers.fitting import fitted
from confusion_tools.handlers.tables import Json


def wrong_samples(page: Json) -> Json:
    total = page["total"]
    result = fitted(
        {"total": total, "nextOffset": total, "samples": page["samples"]} | page["provenance"], "samples"
    )
    result["nextOffset"] = page["offset"] + len(result["samples"])
    if result["nextOffset"] >= total:
        del result["nextOffset"]
    return result

"""The function behind split_bill. Its input has passed the schema already."""

from confusion_tools import ToolError


def split_bill(bill):
    # JSON Schema takes 2.0 for an integer.
    cents = int(bill["cents"])
    shares = [int(payer.get("shares", 1)) for payer in bill["payers"]]
    total = sum(shares)
    if total == 0:
        raise ToolError("invalid_input", "Every payer has 0 shares; wanted at least one above 0.", "/payers")
    owed = [cents * share // total for share in shares]
    by_remainder = sorted(range(len(shares)), key=lambda index: -(cents * shares[index] % total))
    for index in by_remainder[: cents - sum(owed)]:
        owed[index] += 1
    names = [payer["name"] for payer in bill["payers"]]
    return {"payments": [{"name": name, "cents": due} for name, due in zip(names, owed, strict=True)]}

"""What became of every row: how it was read, and whether it was merged, unknown or left unscored."""

from confusion_tools.cli.figures import Json, amount, counted, omitted
from confusion_tools.cli.rewording import in_flags
from confusion_tools.cli.terminal.page import Column, Page

_LISTED = 10
_UNSCORED = {"unlabelled": "with no actual label", "unmatched": "with an id that the other file lacks"}
_READINGS = {"readAs": "path", "actualReadAs": "actualPath", "baselineReadAs": "baselinePath"}
_UNKNOWN_LISTS = {"unknownPredictions": "Predictions", "baselineUnknownPredictions": "Baseline predictions"}
_DELIMITERS = {"\t": "tabs", ";": "semicolons"}


def open_page(title: str, result: Json, given: Json) -> Page:
    """Warnings come first, since they put every figure in doubt."""
    page = Page(title)
    for warning in result.get("warnings", ()):
        page.section()
        page.say(f"Warning: {in_flags(warning, [*given, 'rename', 'count'])}", "yellow")
    return page


def add_provenance(page: Page, result: Json, given: Json) -> None:
    if merged := listed(result, "merged", given):
        page.section("Spellings that were merged")
        sides = [Column(side, [entry[side] for entry in merged]) for side in ("from", "to")]
        page.table(sides, [_counts(merged)])
        say_rest(page, result, "merged", len(merged))
    for name, whose in _UNKNOWN_LISTS.items():
        if unknown := listed(result, name, given):
            page.section(f"{whose} that are no class, counted as {given.get('unknownAs', 'wrong')}")
            page.table([Column("value", [entry["value"] for entry in unknown])], [_counts(unknown)])
            say_rest(page, result, name, len(unknown))
            if "unknownAs" not in given:
                page.note("--rename maps one to a class, and --reject-labels makes it an abstention.")
    page.section()
    page.say(_accounting(result["accounting"], given))
    for name, path in _READINGS.items():
        if name in result:
            add_reading(page, result[name], given[path])
    if "weight" in given:
        page.note("Weights get no intervals, which need a count of independent samples.")
    else:
        page.note("Brackets hold 95% intervals, which assume independent samples.")


def add_reading(page: Page, reading: Json, path: str) -> None:
    """Says nothing of a plain file, read in the plain way."""
    encoding, delimiter = reading.get("encoding", "utf-8"), reading.get("delimiter", ",")
    is_named = delimiter == "\t" and ".tsv" in path.lower()
    notable = {
        f"from {reading.get('files', 1):,} files": reading.get("files", 1) > 1,
        f'from the sheet "{reading.get("sheet")}"': "sheet" in reading,
        f"as {encoding}": encoding != "utf-8",
        f"with {_DELIMITERS.get(delimiter, repr(delimiter))} between fields": delimiter != ","
        and not is_named,
        f"with its header on line {reading.get('headerLine')}": reading.get("headerLine", 1) > 1,
        "with row names in the first column": reading.get("rowNames"),
    }
    if ways := [way for way, applies in notable.items() if applies]:
        page.say(f"{path} was read {', '.join(ways)}.")


def listed(result: Json, name: str, given: Json) -> list[Json]:
    entries: list[Json] = result.get(name, [])
    return entries if given.get("detail") == "full" else entries[:_LISTED]


def say_rest(page: Page, result: Json, name: str, shown: int, advice: str = "") -> None:
    if rest := len(result[name]) + omitted(result, name) - shown:
        page.note(f"… and {rest:,} more{advice}")


def _counts(entries: list[Json]) -> Column:
    return Column("times", [amount(entry["count"]) for entry in entries])


def _accounting(accounting: Json, given: Json) -> str:
    left_out = [f"{accounting[name]:,} {why}" for name, why in _UNSCORED.items() if accounting[name]]
    read = f"Read {counted(accounting['read'], 'row')}"
    text = f"{read}, and left none out."
    if left_out:
        text = f"{read}: scored {accounting['scored']:,}, and left out {' and '.join(left_out)}."
    if missing := accounting["missing"]:
        fate = "Counted as rejected" if given.get("missingAs") == "rejected" else "Skipped"
        text += f" {fate}: {counted(missing, 'labelled sample')} that a joined file has no row for."
    if unmatched := accounting.get("baselineUnmatched"):
        text += f" Left out {counted(unmatched, 'row')} of the baseline with an id that the truth lacks."
    return text

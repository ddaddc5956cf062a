"""Refuses what would give a wrong result: the wrong column, a row that is no sample, unfit numbers."""

from confusion_tools.files.classes import REJECTED
from confusion_tools.files.numbers import NUMBER_KINDS, may_group_thousands
from confusion_tools.files.rows import REPEATED_HEADER
from confusion_tools.files.samples import Samples
from confusion_tools.files.source import NUMBER_CELL
from confusion_tools.files.sql import literal
from confusion_tools.runtime.errors import ToolError, listing, quote


def check_samples(samples: Samples) -> None:
    for column in samples.predictions:
        _check_some_prediction_is_a_class(samples, column)
    _check_header_is_not_repeated(samples)
    _check_totals_are_no_class(samples)
    if samples.number_field:
        _check_numbers(samples, samples.number_field)


def _check_some_prediction_is_a_class(samples: Samples, column: str) -> None:
    if samples.session.rows(f"SELECT 1 FROM coded WHERE {column}_code >= 0 LIMIT 1"):
        return
    unknown = samples.session.rows(
        f"""SELECT {column}_value FROM coded WHERE {column}_is_unknown
        GROUP BY 1 ORDER BY sum(rows) DESC, 1 LIMIT 12"""
    )
    if unknown:
        raise ToolError(
            "invalid_input",
            f"No prediction is a class. The commonest are {listing([value for (value,) in unknown])}, and "
            f"the classes are {listing(samples.classes.labels)}. Check the column, or map one to the other "
            'with rename: [{"from": ..., "to": ...}].',
            f"/{column}",
        )


def _check_header_is_not_repeated(samples: Samples) -> None:
    """Files that were joined end to end repeat their header, which would become a class."""
    if samples.rows.is_joined or not samples.predictions or samples.rules.labels:
        return
    table = samples.rows.tables["path"]
    actual, predicted = (table.heading(samples.columns[alias]).strip() for alias in ("actual", "predicted"))
    if (code := samples.classes.index.get(actual)) is None:
        return
    is_header = f"predicted_value IS NOT DISTINCT FROM {literal(predicted)}"
    if samples.session.row(f"SELECT bool_and({is_header}) FROM coded WHERE actual_code = {code}")[0]:
        (row,) = samples.session.row(
            f"SELECT min(row) FROM {samples.coded_rows(numbered=True)} WHERE actual_code = {code}"
        )
        raise table.first.file.fault(
            f"row {row} {REPEATED_HEADER}, or give missingLabels: [{quote(actual)}]."
        )


def _check_totals_are_no_class(samples: Samples) -> None:
    if samples.rules.labels:
        return
    total = samples.rows.table_of("actual").total_of(samples.columns["actual"])
    if total is None or (code := samples.classes.index.get(total)) is None:
        return
    if samples.session.row(f"SELECT sum(rows) FROM coded WHERE actual_code = {code}") == (1,):
        raise ToolError(
            "ambiguous_labels",
            f"The last row looks like a row of totals, and no other has the actual value {quote(total)}. If "
            f"it is no sample, give missingLabels: [{quote(total)}]. If it is, list every class in labels.",
            "/actual",
        )


def _check_numbers(samples: Samples, field: str) -> None:
    kind = NUMBER_KINDS[field]
    needed = "true" if kind.needed_when_rejected else f"predicted_code <> {REJECTED}"
    has_row = samples.rows.has_row(NUMBER_CELL)
    unfit, has_comma, lacks_row = samples.session.row(
        f"""SELECT bool_or(unfit AND {has_row}), bool_or(has_comma), bool_or(NOT {has_row})
        FROM coded WHERE {needed}"""
    )
    if lacks_row and kind.total:
        message = f'A missing sample has no {field}. Put that column beside the truth, or give "skipped".'
        raise ToolError("invalid_input", message, "/missingAs")
    needed += f" AND {has_row}"
    if unfit:
        _refuse_first(samples, field, f"{needed} AND ({kind.fits}) IS NOT true", f"wanted {kind.wanted}")
    if has_comma:
        # 1,234 is a decimal if another cell, or the semicolons that go with decimal commas, show it.
        proof = f"{needed} AND has_comma AND NOT {may_group_thousands(',')}"
        is_proven = samples.rows.table_of(NUMBER_CELL).read_as.get("delimiter") == ";" or bool(
            samples.session.rows(f"SELECT 1 FROM {samples.coded_rows()} WHERE {proof} LIMIT 1")
        )
        doubtful = f"{needed} AND {may_group_thousands('.' if is_proven else ',')}"
        advice = "that mark may separate thousands or decimals. Save the column with decimal points alone"
        if samples.session.rows(f"SELECT 1 FROM {samples.coded_rows()} WHERE {doubtful} LIMIT 1"):
            _refuse_first(samples, field, doubtful, advice)


def _refuse_first(samples: Samples, field: str, condition: str, advice: str) -> None:
    sample_id = "id" if "id" in samples.request else "NULL"
    row, found_id, cell = samples.session.row(
        f"""SELECT row, {sample_id}, CAST({NUMBER_CELL} AS VARCHAR) FROM {samples.coded_rows(numbered=True)}
        WHERE {condition} ORDER BY ALL LIMIT 1"""
    )
    place = samples.rows.place(NUMBER_CELL, row, found_id)
    found = f"has {quote(cell)}" if cell and cell.strip() else "is empty"
    file = samples.rows.table_of(NUMBER_CELL).first.file._replace(pointer=f"/{field}")
    raise file.fault(f"in {place}, column {quote(samples.request[field])} {found}; {advice}.")

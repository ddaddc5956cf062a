"""Boils two prediction columns down to who was right, class by class."""

from confusion_tools.files.classes import REJECTED
from confusion_tools.files.provenance import read_samples
from confusion_tools.files.reading import Json, Reading, reader


@reader
def read_outcomes(reading: Reading) -> Json:
    samples, provenance = read_samples(reading)
    outcomes = samples.session.rows(
        """SELECT actual_code, predicted_code = actual_code, baseline_code = actual_code,
            CAST(sum(rows) AS BIGINT) FROM coded GROUP BY ALL"""
    )
    rejected, baseline_rejected = samples.session.row(
        f"""SELECT sum(if(predicted_code = {REJECTED}, rows, 0)), sum(if(baseline_code = {REJECTED}, rows, 0))
        FROM coded"""
    )
    return {
        "labels": samples.classes.labels,
        "outcomes": outcomes,
        "rejected": rejected,
        "baselineRejected": baseline_rejected,
        "provenance": provenance,
    }

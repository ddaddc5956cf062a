"""Counts a prediction file's cells in DuckDB, with no check and no report."""

import json
import sys

import duckdb

duckdb.execute("SET enable_progress_bar = false")
path = sys.argv[1].replace("'", "''")
total, correct = duckdb.execute(
    f"""SELECT sum(samples), sum(samples) FILTER (actual = predicted)
    FROM (SELECT actual, predicted, count(*) AS samples FROM '{path}' GROUP BY ALL)"""
).fetchone()
print(json.dumps({"result": {"total": total, "correct": correct}}))

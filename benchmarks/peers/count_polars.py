"""Counts a prediction file's cells in Polars, with no check and no report."""

import json
import sys

import polars as pl

path = sys.argv[1]
scan = {"csv": pl.scan_csv, "jsonl": pl.scan_ndjson, "parquet": pl.scan_parquet}[path.rpartition(".")[2]]
cells = scan(path).group_by("actual", "predicted").len().collect()
correct = cells.filter(pl.col("actual") == pl.col("predicted"))
print(json.dumps({"result": {"total": cells["len"].sum(), "correct": correct["len"].sum()}}))

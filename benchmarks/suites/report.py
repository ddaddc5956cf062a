"""`predictions_report`, as a whole process. The bare counts only group by actual and predicted.

Ratios are required of the large files: on a small one, every contender's time is its imports.
"""

from functools import partial
from importlib.util import find_spec
from pathlib import Path

import orjson

from benchmarks.datasets import predictions
from benchmarks.processes import ours, peer, whole_process
from benchmarks.race import OURS, QUICK, BenchmarkError, Contender, Effort, race
from benchmarks.scoreboard import Faster, Scoreboard
from confusion_tools.runtime.limits import MAX_RESULT_CHARACTERS

PYCM, SKLEARN, DUCKDB, POLARS = "pandas + PyCM", "pandas + scikit-learn", "bare DuckDB", "bare Polars"
_SCRIPTS = {PYCM: "report_pycm", SKLEARN: "report_sklearn", DUCKDB: "count_duckdb", POLARS: "count_polars"}
_NEAR_DUCKDB = Faster(DUCKDB, 1 / 1.5)
_TARGETS = [Faster(PYCM, 3), _NEAR_DUCKDB, Faster(POLARS, 1, is_goal=True)]
_MEGABYTES = 500
_SMALL, _LARGE, _HUGE = 1000, 5_000_000, 50_000_000


def run(board: Scoreboard, effort: Effort) -> str:
    race(contenders(predictions(_SMALL)), 1)  # warms the disk cache and the bytecode
    large = 50_000 if effort is QUICK else _LARGE
    slow_reader = _without_pandas("it holds every parsed record, in gigabytes")
    no_reader = {} if find_spec("pyarrow") else _without_pandas("it reads Parquet only with pyarrow")
    for rows, case, options, skipped in [
        (_SMALL, "20 classes, CSV", {}, {}),
        (large, "20 classes, CSV", {}, {}),
        (large, "20 classes, JSON Lines", {"suffix": "jsonl"}, slow_reader),
        (
            large,
            "20 classes, Parquet",
            {"suffix": "parquet"},
            {SKLEARN: "it takes a minute or more"} | no_reader,
        ),
        (large, "10,000 classes, CSV", {"classes": 10_000}, _without_pandas("its dense table has 10⁸ cells")),
        (
            large,
            "free-text predictions, CSV",
            {"free_text": True},
            _without_pandas("each text becomes a class"),
        ),
    ]:
        running = {
            name: start
            for name, start in contenders(predictions(rows, **options)).items()
            if name not in skipped
        }
        runs = race(running, effort.slow_rounds, once=[SKLEARN])
        if len(orjson.dumps(runs[OURS].answer).decode()) > MAX_RESULT_CHARACTERS:
            raise BenchmarkError(f"the reply for {case} has more than {MAX_RESULT_CHARACTERS:,} characters")
        board.add(f"{rows:,} rows, {case}", runs, _TARGETS if rows == large else [], _MEGABYTES, skipped)
    return board.take_table()


def run_huge(board: Scoreboard, effort: Effort) -> str:
    every = contenders(predictions(_HUGE))
    runs = race({name: every[name] for name in (OURS, DUCKDB)}, effort.slow_rounds)
    skipped = _without_pandas("it needs gigabytes") | {POLARS: "it needs gigabytes"}
    board.add(f"{_HUGE:,} rows, 20 classes, CSV", runs, [_NEAR_DUCKDB], _MEGABYTES, skipped)
    return board.take_table()


def contenders(file: Path) -> dict[str, Contender]:
    request = orjson.dumps({"path": file.name, "actual": "actual", "predicted": "predicted"})
    own = partial(whole_process, ours("call", "predictions_report", "--root", file.parent), request)
    return {OURS: own} | {
        name: partial(whole_process, peer(script, file)) for name, script in _SCRIPTS.items()
    }


def _without_pandas(reason: str) -> dict[str, str]:
    return {PYCM: reason, SKLEARN: reason}

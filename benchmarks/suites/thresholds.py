"""`predictions_thresholds` on distinct scores, as a whole process.

The peer gives the two areas. Ours also gives DeLong's interval, the curve and two thresholds.
"""

from functools import partial

import orjson

from benchmarks.datasets import scores
from benchmarks.processes import ours, peer, whole_process
from benchmarks.race import OURS, QUICK, Effort, race
from benchmarks.scoreboard import Faster, Scoreboard

SKLEARN = "pandas + scikit-learn"


def run(board: Scoreboard, effort: Effort) -> str:
    rows = 50_000 if effort is QUICK else 5_000_000
    file = scores(rows)
    request = {
        "path": file.name,
        "actual": "actual",
        "score": "score",
        "positive": "yes",
        "minPrecision": 0.8,
    }
    command = ours("call", "predictions_thresholds", "--root", file.parent)
    contenders = {
        OURS: partial(whole_process, command, orjson.dumps(request)),
        SKLEARN: partial(whole_process, peer("areas_sklearn", file)),
    }
    board.add(f"{rows:,} rows, CSV", race(contenders, effort.slow_rounds), [Faster(SKLEARN, 2)], 1000)
    return board.take_table()

"""Column rates over JSON Lines, per call. The limit only parses each request and writes a kept reply.

The peers flush after each reply; `serve` flushes when no request is waiting. Memory is the peak so far.
"""

from contextlib import ExitStack
from functools import partial
from itertools import product

from benchmarks.inputs import table_input
from benchmarks.processes import LineServer, ours, peer, request_line, whole_process
from benchmarks.race import OURS, Effort, race, repeated
from benchmarks.scoreboard import Faster, Scoreboard

TOOL = "confusion_column_rates"
JSONSCHEMA, PYDANTIC, LIMIT = "jsonschema + NumPy", "pydantic + NumPy", "the limit"
COMMANDS = {
    OURS: ours("serve"),
    JSONSCHEMA: peer("serve_jsonschema"),
    PYDANTIC: peer("serve_pydantic"),
    LIMIT: peer("serve_limit"),
}
_MEGABYTES = 100
_PIPELINED_TARGETS = {
    3: [Faster(JSONSCHEMA, 8), Faster(PYDANTIC, 1), Faster(PYDANTIC, 2, is_goal=True)],
    16: [Faster(JSONSCHEMA, 25), Faster(PYDANTIC, 1), Faster(PYDANTIC, 2, is_goal=True)],
    128: [Faster(JSONSCHEMA, 25), Faster(PYDANTIC, 1), Faster(LIMIT, 1 / 1.25, is_goal=True)],
}


def run(board: Scoreboard, effort: Effort) -> str:
    with ExitStack() as running:
        servers = {name: running.enter_context(LineServer(command)) for name, command in COMMANDS.items()}
        for server in servers.values():
            server.one_at_a_time(TOOL, table_input(128), 1)  # so that no import is taken for a slow call
        for labels, cells in product(_PIPELINED_TARGETS, ["counts", "weights"]):
            table = table_input(labels, cells)
            for manner, calls, targets in [
                ("pipelined", LineServer.pipelined, _PIPELINED_TARGETS[labels]),
                # Waking two processes costs every contender the same, which caps any ratio.
                ("one at a time", LineServer.one_at_a_time, [Faster(PYDANTIC, 1)]),
            ]:
                contenders = {
                    name: repeated(partial(calls, server, TOOL, table), effort)
                    for name, server in servers.items()
                }
                board.add(
                    f"{labels} labels, {cells}, {manner}",
                    race(contenders, effort.rounds),
                    targets,
                    _MEGABYTES,
                )
    line = request_line(TOOL, table_input(3))
    contenders = {name: partial(whole_process, command, line) for name, command in COMMANDS.items()}
    board.add(
        "a process for one request", race(contenders, effort.rounds), [Faster(PYDANTIC, 1.5)], _MEGABYTES
    )
    return board.take_table()

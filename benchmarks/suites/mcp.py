"""MCP over stdio, from a raw JSON-RPC client. The bare SDK checks nothing, and sends a kept reply.

Start-up lasts until the tools are listed. Memory is the peak so far.
"""

from contextlib import ExitStack
from functools import partial

from benchmarks.inputs import samples_input, table_input
from benchmarks.processes import Command, McpServer, ours, peer
from benchmarks.race import OURS, Effort, Run, race, repeated
from benchmarks.scoreboard import Faster, Scoreboard

FASTMCP, SDK = "FastMCP + NumPy + scikit-learn", "the bare SDK"
COMMANDS = {OURS: ours("mcp"), FASTMCP: peer("mcp_fastmcp"), SDK: peer("mcp_bare")}


def run(board: Scoreboard, effort: Effort) -> str:
    with ExitStack() as running:
        servers = {name: running.enter_context(McpServer(command)) for name, command in COMMANDS.items()}
        for server in servers.values():
            server.start_up()
            server.one_at_a_time("confusion_column_rates", table_input(20), 1)
        starts = {name: partial(_start_up, command) for name, command in COMMANDS.items()}
        board.add("start-up", race(starts, effort.slow_rounds), [Faster(FASTMCP, 2)])
        for case, tool, input, times in [
            ("column rates, 3 labels", "confusion_column_rates", table_input(3), 1.5),
            ("column rates, 128 labels", "confusion_column_rates", table_input(128), 2),
            ("matrix, 10 samples", "confusion_matrix", samples_input(10), 1.5),
            ("matrix, 100,000 samples", "confusion_matrix", samples_input(100_000), 2),
        ]:
            contenders = {
                name: repeated(partial(server.one_at_a_time, tool, input), effort)
                for name, server in servers.items()
                if name != SDK or tool == "confusion_column_rates"
            }
            board.add(case, race(contenders, effort.rounds), [Faster(FASTMCP, times)])
    return board.take_table()


def _start_up(command: Command) -> Run:
    with McpServer(command) as server:
        return server.start_up()

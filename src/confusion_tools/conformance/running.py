"""Puts the cases to a server, one at a time.

The input stays open and the next case is held back, so each also tests that a reply is not delayed.
"""

import sys
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import count
from typing import Literal, NamedTuple

from confusion_tools.conformance.cases import Case, Expected, example_cases
from confusion_tools.conformance.judging import Reply, has_id, read_reply, reply_faults
from confusion_tools.conformance.protocol_cases import protocol_cases
from confusion_tools.conformance.schema_cases import schema_cases
from confusion_tools.conformance.server import Breakdown, Server, Silence
from confusion_tools.conformance.wording import excerpt, shown
from confusion_tools.runtime.catalogue import Spec

Status = Literal["passed", "failed", "skipped", "notRun"]

# Each costs a restart. A server that breaks down more often has one fault, met again and again.
_MAX_BREAKDOWNS = 10
_UNREACHABLE_CODES = ("forbidden_path", "bad_file")


class Verdict(NamedTuple):
    case: Case
    status: Status
    reasons: Sequence[str] = ()


def all_cases(specs: Sequence[Spec]) -> list[Case]:
    """The protocol's come last: they are the likeliest to hang a server, which ends the run."""
    ids = count(1)
    of_tools = [case for spec in specs for case in (*example_cases(spec, ids), *schema_cases(spec, ids))]
    return [*of_tools, *protocol_cases(ids)]


def run_cases(cases: Sequence[Case], command: Sequence[str] | None, timeout: float) -> list[Verdict]:
    """A verdict for every case. With no command, this implementation is tested."""
    with closing(_Run(cases, command, timeout)) as run:
        return [run.judge(case) for case in cases]


class _Run:
    def __init__(self, cases: Sequence[Case], command: Sequence[str] | None, timeout: float) -> None:
        self._command = command
        self._timeout = timeout
        self._packs = dict.fromkeys(
            case.spec.pack for case in cases if case.spec and not case.spec.is_builtin
        )
        self._server: Server | None = None
        self._has_replied = False
        self._breakdowns = 0
        self._stopped_because = ""
        self._reaches_samples: dict[Spec, bool] = {}

    def judge(self, case: Case) -> Verdict:
        if self._stopped_because:
            return Verdict(case, "notRun", [self._stopped_because])
        try:
            replies = list(self._exchange(case))
        except Breakdown as breakdown:
            self._recover_from(breakdown)
            return Verdict(case, "failed", [str(breakdown)])
        if case.spec and case.needs_samples and not self._probe(case.spec, case.replies[0], replies[0]):
            return Verdict(case, "skipped", [f"the server's first root is not {case.spec.samples}"])
        pairs = zip(replies, case.replies, strict=True)
        faults = [fault for reply, expected in pairs for fault in reply_faults(reply, expected, case.spec)]
        return Verdict(case, "failed" if faults else "passed", faults)

    def close(self) -> None:
        if self._server:
            self._server.stop()
        self._server = None

    def _exchange(self, case: Case) -> Iterator[Reply]:
        server = self._server_for(case)
        server.send(case.payload, then_close=case.ends_input)
        for expected in case.replies:
            line = server.receive()
            reply = read_reply(line)
            if reply is None:
                raise Breakdown(f"found a line on stdout that is no JSON object: {excerpt(line)}")
            # It may answer another request, and then so would every later one.
            if not has_id(reply, expected["ids"]):
                wanted = " or ".join(map(shown, expected["ids"]))
                raise Breakdown(f"wanted a reply with the id {wanted}; found {excerpt(line)}")
            self._has_replied = True
            yield reply
        if case.ends_input:
            server.expect_clean_exit()
            self.close()

    def _server_for(self, case: Case) -> Server:
        command = self._command or self._own_command(case.spec)
        if self._server is None or case.starts_input or (case.spec and command != self._server.command):
            self.close()
            self._server = Server(command, self._timeout)
        return self._server

    def _own_command(self, spec: Spec | None) -> list[str]:
        """Relative paths start at the first root, so each pack's samples need a process of their own."""
        # -P keeps the working directory's modules from hiding installed ones.
        command = [sys.executable, "-P", "-m", "confusion_tools", "serve"]
        command += [f"--tools={pack}" for pack in self._packs]
        return [*command, f"--root={spec.samples}"] if spec and spec.samples.is_dir() else command

    def _probe(self, spec: Spec, expected: Expected, reply: Reply) -> bool:
        """A tool's first example settles whether another's server can reach the files of them all."""
        error = reply.get("error")
        code = error.get("code") if isinstance(error, dict) else None
        is_unreachable = code in _UNREACHABLE_CODES and code not in expected.get("error", {}).get("codes", ())
        return not self._command or self._reaches_samples.setdefault(spec, not is_unreachable)

    def _recover_from(self, breakdown: Breakdown) -> None:
        self.close()
        self._breakdowns += 1
        if isinstance(breakdown, Silence):
            self._stopped_because = "the run stops at the first time-out"
        elif not self._has_replied:
            self._stopped_because = "the server did not answer its first request"
        elif self._breakdowns == _MAX_BREAKDOWNS:
            self._stopped_because = f"the server broke off or lost its place {_MAX_BREAKDOWNS} times"

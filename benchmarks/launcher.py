"""Runs a command, then adds a line to stderr with its seconds and its peak memory in bytes.

A child's peak starts at that of its parent, so the parent has to be this small process.
"""

import os
import sys
import time

started = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
seconds = time.perf_counter() - started
print(f"\n{seconds} {usage.ru_maxrss * (1 if sys.platform == 'darwin' else 1024)}", file=sys.stderr)
sys.exit(os.waitstatus_to_exitcode(status))

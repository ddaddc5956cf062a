"""A client of `confusion-tools serve`, in the standard library alone. Any language can do the same."""

import json
import subprocess
import sys
from itertools import count

COMMAND = [sys.executable, "-m", "confusion_tools", "serve"]
request_ids = count(1)

# One process serves any number of calls, and ends when its stdin is closed.
with subprocess.Popen(COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as server:

    def call(tool, input):
        request = {"id": next(request_ids), "tool": tool, "input": input}
        print(json.dumps(request), file=server.stdin, flush=True)
        return json.loads(server.stdout.readline())

    table = {"matrix": [[6, 1, 3], [0, 8, 2], [0, 0, 0]], "labels": ["cat", "dog", "unsure"]}
    print("Row rates:", call("confusion_row_rates", table)["result"]["rates"][:2])

    error = call("confusion_reject_column_partition", table | {"rejectLabel": "Unsure"})["error"]
    print(f"Refused, {error['code']} at {error['path']}: {error['message']}")

    parts = call("confusion_reject_column_partition", table | {"rejectLabel": "unsure"})["result"]
    print("Rejected:", dict(zip(parts["actualLabels"], parts["rejected"], strict=True)))

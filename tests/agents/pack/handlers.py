"""Tools that misbehave in the ways that a server must survive."""

import os
import time
from pathlib import Path

print("a stray line at import")


def echo(input):
    return input


def shout(input):
    print("a stray line from Python")
    os.write(1, b"a stray line from below Python\n")
    return "a" * input["length"]


def wait_at_gate(input):
    while not Path(input["gate"]).exists():
        time.sleep(0.02)
    return "through"


def read_until_cancelled(input, access):
    folder = Path(input["folder"])
    (folder / "started").touch()
    while not access.cancelled():
        time.sleep(0.02)
    (folder / "stopped").touch()
    return "stopped"

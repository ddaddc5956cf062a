"""The README's commands work, and print what it quotes. `.ci/run` runs its test command, with the set-up."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig

import pytest
from support import REPOSITORY

README = (REPOSITORY / "README.md").read_text("utf-8")


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", README, re.DOTALL)


@pytest.fixture
def printed(tmp_path):
    shutil.copytree(REPOSITORY / "examples", tmp_path / "examples")
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])

    def lines(*command):
        done = subprocess.run(
            command,
            cwd=tmp_path,
            env=os.environ | {"PATH": path, "COLUMNS": "80"},
            capture_output=True,
            check=True,
        )
        return done.stdout.decode().splitlines()

    return lines


def test_the_main_job(printed, tmp_path):
    command = blocks("sh")[0].rpartition("&& .venv/bin/")[2]
    lines = iter(printed("sh", "-c", command))
    [quoted] = blocks("text")
    assert [line for line in quoted.splitlines() if line not in lines] == []  # in this order
    assert (tmp_path / "digits.png").read_bytes().startswith(b"\x89PNG")


def test_json_lines(printed):
    [session] = blocks("console")
    command, *replies = session.removeprefix("$ ").splitlines()
    assert printed("sh", "-c", command) == replies


def test_python(printed):
    [code] = blocks("python")
    assert printed(sys.executable, "-c", code) == re.findall("  # (.*)", code)


def test_the_number_of_tools(runtime):
    assert f"all {len(runtime.tools)} tools" in README

"""The docs say what the code does."""

import inspect
import json
import re
import runpy
from typing import get_args
from urllib.parse import unquote

import pytest
from support import REPOSITORY, refusal, run

from confusion_tools import Runtime
from confusion_tools.runtime import limits
from confusion_tools.runtime.errors import MAX_MESSAGE_LENGTH, Code
from confusion_tools.runtime.schemas import SchemaFolder

DOCS = REPOSITORY / "docs"
FOLDERS = [entry for entry in REPOSITORY.glob("[!.]*") if entry.is_dir()]
PAGES = sorted([*REPOSITORY.glob("*.md"), *(page for folder in FOLDERS for page in folder.rglob("*.md"))])
CODE_BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def read(name):
    return (DOCS / name).read_text(encoding="utf-8")


def code_block(name, language):
    return next(code for found, code in CODE_BLOCK.findall(read(name)) if found == language)


def table_under(name, first_heading):
    """The first two columns of a table, as a dict."""
    [rows] = re.findall(rf"^\| {first_heading} \|.*\n.*\n((?:\|.*\n)+)", read(name), re.MULTILINE)
    return dict([cell.strip(" `") for cell in row.split("|")[1:3]] for row in rows.splitlines())


def prose(page):
    return CODE_BLOCK.sub("", page.read_text(encoding="utf-8"))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_tool_reference_is_what_the_specs_generate():
    generated = runpy.run_path(DOCS / "generate_tools.py")["tool_reference"]()
    assert read("tools.md") == generated, "run: python docs/generate_tools.py"


def test_the_limits_are_the_codes():
    assert table_under("limits.md", "What") == {
        "Size of a request or reply": f"{limits.MAX_BYTES >> 20} MiB",
        "Nesting of a request or reply": f"{limits.MAX_NESTING}",
        "Nodes in a request or reply": f"{limits.MAX_NODES:,}",
        "Input string": f"{limits.MAX_STRING_UNITS:,}",
        "Input list": f"{limits.MAX_LIST_ITEMS}",
        "Input list with an entry for each sample": f"{limits.MAX_SAMPLES:,}",
    }


def test_the_docs_the_code_and_the_protocol_schema_agree_on_errors():
    fields = SchemaFolder().load("shared/protocol.json#/$defs/error")["properties"]
    assert list(table_under("errors.md", "Code")) == list(get_args(Code)) == fields["code"]["enum"]
    documented = table_under("errors.md", "Field")
    assert list(documented) == list(fields)
    assert documented["message"].startswith(f"At most {MAX_MESSAGE_LENGTH} characters")
    assert fields["message"]["maxLength"] == MAX_MESSAGE_LENGTH


def test_the_error_shown_is_a_real_one(runtime):
    error = refusal(runtime, "confusion_row_rates", {"matrix": [], "lables": []})
    assert json.loads(code_block("errors.md", "json")) == error.to_json()


def test_the_exchanges_shown_are_real_ones():
    lines = [line[len("→ ") :] for line in code_block("protocol.md", "text").splitlines()]
    assert run("serve", stdin="\n".join(lines[::2]).encode()).stdout.decode().splitlines() == lines[1::2]
    shown = re.fullmatch(
        r"\$ echo '(.*)' \| confusion-tools (.*)\n(.*\n)", code_block("protocol.md", "console")
    )
    assert run(*shown[2].split(), stdin=shown[1].encode()).stdout.decode() == shown[3]


def test_the_python_shown_prints_what_its_comments_say(capsys):
    code = code_block("python.md", "python")
    exec(code, {})
    assert capsys.readouterr().out.splitlines() == re.findall("  # (.*)", code)


def test_the_runtimes_arguments_are_documented():
    documented = table_under("python.md", "Argument")
    assert list(documented) == list(inspect.signature(Runtime).parameters)
    assert float(documented["time_limit"]) == limits.DEFAULT_TIME_LIMIT_SECONDS
    assert int(documented["memory_limit_mb"]) == limits.DEFAULT_MEMORY_LIMIT_MB


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(REPOSITORY)))
def test_relative_links_resolve(page):
    for link in re.findall(r"\]\((?!\w+:)([^)\s]+)", re.sub("`[^`]*`", "", prose(page))):
        name, _, anchor = unquote(link).partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        assert not anchor or target.suffix != ".md" or anchor in anchors(target), link

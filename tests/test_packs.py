"""Tool packs, as their authors meet them."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from conformance.packs import ECHO, closed, write_pack
from support import REPOSITORY, json_lines, refusal, run

from confusion_tools import PackError, Runtime

EXAMPLE = REPOSITORY / "examples/pack"
BILL = {"cents": 100.0, "payers": [{"name": "a"}, {"name": "b"}, {"name": "c"}]}
TEXT = {"type": "string", "maxLength": 10}
REQUEST = b'{"id": 1, "tool": "echo", "input": {"text": "hello"}}\n'
HELLO = {"text": "hello"}


def field(schema):
    return {"input": closed({"text": schema})}


def nested(levels):
    return {"type": "array", "maxItems": 1, "items": nested(levels - 1)} if levels else TEXT


def test_the_example_pack_is_called_like_any_tool():
    called = run("call", "split_bill", "--tools", EXAMPLE, stdin=json.dumps(BILL).encode())
    assert [payment["cents"] for payment in json.loads(called.stdout)["result"]["payments"]] == [34, 33, 33]


@pytest.mark.parametrize(
    "command",
    [
        ["list"],
        ["describe", "split_bill"],
        *(["export", "--format", name] for name in ("mcp", "openai", "openai-chat", "anthropic", "gemini")),
    ],
    ids=" ".join,
)
def test_a_packs_tool_is_listed_and_exported(command):
    shown = run(*command, "--tools", EXAMPLE)
    assert shown.returncode == 0
    assert b"split_bill" in shown.stdout
    assert b"$ref" not in shown.stdout


def test_a_packs_tool_has_the_same_limits(tmp_path):
    runtime = Runtime(packs=[EXAMPLE, write_pack(tmp_path, **field({"type": "string", "maxLength": 8192}))])
    assert runtime.call("echo", {"text": "😀" * 4096}) == {"text": "😀" * 4096}
    for tool, input, code, path in [
        ("echo", {"text": "😀" * 4097}, "limit_exceeded", "/text"),
        ("split_bill", BILL | {"payers": [{"name": "a"}] * 129}, "limit_exceeded", "/payers"),
        ("split_bill", BILL | {"tip": 1}, "invalid_input", "/tip"),
    ]:
        error = refusal(runtime, tool, input)
        assert (error.code, error.path) == (code, path)


NOISY = """
import os, subprocess, sys
def chatter(when):
    print("print", when)
    os.write(1, f"write {when}\\n".encode())
    subprocess.run([sys.executable, "-c", f"print('child {when}')"])
chatter("at import")
def run(input):
    chatter("in a call")
    sys.stdin.read()
    return input
"""


def test_stray_output_and_input_cannot_corrupt_the_wire(tmp_path):
    served = run("serve", "--tools", write_pack(tmp_path, code=NOISY), stdin=REQUEST * 2)
    assert json_lines(served.stdout) == [{"id": 1, "result": HELLO}] * 2
    for way in ("print", "write", "child"):
        assert f"{way} at import\n".encode() in served.stderr
        assert f"{way} in a call\n".encode() in served.stderr


def test_stray_output_cannot_corrupt_the_reply_of_call(tmp_path):
    called = run("call", "echo", "--tools", write_pack(tmp_path, code=NOISY), stdin=b'{"text": "hello"}')
    assert json.loads(called.stdout) == {"result": HELLO}


def test_a_print_at_import_cannot_corrupt_a_listing(tmp_path):
    listed = run("list", "--json", "--tools", write_pack(tmp_path, code=f"print('loading')\n{ECHO}"))
    assert json.loads(listed.stdout)[-1]["name"] == "echo"


@pytest.fixture
def schema_host():
    """A URL on this machine that serves a schema, and the requests made for it."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps(TEXT).encode())

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/text.json", requests
        server.shutdown()


def test_a_url_is_never_fetched(tmp_path, schema_host):
    url, requests = schema_host
    uses = [
        field({"$ref": url}),
        {"result": {"$ref": url}},
        {"schema": url},
        field(TEXT | {"$dynamicRef": url}),
        field({"$id": url, "$ref": "text.json"}),
        {"input": closed({}) | {"dependencies": {"text": {"$ref": url}}}},
    ]
    packs = [write_pack(tmp_path / f"p{index}", f"p{index}", **parts) for index, parts in enumerate(uses)]
    for pack in packs:
        with pytest.raises(PackError, match=r"text\.json"):
            Runtime(packs=[pack])
    dialect = write_pack(tmp_path / "dialect", **field(TEXT | {"$schema": url}))
    assert Runtime(packs=[dialect]).call("echo", HELLO) == HELLO
    checked = run("check", *(f"--tools={pack}" for pack in [*packs, dialect]))
    assert (checked.returncode, checked.stderr) == (1, b"")
    assert requests == []


BAD_SPECS = {
    "not JSON": ({"files": {"tools/echo.json": "{"}}, "not JSON"),
    "a list": ({"files": {"tools/echo.json": []}}, "wanted an object"),
    "deep": ({"files": {"tools/echo.json": '{"examples":' + "[" * 900 + "]" * 900 + "}"}}, "nests"),
    "missing field": ({"handler": None}, '"handler" is missing'),
    "misspelt field": ({"limitation": []}, 'Did you mean "limitations"?'),
    "bad reference": ({"handler": "handlers.run"}, "/handler"),
    "later version": ({"specVersion": 2}, "/specVersion"),
    "no examples": ({"examples": []}, "/examples"),
    "no module": ({"handler": "absent:run"}, "No module named 'absent'"),
    "no function": ({"code": "run = 1"}, "handlers has no function run"),
    "syntax error": ({"code": "def run("}, "SyntaxError"),
    "exit at import": ({"code": "raise SystemExit(0)"}, "SystemExit"),
}
BAD_SCHEMAS = {
    "not JSON": ({"files": {"schemas/echo.json": "{"}}, "not JSON"),
    "no input": ({"files": {"schemas/echo.json": {}}}, "no schema at #/$defs/input"),
    "no object": ({"input": TEXT}, 'needs "type": "object"'),
    "unclosed": ({"input": {"type": "object"}}, "input: is not closed"),
    "unclosed inside": (field({"type": "object"}), "input/text: is not closed"),
    "untyped": (field({}), 'input/text: needs a "type"'),
    "unbounded string": (field({"type": "string"}), '"maxLength" of at most 8192'),
    "bound too high": (field({"type": "string", "maxLength": 8193}), '"maxLength" of at most 8192'),
    "unbounded list": (field({"type": "array", "items": TEXT}), '"maxItems"'),
    "unbounded items": (field({"type": "array", "maxItems": 1}), "input/text/items"),
    "unbounded form": (field({"anyOf": [TEXT, {"type": "string"}]}), "is not bounded"),
    "too deep": (field(nested(31)), "nests more than 32"),
    "far too deep": (field(nested(400)), "deep"),
    "recursive": (field({"$ref": "#/$defs/input"}), "refers to itself"),
    "dangling": (field({"$ref": "#/$defs/absent"}), "no schema at #/$defs/absent"),
    "outside": (field({"$ref": "../tools/echo.json"}), "not a file under schemas/"),
    "impossible file": (field({"$ref": "x" * 5000}), "there is no file"),
    "unknown type": (field({"type": "text"}), "input/properties/text/type"),
    "bad pattern": (field(TEXT | {"pattern": "("}), "input/properties/text/pattern"),
    "bad keyword": ({"input": closed([])}, "input/properties"),
    "bad unit bound": ({"result": {"x-maxUtf16Length": "8"}}, "must be a whole number"),
    "bad merge": (field({"$ref": "shared/limits.json#/$defs/text", "maxLength": "8"}), "wrong type"),
}


@pytest.mark.parametrize(
    ("folder", "parts", "fault"),
    [
        pytest.param(folder, *case, id=f"{folder}: {name}")
        for folder, cases in (("tools", BAD_SPECS), ("schemas", BAD_SCHEMAS))
        for name, case in cases.items()
    ],
)
def test_a_bad_pack_fails_at_load_with_the_file_and_the_fault(tmp_path, folder, parts, fault):
    with pytest.raises(PackError) as raised:
        Runtime(packs=[write_pack(tmp_path, **parts)])
    assert str(raised.value).startswith(f"{tmp_path / folder / 'echo.json'}: ")
    assert fault in " ".join(raised.value.faults)


def test_check_finds_a_fault_in_every_pack_that_does_not_load(tmp_path):
    cases = [*BAD_SPECS.values(), *BAD_SCHEMAS.values()]
    packs = [write_pack(tmp_path / str(index), **parts) for index, (parts, _) in enumerate(cases)]
    checked = run("check", *(f"--tools={pack}" for pack in packs))
    assert (checked.returncode, checked.stderr) == (1, b"")
    faults = [line for line in checked.stdout.decode().splitlines() if "duplicate tool" not in line]
    for pack in packs:
        assert any(line.startswith(f"{pack}/") and ": note: " not in line for line in faults)


def test_a_duplicate_names_both_files(tmp_path):
    first, second = write_pack(tmp_path / "first"), write_pack(tmp_path / "second")
    served = run("serve", "--tools", first, "--tools", second)
    assert (served.returncode, served.stdout) == (2, b"")
    assert served.stderr.decode() == (
        f"confusion-tools serve: error: {second}/tools/echo.json: "
        f"duplicate tool: 'echo' is already defined in {first}/tools/echo.json\n"
    )


def test_a_pack_cannot_replace_a_built_in_tool(tmp_path):
    with pytest.raises(PackError, match="duplicate tool"):
        Runtime(packs=[write_pack(tmp_path, "confusion_report")])


@pytest.mark.parametrize(
    "imports", ["from .helper import NAME", "from helper import NAME", "from lib.names import NAME"]
)
def test_two_packs_keep_their_modules_apart(tmp_path, imports):
    packs = []
    for name in ("first", "second"):
        files = {"helper.py": f"NAME = {name!r}", "lib/__init__.py": "", "lib/names.py": f"NAME = {name!r}"}
        packs += [
            write_pack(tmp_path / name, name, code=f"{imports}\ndef run(input): return NAME", files=files)
        ]
    runtime = Runtime(packs=packs)
    assert [runtime.call(name, HELLO) for name in ("first", "second")] == ["first", "second"]


def test_a_missing_module_is_not_taken_from_another_pack(tmp_path):
    first = write_pack(tmp_path / "first", "first", handler="echoing:run", files={"echoing.py": ECHO})
    second = write_pack(tmp_path / "second", "second", handler="echoing:run")
    with pytest.raises(PackError, match=r"second\.json: .* No module named 'echoing'"):
        Runtime(packs=[first, second])


def test_a_handler_may_be_an_installed_function(tmp_path):
    assert Runtime(packs=[write_pack(tmp_path, handler="copy:deepcopy")]).call("echo", HELLO) == HELLO


@pytest.mark.parametrize(
    ("body", "outcome"),
    [
        ("raise KeyError('secret')", b'"code":"internal_error"'),
        ("raise SystemExit(3)", b'"code":"internal_error"'),
        ("return run(input)", b'"code":"internal_error"'),
        ("return {'n': {1, 2}}", b'"code":"internal_error"'),
        ("return {'n': b'secret'}", b'"code":"internal_error"'),
        ("return {1: 1}", b'"code":"internal_error"'),
        ("return {'n': '\\ud800'}", b'"code":"internal_error"'),
        ("return ['secret']", b'"code":"internal_error"'),
        ("return {'n': [float('nan')]}", b'"code":"unsafe_output"'),
        ("return {'n': float('-inf')}", b'"code":"unsafe_output"'),
        ("return {'n': 1e16}", b'"code":"unsafe_output"'),
        ("input['n'] = input; return input", b'"code":"limit_exceeded"'),
        ("return {'n': [-0.0]}", b'"result":{"n":[0.0]}'),
        ("return {'n': 2**53}", b'"result":{"n":"9007199254740992"}'),
        ("return {'n': -10**30}", b'"result":{"n":"-1000000000000000000000000000000"}'),
    ],
)
def test_whatever_a_handler_does_the_reply_is_safe_and_the_server_goes_on(tmp_path, body, outcome):
    pack = write_pack(tmp_path, code=f"def run(input): {body}", result={"type": "object"})
    served = run("serve", "--tools", pack, stdin=REQUEST * 2)
    first, second = served.stdout.splitlines()
    assert (served.returncode, second) == (0, first)
    assert outcome in first
    assert b"secret" not in first

import pytest
from conformance.packs import closed, write_pack
from support import REPOSITORY, run

from confusion_tools.conformance.linting import Lint

TEXT = {"type": "string", "maxLength": 8192}


def example(**members):
    return {"examples": [{"title": "T", "input": {"text": "hello"}} | members]}


@pytest.fixture(scope="module")
def faults(tmp_path_factory):
    """One run over a pack for each flaw: none may hide another's fault."""
    packs = [write_pack(tmp_path_factory.mktemp(name), name, **parts) for name, (parts, *_) in FLAWS.items()]
    found = Lint(packs).faults
    return {
        name: [(str(file.relative_to(pack)), message) for file, message in found if file.is_relative_to(pack)]
        for name, pack in zip(FLAWS, packs, strict=True)
    }


# For each tool: how its pack differs, the folder of the file to blame, and the fault.
FLAWS = {
    "wrong_value": (example(result={"text": "bye"}), "tools", '/result/text: found "hello"; wanted "bye"'),
    "not_refused": (
        example(error={"code": "invalid_input"}),
        "tools",
        "found a result; wanted invalid_input",
    ),
    "wrong_path": (
        example(input={}, error={"code": "invalid_input", "path": "/txt"}),
        "tools",
        'wanted invalid_input at "/txt"',
    ),
    "bad_input": (example(input={"text": 1}, result={}), "tools", "breaks the input schema at /text"),
    "bad_output": ({"result": {"type": "array"}}, "tools", "breaks its output schema"),
    "raises": ({"code": "def run(input): return 1 / 0"}, "tools", "ZeroDivisionError"),
    "long_result": ({"code": "def run(input): return input | {'a': 'a' * 40000}"}, "tools", "past 40,000"),
    "long_description": ({"description": "x" * 1000, "nulls": "x" * 23}, "tools", "as 1,024 characters"),
    "stranger": ({"related": [{"when": "Else", "tool": "confusion_reprot"}]}, "tools", '"confusion_report"?'),
    "untitled": ({"title": None}, "tools", "'title' is a required property"),
    "no_handler": ({"handler": "handlers:walk"}, "tools", "handlers has no function walk"),
    "large": ({"input": closed({"text": TEXT | {"description": "x" * 5000}})}, "schemas", "fewer than 5,000"),
    "untyped": ({"input": closed({"text": {"enum": ["hello"]}})}, "schemas", '"text" has no "type"'),
    "unbounded": ({"input": closed({"text": {"type": "string"}})}, "schemas", "input/text: is not bounded"),
    "invalid": ({"input": closed({"text": TEXT | {"minLength": -1}})}, "schemas", "/text/minLength: -1"),
    "pattern": ({"input": closed({"text": TEXT | {"pattern": r"\p{L}"}})}, "schemas", "is not a 'regex'"),
    "unused": ({"files": {"schemas/shared/unused.json": {"type": 5}}}, "schemas/shared", "/type: 5"),
}


@pytest.mark.parametrize("name", FLAWS)
def test_a_flaw_is_one_fault_in_its_file(faults, name):
    _, folder, fault = FLAWS[name]
    ((file, message),) = faults[name]
    assert file == f"{folder}/{name}.json"
    assert fault in message


def test_the_built_in_tools_and_the_example_pack_are_clean(runtime):
    checked = run("check", "--tools", REPOSITORY / "examples/pack")
    examples = sum(len(spec.examples) for spec in runtime.tools) + 2
    summary = f"PASSED: no faults in {len(runtime.tools) + 1} tools; {examples} examples run\n"
    assert (checked.returncode, checked.stdout.decode()) == (0, summary)


def test_every_fault_of_a_pack_that_does_not_load_is_listed(tmp_path):
    write_pack(tmp_path, input={"type": "object", "properties": {"text": {"type": "string"}}})
    write_pack(tmp_path, "confusion_matrix", files={"tools/broken.json": "{"})
    write_pack(tmp_path, "other", code="print('loading')")
    (tmp_path / "tools/other.json").rename(tmp_path / "tools/misnamed.json")
    checked = run("check", "--tools", tmp_path)
    assert checked.returncode == 1
    assert checked.stderr == b"loading\n"
    for fault in (
        "echo.json: input: is not closed",
        "echo.json: input/text: is not bounded",
        "echo.json: the handler 'handlers:run' does not load",
        "confusion_matrix.json: duplicate tool",
        "broken.json: not JSON",
        "misnamed.json: the file of the tool other must be named other.json",
        "note: its examples were not run",
    ):
        assert fault in checked.stdout.decode()


def test_a_folder_that_is_no_pack_is_a_fault_and_a_missing_one_a_usage_error(tmp_path):
    assert run("check", "--tools", tmp_path).returncode == 1
    assert run("check", "--tools", tmp_path / "missing").returncode == 2


def test_a_bound_that_no_description_states_is_only_a_note(tmp_path):
    fields = {"text": TEXT, "said": {"type": "number", "maximum": 1000, "description": "At most 1,000."}}
    lint = Lint([write_pack(tmp_path, input=closed(fields | {"unsaid": {"type": "number", "maximum": 7}}))])
    assert lint.faults == []
    assert [note.message for note in lint.notes] == [
        "input/unsaid: clients may drop maximum; say 7 in words too"
    ]

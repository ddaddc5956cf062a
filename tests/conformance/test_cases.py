import json

import pytest
from conformance.packs import closed, write_pack

from confusion_tools import Runtime
from confusion_tools.conformance.running import all_cases, run_cases

TEXT = {"type": "string", "maxLength": 5}
# The kinds of schema that no built-in tool has.
FIELDS = {
    "nullable": {"anyOf": [TEXT, {"type": "null"}]},
    "either": {"type": ["string", "integer"], "maxLength": 5, "maximum": 3},
    "code": {"type": "string", "pattern": "^[a-z]+$", "minLength": 2, "maxLength": 4},
    "narrow": {"type": "string", "maxLength": 5, "x-maxUtf16Length": 5},
    "long": {"type": "string", "maxLength": 8192},
    "open": {"type": "number", "exclusiveMinimum": 0, "exclusiveMaximum": 1},
    "pair": {"type": "array", "prefixItems": [TEXT, {"type": "boolean"}], "items": False, "maxItems": 2},
    "flags": {"type": "array", "items": {"type": "boolean"}, "uniqueItems": True, "maxItems": 5},
    "numbers": {"type": "array", "items": {"type": "integer"}, "uniqueItems": True, "maxItems": 3},
    "records": {
        "type": "array",
        "items": closed(dict.fromkeys("abcde", TEXT), "abcde"),
        "maxItems": 100000,
    },
    "fixed": {"const": 1},
}


@pytest.fixture(scope="module")
def derived(tmp_path_factory):
    examples = [{"title": "Nothing", "input": {}, "result": {}}]
    pack = write_pack(tmp_path_factory.mktemp("pack"), input=closed(FIELDS), examples=examples)
    return {case.name: case for case in all_cases([Runtime(packs=[pack]).spec("echo")]) if case.spec}


@pytest.mark.parametrize(
    ("name", "codes"),
    [
        ("/nullable: null", None),
        ("/nullable: length 6", ["invalid_input", "limit_exceeded"]),
        ("/either: 3", None),
        ("/either: 4", ["invalid_input"]),
        ("/either: 5 emoji", None),
        ("/code: length 1", ["invalid_input"]),
        ("/code: length 5", ["limit_exceeded"]),
        ("/narrow: 2 emoji and a letter", None),
        ("/narrow: 3 emoji", ["limit_exceeded"]),
        ("/long: 4,097 emoji", ["limit_exceeded"]),
        ("/open: 0", ["invalid_input"]),
        ("/pair/1: 1", ["invalid_input"]),
        ("/numbers: length 3", None),
        ("/numbers: length 4", ["limit_exceeded"]),
        ("/records/0/c: missing", ["invalid_input"]),
        ("/fixed: a value that is not listed", ["invalid_input"]),
    ],
)
def test_a_schema_implies_the_outcome(derived, name, codes):
    assert derived[name].replies[0].get("error", {}).get("codes") == codes


def test_a_case_with_a_second_fault_is_left_out(derived):
    assert "/code: 5 emoji" not in derived  # too long, and no letters
    assert "/flags: length 6" not in derived  # too long, and it repeats
    assert "/records: length 100,000" not in derived  # past the node limit


def test_this_implementation_passes_them(derived):
    assert [verdict for verdict in run_cases(list(derived.values()), None, 120) if verdict.reasons] == []


def nodes_and_depth(value):
    if not isinstance(value, list | dict):
        return 1, 0
    inner = [nodes_and_depth(item) for item in (value.values() if isinstance(value, dict) else value)]
    return 1 + sum(nodes for nodes, _ in inner), 1 + max((depth for _, depth in inner), default=0)


def test_the_limit_cases_sit_exactly_on_the_limits():
    cases = {case.name: case for case in all_cases([])}
    assert nodes_and_depth(json.loads(cases["500,000 nodes"].text))[0] == 500_000
    assert nodes_and_depth(json.loads(cases["500,001 nodes"].text))[0] == 500_001
    assert nodes_and_depth(json.loads(cases["nesting 32"].text))[1] == 32
    assert len(cases["16,777,216 bytes"].payload) == 16 * 2**20
    assert len(cases["16,777,217 bytes"].payload.rstrip()) == 16 * 2**20 + 1

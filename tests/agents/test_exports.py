import json
import subprocess
import sys

import pytest
from agents.peers import PACK
from hypothesis import given
from hypothesis_jsonschema import from_schema
from jsonschema import Draft202012Validator
from support import run

from confusion_tools.agents import FORMATS, export_tools
from confusion_tools.agents.dialects import full_schema, gemini_schema, strict_schema
from confusion_tools.agents.optional_nulls import without_optional_nulls
from confusion_tools.runtime.schemas import SchemaFolder, walk

ORDER = SchemaFolder(PACK).load("order.json#/$defs/input")
SCHEMA_FIELDS = {
    "mcp": "inputSchema",
    "openai": "parameters",
    "openai-chat": "parameters",
    "anthropic": "input_schema",
    "gemini": "parametersJsonSchema",
}


def definitions(runtime, format):
    functions = [tool.get("function", tool) for tool in export_tools(runtime, format)]
    return {function["name"]: function for function in functions}


def schemas(runtime, format):
    return {name: tool[SCHEMA_FIELDS[format]] for name, tool in definitions(runtime, format).items()}


def with_nulls(value, schema):
    """What a model in strict mode writes for `value`."""
    if "anyOf" in schema:
        writings = ((with_nulls(value, option), option) for option in schema["anyOf"])
        return next(one for one, option in writings if Draft202012Validator(option).is_valid(one))
    if isinstance(value, dict) and "properties" in schema:
        fields = schema["properties"]
        return dict.fromkeys(fields) | {
            key: with_nulls(one, fields.get(key, {})) for key, one in value.items()
        }
    return [with_nulls(one, schema.get("items", {})) for one in value] if isinstance(value, list) else value


@pytest.mark.parametrize("format", FORMATS)
def test_the_command_prints_only_the_definitions(packed, format):
    printed = run("export", "--format", format, "--tools", PACK)
    assert json.loads(printed.stdout) == export_tools(packed, format)


def test_exporting_imports_no_sdk():
    script = "from confusion_tools.cli.main import main; import sys; main(['export', '--format', 'mcp']); "
    script += "sys.exit(len({'mcp', 'openai', 'anthropic', 'google', 'pydantic'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0


@pytest.mark.parametrize("format", FORMATS)
def test_every_tool_has_its_description_and_a_standard_schema(packed, format):
    described = {name: tool["description"] for name, tool in definitions(packed, format).items()}
    assert described == {spec.name: spec.description for spec in packed.tools}
    for schema in schemas(packed, format).values():
        Draft202012Validator.check_schema(schema)
        assert schema["type"] == "object"
        assert not schema.keys() & {"anyOf", "oneOf", "allOf"}
        assert not [keyword for inner in walk(schema) for keyword in inner if keyword.startswith(("x-", "$"))]


@pytest.mark.parametrize("format", FORMATS)
def test_a_property_named_like_a_keyword_is_kept(packed, format):
    field = schemas(packed, format)["order"]["properties"]["properties"]
    assert list(field.get("anyOf", [field])[0]["properties"]) == ["maxItems", "x-note"]


def test_only_built_in_tools_are_called_harmless(packed):
    tools = definitions(packed, "mcp")
    assert tools["order"]["annotations"] == {"title": "Order"}
    hints = {"readOnlyHint": True, "destructiveHint": False, "idempotentHint": True, "openWorldHint": False}
    assert tools["predictions_report"]["annotations"].items() >= hints.items()


def test_openai_schemas_meet_the_rules_of_strict_mode(packed):
    for tool in definitions(packed, "openai").values():
        assert tool["strict"] is True
        for schema in walk(tool["parameters"]):
            assert schema.keys() & {"type", "anyOf"}
            assert not schema.keys() & {"uniqueItems", "allOf", "oneOf", "not", "prefixItems", "default"}
            if schema.get("type") == "object":
                assert schema["required"] == list(schema["properties"])
                assert schema["additionalProperties"] is False


def test_anthropic_examples_are_valid(packed):
    tools = definitions(packed, "anthropic")
    assert "input_examples" not in tools.pop("endless")  # its only example is a refusal
    for tool in tools.values():
        Draft202012Validator(tool["input_schema"]).validate(tool["input_examples"][0])


def test_gemini_gets_bounds_in_words_only(packed):
    exported = schemas(packed, "gemini")
    keywords = {keyword for schema in exported.values() for inner in walk(schema) for keyword in inner}
    assert not [keyword for keyword in keywords if keyword.startswith(("min", "max", "exclusive"))]
    order = exported["order"]
    assert order["description"] == (
        "Any string has at most 8,192 UTF-16 code units. "
        'Must also meet the JSON Schema {"anyOf":[{"required":["lines"]},{"required":["table"]}]}.'
    )
    assert order["properties"]["lines"]["description"] == "Distinct lines, at most 5."
    assert order["properties"]["properties"]["properties"]["maxItems"] == {
        "type": "integer",
        "description": "Not 128. At least 1. At most 1,280.",
    }


@pytest.mark.parametrize(
    ("field", "description"),
    [
        ({"maxItems": 128, "description": "At most 1,128."}, "At most 1,128. At most 128 entries."),
        ({"maxItems": 1000, "description": "Up to 1000."}, "Up to 1000."),
        ({"maximum": 1, "description": "At most 1.5"}, "At most 1.5. At most 1."),
        ({"minimum": 0, "description": "Default 0."}, "Default 0. At least 0."),
        ({"minimum": 0, "maximum": 1, "description": "In [0, 1]."}, "In [0, 1]."),
        ({"minimum": 0, "maximum": 1000, "description": "0 to 1,000."}, "0 to 1,000."),
        ({"minimum": 0, "description": "Nonnegative."}, "Nonnegative."),
        ({"minItems": 1, "uniqueItems": True}, "Not empty. No entry twice."),
        (
            {"maxLength": 9, "pattern": r"^\d+$"},
            r"At most 9 characters. Matches the regular expression ^\d+$.",
        ),
        ({"maxLength": 8192, "x-maxUtf16Length": 40}, "At most 40 UTF-16 code units."),
        ({"default": "small", "title": "Size"}, 'Default "small".'),
        ({"not": {"const": 3}}, 'Must also meet the JSON Schema {"not":{"const":3}}.'),
    ],
)
def test_a_dropped_rule_is_said_once(field, description):
    schema = gemini_schema({"type": "object", "properties": {"field": field}})
    assert schema["properties"]["field"] == {"description": description}


@given(from_schema(ORDER))
def test_no_dialect_refuses_what_the_tool_accepts(input):
    Draft202012Validator(full_schema(ORDER)).validate(input)
    Draft202012Validator(gemini_schema(ORDER)).validate(input)
    written = with_nulls(input, strict_schema(ORDER))
    Draft202012Validator(strict_schema(ORDER)).validate(written)
    assert without_optional_nulls(written, ORDER) == input


def test_changing_an_export_leaves_the_tools_alone(packed):
    definitions(packed, "anthropic")["order"]["input_schema"]["required"].append("table")
    assert packed.spec("order").input_schema["required"] == ["type"]


def test_an_unknown_format_is_refused(runtime):
    with pytest.raises(ValueError, match="use one of mcp, openai"):
        export_tools(runtime, "other")

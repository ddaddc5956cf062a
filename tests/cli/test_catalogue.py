import json
import os

from support import run, write_one_tool_pack

from confusion_tools.cli.manual import layout_json, manual_page


def test_list_names_each_tool_with_its_question(runtime):
    lines = run("list").stdout.decode().splitlines()
    assert [line for line in lines if not line.startswith(" ")] == [spec.name for spec in runtime.tools]
    assert (
        lines[lines.index("confusion_column_rates") + 1]
        == "    When the model predicts X, what is it really?"
    )


def test_list_for_programs_includes_packs(runtime, tmp_path):
    *builtin, added = json.loads(
        run("list", "--json", "--tools", write_one_tool_pack(tmp_path, "run = id")).stdout
    )
    assert [tool["name"] for tool in builtin] == [spec.name for spec in runtime.tools]
    assert added == {"name": "probe", "title": "Probe", "description": "Probes.", "whenToUse": "In tests."}


def test_describe_for_programs_has_whole_schemas_and_the_examples(runtime):
    text = run("describe", "confusion_report", "--json").stdout
    described, spec = json.loads(text), runtime.spec("confusion_report")
    assert (described["inputSchema"], described["outputSchema"]) == (spec.input_schema, spec.output_schema)
    assert described["examples"] == spec.examples
    assert b"$ref" not in text


def test_describe_writes_utf8_in_any_locale(runtime):
    done = run("describe", "confusion_report", env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert done.stdout.decode() == manual_page(runtime.spec("confusion_report")) + "\n"


def test_describe_copes_with_the_barest_spec(tmp_path):
    page = run("describe", "probe", "--tools", write_one_tool_pack(tmp_path, "run = id")).stdout.decode()
    assert page.startswith(
        "## probe\n\nProbe. Probes.\n\n### When to use\n\nIn tests.\n\n### Result\n\nany\n"
    )


def test_a_page_says_where_null_may_stand_and_spells_out_named_types(runtime):
    assert "`rates` (list of list of (number or null))" in manual_page(runtime.spec("confusion_row_rates"))
    page = manual_page(runtime.spec("confusion_check_axes"))
    assert "`matrix` (list of list of amount or null)" in page
    assert "- amount: number or string" in page
    assert "- ratio: `{value, exact?, interval?, reason?}`" in manual_page(runtime.spec("confusion_report"))


def test_json_is_broken_only_where_it_does_not_fit():
    assert layout_json({"a": [[1, 2], [3, 4]], "b": ["é"]}, width=16).splitlines() == [
        "{",
        '  "a": [',
        "    [1, 2],",
        "    [3, 4]",
        "  ],",
        '  "b": ["é"]',
        "}",
    ]


def test_a_pack_that_prints_on_import_does_not_spoil_the_json(tmp_path):
    pack = write_one_tool_pack(tmp_path, "print('hello'); run = id")
    assert json.loads(run("describe", "probe", "--json", "--tools", pack).stdout)["name"] == "probe"
    assert json.loads(run("list", "--json", "--tools", pack).stdout)[-1]["name"] == "probe"

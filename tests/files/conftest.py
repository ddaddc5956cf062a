import csv
import io
import json

import jsonschema
import pytest

from confusion_tools import Runtime, ToolError

COLUMNS = {"actual": "actual", "predicted": "predicted"}


class Folder:
    """A root to write files in, and a runtime that reads it. Every result is held to its schema."""

    def __init__(self, path):
        self.path = path
        self.runtime = Runtime(roots=[path])

    def write(self, name, content):
        if isinstance(content, list):
            text = io.StringIO()
            if name.endswith(".csv"):
                csv.writer(text, lineterminator="\n").writerows(content)
            else:
                text.writelines(json.dumps(record) + "\n" for record in content)
            content = text.getvalue()
        file = self.path / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    def call(self, tool, content=None, name="data.csv", **input):
        tool = f"predictions_{tool}"
        spec = self.runtime.spec(tool)
        columns = {key: value for key, value in COLUMNS.items() if key in spec.input_schema["properties"]}
        if content is not None:
            self.write(name, content)
        result = self.runtime.call(tool, {"path": name} | columns | input)
        jsonschema.Draft202012Validator(spec.output_schema).validate({"result": result})
        return result

    def report(self, content=None, name="data.csv", **input):
        return self.call("report", content, name, **input)

    def refusal(self, content=None, name="data.csv", tool="report", **input):
        with pytest.raises(ToolError) as raised:
            self.call(tool, content, name, **input)
        assert not raised.value.message.endswith("…"), "the advice was cut off"
        return raised.value


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "root").mkdir()
    return Folder(tmp_path / "root")

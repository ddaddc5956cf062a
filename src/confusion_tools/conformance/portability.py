"""What a tool must keep to so that every MCP client and model vendor takes it as it is.

The loader settles the rest: the name's alphabet, an object at the root, `items` on every array, no `$ref`.
"""

import re
from collections.abc import Iterator

import orjson

from confusion_tools.conformance.reference import UNITS
from confusion_tools.runtime.catalogue import Spec
from confusion_tools.runtime.limits import MAX_SAFE_INTEGER, MAX_STRING_UNITS
from confusion_tools.runtime.schemas import Schema, walk

# Some clients refuse a tool, or cut it short, from these sizes on.
_DESCRIPTION_CHARACTERS = 1024
_INPUT_SCHEMA_BYTES = 5000
# Each bound, and the value at which it is too far off for a caller to need telling.
_UPPER_BOUNDS = {
    "maxItems": None,
    "maxLength": MAX_STRING_UNITS,
    UNITS: MAX_STRING_UNITS,
    "maximum": MAX_SAFE_INTEGER,
}


def description_faults(spec: Spec) -> Iterator[str]:
    if (length := len(spec.description)) >= _DESCRIPTION_CHARACTERS:
        yield (
            f"description, nulls and related are exported as {length:,} characters; "
            f"some clients need fewer than {_DESCRIPTION_CHARACTERS:,}"
        )


def input_schema_faults(schema: Schema) -> Iterator[str]:
    if (size := len(orjson.dumps(schema))) >= _INPUT_SCHEMA_BYTES:
        yield f"input: is {size:,} bytes once inlined; some clients need fewer than {_INPUT_SCHEMA_BYTES:,}"
    for inner in walk(schema):
        # A schema without a type of its own only adds conditions to the properties of another.
        for name, field in inner.get("properties", {}).items() if "type" in inner else ():
            if not isinstance(field, dict) or "type" not in field:
                yield f'input: the property "{name}" has no "type", which some clients need'


def unstated_bounds(schema: Schema) -> Iterator[str]:
    """Looks for digits, and a bound can be put in words, so what it finds are notes and not faults."""
    for name, field in schema.get("properties", {}).items():
        if isinstance(field, dict):
            stated = re.findall(r"-?\d+(?:\.\d+)?", field.get("description", "").replace(",", ""))
            for keyword, far_off in _UPPER_BOUNDS.items():
                if field.get(keyword, far_off) not in (far_off, *map(float, stated)):
                    yield f"input/{name}: clients may drop {keyword}; say {field[keyword]:,} in words too"

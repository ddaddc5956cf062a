"""The cases that a tool's input schema implies.

A variant with several faults is dropped, since implementations may rightly differ on which to report.
"""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from jsonschema import ValidationError

from confusion_tools.conformance.cases import Case, Outcome, Refusal, tool_case
from confusion_tools.conformance.reference import UNITS, input_validator_for
from confusion_tools.conformance.variants import field_variants, sample
from confusion_tools.runtime.catalogue import Spec
from confusion_tools.runtime.errors import pointer
from confusion_tools.runtime.limits import MAX_BYTES
from confusion_tools.runtime.parsing import has_too_many_nodes

_LIMIT_KEYWORDS = ("maxItems", "maxLength", UNITS)


def schema_cases(spec: Spec, ids: Iterator[int]) -> Iterator[Case]:
    schema = spec.input_schema
    validator = input_validator_for(schema)
    inputs = [example["input"] for example in spec.examples if "result" in example]
    valid_input = next(filter(validator.is_valid, inputs), None) or sample(schema)
    names = set()
    for steps, change, input in field_variants(schema, valid_input):
        path = pointer(steps)
        name = f"{path}: {change}"
        refusals = _distinct([_refusal(error) for error in validator.iter_errors(input)])
        if len(refusals) > 1 or name in names:
            continue
        names.add(name)
        outcome: Outcome = {"error": refusals[0]} if refusals else {"withinLimit": path}
        case = tool_case(spec, name, input, outcome, next(ids))
        if len(case.text) <= MAX_BYTES and not has_too_many_nodes(case.text):
            yield case


def _refusal(error: ValidationError) -> Refusal:
    """Every code and path that the contract allows for a broken keyword."""
    keyword: Any = error.validator
    code = "limit_exceeded" if keyword in _LIMIT_KEYWORDS else "invalid_input"
    # Where no alternative fits, the fault of any one of them is as good an answer.
    options = [_refusal(inner) for inner in error.context]
    codes = _distinct([code, *(code for option in options for code in option["codes"])])
    places = _places(keyword, error.schema, error.instance)
    if places is None or any("paths" not in option for option in options):
        return {"codes": codes}
    paths = [pointer([*error.absolute_path, *place]) for place in places]
    paths += [path for option in options for path in option["paths"]]
    return {"codes": codes, "paths": _distinct(paths)}


def _places(keyword: str | None, schema: Any, value: Any) -> list[tuple[str | int, ...]] | None:
    """The steps from a value to what is to blame. None where the contract does not settle that."""
    if keyword == "required":
        return [(name,) for name in schema["required"] if name not in value]
    if keyword == "additionalProperties":
        return [(name,) for name in value if name not in schema.get("properties", {})]
    if keyword == "uniqueItems":
        counts = Counter(map(repr, value))
        return [(), *((index,) for index, item in enumerate(value) if counts[repr(item)] > 1)]
    is_about_value = keyword in ("type", "enum", "const", "minItems", "maxItems", "anyOf", "oneOf")
    return [()] if is_about_value or (keyword and not isinstance(value, list | dict)) else None


def _distinct(values: list[Any]) -> list[Any]:
    return [value for index, value in enumerate(values) if value not in values[:index]]

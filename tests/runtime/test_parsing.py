import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from confusion_tools import ToolError
from confusion_tools.runtime import parsing
from confusion_tools.runtime.parsing import has_too_many_nodes, parse, peek_id

AWKWARD_TEXT = st.text(',[]{}:"\\ a', max_size=6)
VALUES = st.recursive(
    st.none() | st.integers(0, 9) | AWKWARD_TEXT,
    lambda inner: st.lists(inner) | st.dictionaries(AWKWARD_TEXT, inner),
    max_leaves=12,
)


def fault(text):
    with pytest.raises(ToolError) as raised:
        parse(text)
    return raised.value


def nodes(value):
    inside = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return 1 + sum(map(nodes, inside))


@given(VALUES, st.sampled_from([None, 1]))
def test_nodes_are_counted_exactly_from_the_text(value, indent):
    text = json.dumps(value, indent=indent).replace("[]", "[ ]").encode()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(parsing, "_SURELY_FEW_NODES", 0)
        for limit, too_many in ((nodes(value), False), (nodes(value) - 1, True)):
            patch.setattr(parsing, "MAX_NODES", limit)
            assert has_too_many_nodes(text) == too_many


@pytest.mark.parametrize(
    ("before", "culprit", "after"),
    [
        ('{"a": ', "NaN", "}"),
        ("[", "Infinity", "]"),
        ("[", "1e400", "]"),
        ("[", "-1e400", "]"),
        ("[", "9" * 400, "]"),
        ("[", "01", "]"),
        ("[", "True", "]"),
        ("{", "'", "a': 1}"),
        ('["', r"\ud800", '"]'),
        ('["', r"\udc00", '"]'),
        ('["a', "\t", '"]'),
        ('["😀é€"', ",", "]"),
        ('["😀", ', "😀", "]"),
        ("{}\n ", "{", "}"),
        ('{"a": [1', "", ""),
        ("", "", ""),
    ],
    ids=lambda text: text[:12],
)
def test_the_span_covers_the_culprit_in_utf16_units(before, culprit, after):
    text = before + culprit + after
    error = fault(text.encode())
    assert error.code == "invalid_json"
    assert error.span == tuple(len(part.encode("utf-16-le")) // 2 for part in (before, before + culprit))


@pytest.mark.parametrize("bad", [b"\xff", b"\xed\xa0\x80", b"\xc0\x80", b"\xe2\x82"])
def test_bad_utf8_is_found_at_its_first_byte(bad):
    error = fault('["😀'.encode() + bad + b'"]')
    assert (error.code, error.span) == ("invalid_json", (4, 5))
    assert error.message == f"Byte 0x{bad[0]:02X} at offset 4 is not UTF-8. Send UTF-8 text."


def test_the_message_shows_the_culprit():
    assert fault(b"[1, NaN]").message.startswith('Not JSON at offset 4, at "NaN": ')
    assert fault(b"[1, ").message.startswith("Not JSON at offset 4, where the text ends: ")


def test_one_byte_order_mark_is_skipped():
    assert parse("\ufeff[1]".encode()) == [1]
    assert fault("\ufeff[x]".encode()).span == (1, 2)
    assert fault("\ufeff\ufeff[1]".encode()).code == "invalid_json"


def test_integer_literals_are_exact_up_to_64_bits():
    assert repr(parse(b"[%d, %d, %d]" % (2**64 - 1, -(2**63), 2**64))) == repr([2**64 - 1, -(2**63), 2.0**64])


@pytest.mark.parametrize("end", [b"", b"x]", b"0]]", b"0] 1", b'"\xff"]', b"1e400]"])
def test_bad_json_is_found_before_too_many_nodes(end):
    assert fault(b"[" + b"0," * 600_000 + end).code == "invalid_json"


@pytest.mark.parametrize(
    ("text", "id"),
    [
        (b'{"id": 7, "input": [', 7),
        (b'{"tool": "t", "id": "a\\"b", "input": {"id": 8}}', 'a"b'),
        (b'{"input": {"id": 8}, "id": -7}', -7),
        (b'{"params": {"id": 8}, "id": 7, "method": "tools/call", "jsonrpc": "2.0"}', 7),
        (b'{"input": {"a": 1, "id": 8}}', None),
        (b'{"id": 1.5, "input": {}}', None),
        (b'{"id": "\\x", "input": {}}', None),
    ],
)
def test_only_the_outer_id_is_read_without_parsing(text, id):
    assert peek_id(text) == id

"""When two pieces of text are the same, or alike. In SQL, since a column may hold millions of them."""

import unicodedata

from confusion_tools.files.sql import literal

# Unicode's white space, and the two invisible characters that editors leave at the edges.
WHITE_SPACE = (
    " \t\n\v\f\r\x1a\x85\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
    "\u2028\u2029\u202f\u205f\u3000\u200b\ufeff"
)
# Of a value that a result lists.
MAX_VALUE_CHARACTERS = 200
_OTHER_WIDTHS = {
    character: chr(int(parts[1], 16))
    for character in map(chr, [0x3000, *range(0xFF01, 0xFFEF)])
    if len(parts := unicodedata.decomposition(character).split()) == 2
}


def cleaned(text: str) -> str:
    """Without outer white space, in normal form C. Trimming is slow, so plain edges skip it."""
    return f"""nfc_normalize(CASE WHEN {text} BETWEEN '!' AND '~' AND {text}[-1] BETWEEN '!' AND '~'
        THEN {text} ELSE trim({text}, {literal(WHITE_SPACE)}) END)"""


def is_blank(text: str) -> str:
    return f"""(CASE WHEN {text} BETWEEN '!' AND '~' THEN false
        ELSE coalesce(trim({text}, {literal(WHITE_SPACE)}), '') = '' END)"""


def likeness(clean_text: str) -> str:
    """Equal for spellings that differ only in case, width, a final full stop, or `.0` after an integer."""
    wide, plain = (literal("".join(side)) for side in (_OTHER_WIDTHS, _OTHER_WIDTHS.values()))
    one_width = f"""CASE WHEN regexp_matches({clean_text}, '[\u3000\uff01-\uffee]')
        THEN translate({clean_text}, {wide}, {plain}) ELSE {clean_text} END"""
    # Going through upper case makes one letter of the two sigmas.
    one_case = f"nfc_normalize(replace(lower(upper({one_width})), 'ß', 'ss'))"
    return rf"regexp_replace({one_case}, '^([+-]?\d+)\.0[.。]?$|[.。]$', '\1')"


def longest_alike(length: int) -> int:
    """No longer text is alike to one of this length: ß doubles, and `.0.` may follow."""
    return 2 * length + 3


def shortened(text: str, length: int = MAX_VALUE_CHARACTERS) -> str:
    return f"CASE WHEN length({text}) > {length} THEN left({text}, {length - 1}) || '…' ELSE {text} END"

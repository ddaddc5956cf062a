"""Makes text from a file safe to show: nothing in it can move the cursor or reorder a line."""

from unicodedata import category

# Emoji and several scripts are spelt with these.
_JOINERS = "\u200c\u200d"


def visible(text: str) -> str:
    if text.isprintable():
        return text
    return "".join(character if _is_harmless(character) else escaped(character) for character in text)


def escaped(character: str) -> str:
    return character.encode("unicode_escape").decode()


def _is_harmless(character: str) -> bool:
    return character.isprintable() or character in _JOINERS or category(character) == "Zs"

"""Percent escapes, which keep a treebank's labels apart from the separators and names of an encoding."""

import re
from functools import lru_cache

SEPARATORS = re.compile(r"[%|,.+*@#=~<>∅\s]")
ESCAPES = re.compile(r"(?:%[0-9A-F]{2})+")
EMPTY = "%"


def percent(text: str) -> str:
    return "".join(f"%{byte:02X}" for byte in text.encode())


@lru_cache(maxsize=1 << 14)
def escape(label: str, *reserved: str) -> str:
    """Never empty, never `_`, and never one of the reserved names."""
    if label == "_" or label in reserved:
        return percent(label[0]) + label[1:]
    return SEPARATORS.sub(lambda found: percent(found[0]), label) or EMPTY


def unescape(text: str) -> str:
    if "%" not in text:
        return text
    plain = ESCAPES.sub(lambda found: bytes.fromhex(found[0].replace("%", "")).decode(errors="replace"), text)
    return "" if text == EMPTY else plain

"""Feature templates as text, and their translation into the arrays that the vector loops run.

A template lists atoms: `head.lemma mod.tag mod-1.pos side`. A bare name is a field of the part; `role.name`
is a field of the word that the part's field `role_word` points to, and `role-1.name` of that word's
neighbour. At most one atom may be a set, which gives one feature for each member.
"""

import functools
import hashlib
import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

LANES = 16
MAX_TEMPLATES = 256
MAX_SETS = 16
ATOM = re.compile(r"(?:(\w+)([-+]\d)?\.)?(\w+)")


@dataclass(frozen=True)
class Layout:
    """The fields of a C struct, in slots of 32 bits. A set takes two."""

    slots: int
    fields: tuple[tuple[str, int, bool], ...]  # name, slot, whether it is a set
    reach: int = 0  # how far beyond a role's word the padding lets a template look

    @classmethod
    def of(cls, numbered: dict[str, int], size: int, reach: int = 0) -> "Layout":
        """From a struct of `size` bytes that `number_slots` filled, which Cython turns into a dict."""
        fields = tuple((name, value & 0xFFFFFFFF, value >> 32 > 0) for name, value in numbered.items())
        return cls(size // 4, fields, reach)


@dataclass(frozen=True)
class Compiled:
    """The arrays of `struct Program` in engine.h."""

    plain: int
    templates: int
    seeds: NDArray[np.uint32]
    word_multipliers: NDArray[np.uint32]
    part_multipliers: NDArray[np.uint32]
    word_first: list[int]
    word_offsets: list[int]
    role_first: list[int]
    role_slots: list[int]
    part_first: list[int]
    part_offsets: list[int]
    sets: list[tuple[int, int]]


def _random_odd(*names: str) -> int:
    return int.from_bytes(hashlib.blake2s(" / ".join(names).encode(), digest_size=4).digest(), "little") | 1


def _locate(template: str, word: Layout, part: Layout) -> list[tuple[str, int, int, bool]]:
    """Each atom's text, its role's slot (-1 for the part itself), its offset, and whether it is a set."""
    word_fields, part_fields = ({name: rest for name, *rest in layout.fields} for layout in (word, part))
    located = []
    for atom in template.split():
        match = ATOM.fullmatch(atom)
        role, step, name = match.groups() if match else (None, None, "")
        fields = word_fields if role else part_fields
        if (
            name not in fields
            or (role and f"{role}_word" not in part_fields)
            or abs(int(step or 0)) > word.reach
        ):
            raise ValueError(f"unknown atom {atom!r} in the template {template!r}")
        slot, is_set = fields[name]
        role_slot = part_fields[f"{role}_word"][0] if role else -1
        located.append((atom, role_slot, slot + int(step or 0) * word.slots, bool(is_set)))
    if sum(atom[3] for atom in located) > 1:
        raise ValueError(f"more than one set in the template {template!r}")
    return located


@functools.lru_cache(maxsize=64)
def compile_templates(name: str, templates: tuple[str, ...], word: Layout, part: Layout) -> Compiled:
    """`name` keeps these features apart from others in the same table."""
    atoms = {template: _locate(template, word, part) for template in templates}
    plain = [template for template in atoms if not any(atom[3] for atom in atoms[template])]
    ordered = plain + [template for template in atoms if template not in plain]
    if not 0 < len(ordered) <= MAX_TEMPLATES or len(ordered) - len(plain) > MAX_SETS:
        raise ValueError(
            f"{name} needs 1 to {MAX_TEMPLATES} templates, at most {MAX_SETS} of them with a set"
        )

    seeds = []
    word_multipliers: list[list[int]] = []
    part_multipliers: list[list[int]] = []
    word_first, role_first, part_first = [0], [0], [0]
    word_offsets: list[int] = []
    role_slots: list[int] = []
    part_offsets: list[int] = []
    sets = []
    for start in range(0, len(ordered), LANES):
        block = ordered[start : start + LANES]
        seeds.append([_random_odd(name, template) for template in block] + [0] * (LANES - len(block)))
        terms: dict[int, dict[int, list[int]]] = {-1: {}}
        for lane, template in enumerate(block):
            for atom, role, offset, is_set in atoms[template]:
                if is_set:
                    sets.append((role, offset))
                else:
                    multipliers = terms.setdefault(role, {}).setdefault(offset, [0] * LANES)
                    multipliers[lane] = _random_odd(name, template, atom)
        own = terms.pop(-1)
        part_offsets += own
        part_multipliers += own.values()
        part_first.append(len(part_offsets))
        for role, by_offset in terms.items():
            role_slots.append(role)
            word_offsets += by_offset
            word_multipliers += by_offset.values()
            word_first.append(len(word_offsets))
        role_first.append(len(role_slots))

    return Compiled(
        len(plain),
        len(ordered),
        np.array(seeds, np.uint32),
        np.array(word_multipliers, np.uint32),
        np.array(part_multipliers, np.uint32),
        word_first,
        word_offsets,
        role_first,
        role_slots,
        part_first,
        part_offsets,
        sets,
    )


def lines(text: str) -> list[str]:
    """Templates written one a line or separated by commas; # starts a comment."""
    found = (" ".join(template.split()) for template in re.split(r"#.*|[,\n]", text))
    return [template for template in found if template]

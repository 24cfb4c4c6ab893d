"""Head rules: which child of a phrase gives it its head word.

A rule is a line `PARENT[,PARENT…] SEARCH LABEL…`. A phrase tries its own lines and those for `*` in order.
`left` and `right` look for each label in turn, from that end; `left-any` and `right-any` take the first
child with any of them. `@HD` is an edge label. If nothing matches, the last line's end gives the head,
punctuation aside. `conjunction` lists labels after which a head yields to the conjunct before.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from turboparse.errors import InputError
from turboparse.reduce.escaping import unescape
from turboparse.reduce.trees.skeleton import HeadedTree, Ranks
from turboparse.treebank.tree import Tree

SEARCHES = ("left", "right", "left-any", "right-any", "conjunction")
STEM = re.compile(r"[^\W_]+(?=[-_=(\[.#|+:])")


Children = tuple[tuple[str, str, bool], ...]  # The kernel gives each Child as a plain tuple.


class Child(NamedTuple):
    label: str
    edge: str
    punctuation: bool


class Rule(NamedTuple):
    parents: frozenset[str]
    search: str
    labels: frozenset[str]


@lru_cache(maxsize=1 << 14)
def stem(label: str) -> str:
    """A label without function tags or packed morphology: NP for NP-SBJ, no for no_et_kk."""
    found = STEM.match(label)
    return found[0] if found else label


class HeadRules:
    def __init__(self, text: str, path: str = "") -> None:
        self.rules: list[Rule] = []
        lines = []
        for number, line in enumerate(text.split("\n"), 1):
            fields = line.split()
            if not fields or fields[0].startswith("#"):
                continue
            if len(fields) < 2 or fields[1] not in SEARCHES:
                cause = f"a head rule is a category, then one of {', '.join(SEARCHES)}, then labels"
                raise InputError(path, number, cause)
            lines.append(" ".join(fields) + "\n")
            parents, search = frozenset(map(unescape, fields[0].split(","))), fields[1]
            labels = [unescape(label) for label in fields[2:]]
            sets = [[label] for label in labels] if labels and search in ("left", "right") else [labels]
            self.rules += [Rule(parents, search.removesuffix("-any"), frozenset(one)) for one in sets]
        if not lines:
            raise InputError(path, 0, "there are no head rules in this file")
        self.text = "".join(lines)
        self.rules_for = lru_cache(maxsize=1 << 12)(self._rules_for)
        self.ranks = lru_cache(maxsize=1 << 10)(lambda category: Ranks(self.rules_for(category), stem))
        self.choose = lru_cache(maxsize=1 << 15)(self._choose)

    def __reduce__(self) -> tuple[type["HeadRules"], tuple[str]]:
        """The caches cannot travel to a cluster's workers."""
        return HeadRules, (self.text,)

    def _rules_for(self, category: str) -> list[Rule]:
        return [rule for rule in self.rules if rule.parents & {category, stem(category), "*"}]

    def match(self, category: str, children: Children) -> int | None:
        """The position of the child that a rule names, if any does."""
        return self.ranks(category).match(children)

    def _choose(self, category: str, children: Children) -> int:
        words = [i for i, (_, _, mark) in enumerate(children) if not mark] or range(len(children))
        head = self.match(category, children)
        if head is None:
            ends = [rule.search for rule in self.rules_for(category) if rule.search != "conjunction"]
            head = words[-1 if ends[-1:] == ["right"] else 0]
        if head > 1 and self.ranks(category).is_conjunction(children[head - 1][0]):
            return max((i for i in words if i < head - 1), default=head)
        return head

    def head_children(self, tree: Tree) -> list[int]:
        """For each node, the child that heads it; -1 for a preterminal."""
        return HeadedTree(tree, self).head_children

"""Noun phrases. The head is the last noun before any complement, or the inner noun phrase."""

import re
from itertools import pairwise

from turboparse.reduce.trees.ud import words
from turboparse.reduce.trees.ud.names import is_name_adjective, join_dates, join_names
from turboparse.reduce.trees.ud.nodes import (
    ADJECTIVES,
    ADVERBS,
    CLAUSES,
    FINITE_VERBS,
    NOUN_PHRASES,
    NOUNS,
    PREPOSITIONS,
    PROPER_NOUNS,
    VERBS,
    Node,
    attach,
    attach_around,
)
from turboparse.reduce.trees.ud.relations import is_citation, is_clausal, modifier_relation

# What can head a noun phrase, the likeliest first.
HEADS = (
    {*NOUNS, "NML", "NX", "PRP", "EX", "FW", "ADD", "$"},
    {"NP"},
    {"CD", "QP"},
    {*ADJECTIVES, "ADJP", "VBG", "VBN"},
    {"DT", "WDT", "WP", "PRP$"},
)
YEAR = re.compile(r"(1[5-9]|20)\d\d")
COMPLEMENTS = {"PP", "SBAR", "VP", "PRN", "RRC", *CLAUSES}
BEFORE_THE_HEAD = {
    **dict.fromkeys(["DT", "WDT", "WP"], "det"),
    "PDT": "det:predet",
    **dict.fromkeys(["PRP$", "WP$"], "nmod:poss"),
    **dict.fromkeys([*ADJECTIVES, *VERBS, "ADJP", "JJP", "UCP", "VP"], "amod"),
    **dict.fromkeys(["CD", "QP"], "nummod"),
    **dict.fromkeys([*NOUNS, *NOUN_PHRASES, "FW", "SYM", "$", "PRP", "S", "PP", "GW"], "compound"),
    **dict.fromkeys(PREPOSITIONS, "case"),
}


def noun_phrase(phrase: Node, children: list[Node]) -> Node:
    children = join_hyphenated(join_names(join_dates(join_ranges(children))))
    children = _join_description(phrase, children)
    children = _join_compounds(children)
    head = _head(children)
    if _is_list(children):
        for child in children[1:]:
            attach(child, children[0], "conj")
        return children[0]
    return attach_around(head, children, _before_head, _after_head)


def _is_list(children: list[Node]) -> bool:
    """Three or more, with commas and without a conjunction. Two would be an apposition."""
    return len(children) > 2 and all(
        child.after in (",", ";") and child.label == children[0].label and child.head.label != "CD"
        for child in children[1:]
    )


def _join_description(phrase: Node, children: list[Node]) -> list[Node]:
    """A noun before a person's name: "the poet Ann Lee" is an apposition, and "poet Ann Lee" a title."""
    if len(children) < 2 or children[-2].label not in ("NN", "NML") or not children[-1].has("flat"):
        return children
    if not children[-1].is_word or children[-2].head.label != "NN":
        return children
    description, name = noun_phrase(phrase, children[:-1]), children[-1]
    if description.has("det", "nmod:poss"):
        attach(name, description, "appos")
        return [description]
    attach(description, name, "nmod:desc")
    return [name]


def _join_compounds(children: list[Node]) -> list[Node]:
    """Of three nouns in a row, the first two mostly belong together: "wind speed conditions"."""
    left: list[Node] = []
    for child, following in zip(children, [*children[1:], None], strict=True):
        if left and following and not child.after and _belong_together(left[-1], child, following):
            attach(modifier := left.pop(), child, _before_head(modifier, child))
        left.append(child)
    return left


def _belong_together(first: Node, second: Node, third: Node) -> bool:
    if third.label not in NOUNS or third.after == ",":
        return False
    if first.label in PROPER_NOUNS:
        return second.label in PROPER_NOUNS and not first.has("flat")
    return first.label == "NN" and second.label in ("NN", "NNS")


def join_ranges(children: list[Node]) -> list[Node]:
    """In "1914 – 1918" the dash stands for "to"."""
    left: list[Node] = []
    for child in children:
        if len(left) > 1 and left[-1].label in ("SYM", "TO", "IN") and left[-1].word in ("-", "–", "to"):
            attach(left.pop(), child, "case")
            attach(child, left[-1], "nmod")
        else:
            left.append(child)
    return left


def join_hyphenated(children: list[Node]) -> list[Node]:
    """In "long - term plan", "long" modifies "term"."""
    left: list[Node] = []
    for child in children:
        if left and child.after == "-" and child.is_word and left[-1].is_word:
            if child.label in PREPOSITIONS:  # "check - in"
                attach(child, left[-1], "compound:prt" if left[-1].label in VERBS else "compound")
                continue
            attach(modifier := left.pop(), child, _before_head(modifier, child))
        left.append(child)
    return left


def _is_possessor(node: Node) -> bool:
    return bool(node.children) and node.last_word().label == "POS"


def _head(children: list[Node]) -> Node:
    end = next((at for at, child in enumerate(children) if at and child.label in COMPLEMENTS), len(children))
    if children[-1].label in NOUNS and children[-1].after in ("", ")", '"', "”", "''"):
        end = len(children)
    candidates = [child for child in children[:end] if not _is_possessor(child)] or children
    for labels in HEADS:
        if heads := [child for child in candidates if child.label in labels]:
            if heads[0].label == "$":
                return heads[0]
            ends_in_noun = heads[-1].label.startswith(("NP", "NN"))
            if heads[0].label in ("NP", "NX") or (candidates[0].label == "NP" and not ends_in_noun):
                return heads[0]
            # After a comma, a noun begins an apposition.
            ends = (left for left, right in pairwise(heads) if right.after in (",", ":"))
            return next(ends, heads[-1])
    return next((child for child in reversed(candidates) if child.label != "POS"), children[0])


def _before_head(child: Node, head: Node) -> str:
    if child.word == "et":
        return "cc"
    if child.label == "CD" and (head.label == "CD" or YEAR.fullmatch(child.word)):
        return "compound"
    if _is_possessor(child):
        return "nmod:poss"
    if child.label in ("NML", "UCP", "ADJP") and child.head.label in (*NOUNS, *ADJECTIVES):
        return BEFORE_THE_HEAD[child.head.label]
    if child.label == "QP" and child.head.label != "CD":
        return BEFORE_THE_HEAD.get(child.head.label, "nummod")
    if child.label in PROPER_NOUNS and is_name_adjective(child):
        return "amod"
    return BEFORE_THE_HEAD.get(child.label) or modifier_relation(child)


def _after_head(child: Node, head: Node) -> str:
    if is_citation(child):
        return "dep"
    if child.label == "PRN" and child.head_child.label not in CLAUSES:
        child = child.head_child
    if child.label == "PP":
        return "acl" if is_clausal(child) else "obl" if head.head.label in ADJECTIVES else "nmod"
    if child.label == "SBAR":
        return _clause_relation(child)
    if child.label in ("S", "VP", "RRC"):
        return "parataxis" if child.label == "S" and child.verb_tag() in FINITE_VERBS else "acl"
    if child.label in ("ADJP", *ADJECTIVES):
        return "amod"
    if child.label in ("CD", "QP") and head.label == "$":
        return "nummod"
    if child.label in (*NOUN_PHRASES, *NOUNS, "CD", "QP", "PRP", "FW", "ADD"):
        return _nominal_relation(child, head)
    if child.label == "DT":
        return "det"
    return "advmod" if child.label in ADVERBS else modifier_relation(child)


def _clause_relation(clause: Node) -> str:
    """A relative clause has a wh-word or no conjunction. "That" is a conjunction in "the fact that…"."""
    clause = clause.first_clause()
    if clause.verb_tag() == "TO" and "RELATIVE" not in clause.functions:
        return "acl"
    return "acl:relcl" if "WH-CLAUSE" in clause.functions or clause.children[0].label != "IN" else "acl"


def _nominal_relation(child: Node, head: Node) -> str:
    word = child.head
    if word.word in words.REFLEXIVES or not child.functions.isdisjoint(("TMP", "ADV")):
        return "nmod:unmarked"
    if (child.has("cc") and not child.has("conj")) or word.word in ("etc", "etc.", "al."):
        return "conj"
    if YEAR.fullmatch(word.word) or (word.word in words.TIMES and head.head.word not in words.TIMES):
        return "nmod:unmarked"
    if word.label == head.head.label == "CD":
        return "conj" if child.after == "," else "nmod:unmarked"
    if word.label == "CD" and child.is_word and not child.after:
        return "flat"
    if word.label == head.head.label == "NNP" and child.after == "," and not child.has("det", "nmod"):
        return "nmod:unmarked"  # "Aberdeen, Scotland"
    return "appos"

"""What follows a main verb: objects, complement clauses, and the adjuncts that look like them."""

from turboparse.reduce.trees.ud import words
from turboparse.reduce.trees.ud.nodes import ADJECTIVES, CLAUSES, FINITE_VERBS, NOUN_PHRASES, NOUNS, Node
from turboparse.reduce.trees.ud.relations import is_citation, is_quotation, modifier_relation

ADVERBIAL = {"TMP", "ADV", "MNR", "EXT", "PRP", "LOC", "DIR", "VOC"}
NOMINALS = {*NOUN_PHRASES, *NOUNS, "PRP", "QP", "UCP"}


def complement_relation(child: Node, verb: Node, sisters: list[Node]) -> str:
    if "EXTRAPOSED" in child.functions:
        return "csubj"
    if is_citation(child):
        return "dep"
    if child.label in NOMINALS or "FREE-RELATIVE" in child.functions:
        return _nominal(child, verb, sisters)
    if child.label in ("ADJP", "VP", *ADJECTIVES):
        return "advcl" if child.after == "," or "ADV" in child.functions else "xcomp"
    if child.label in CLAUSES:
        return _bare_clause(child, verb)
    if child.label == "SBAR":
        return _subordinate_clause(child, verb)
    if child.head.label == "RP" and child.label == "ADVP":
        return "compound:prt"
    if child.label == "PP" and verb.word in words.BE and is_quotation(child):
        return "ccomp"
    if child.label == "PP" and _is_agent(child, verb):
        return "obl:agent"
    return modifier_relation(child)


def _is_agent(phrase: Node, verb: Node) -> bool:
    case = phrase.head.dependents.get("case")
    is_by = case is not None and case.word == "by" and ADVERBIAL.isdisjoint(phrase.functions)
    return "LGS" in phrase.head_child.functions or (is_by and verb.label == "VBN")


def _is_adverbial(noun: Node, verb: Node) -> bool:
    is_time = noun.head.word in words.TIMES and verb.word not in words.SPENDING_VERBS
    is_time = is_time or noun.head.word in words.DAYS
    return not ADVERBIAL.isdisjoint(noun.functions) or (is_time and verb.word not in words.BE)


def _nominal(child: Node, verb: Node, sisters: list[Node]) -> str:
    if _is_adverbial(child, verb) or (child.after == "," and verb.has("obj", "obl", "xcomp")):
        return modifier_relation(child)
    if verb.word in words.BE:
        return "obl:unmarked" if verb.has("nsubj") else "nsubj"
    if verb.word in words.LINKING_VERBS or "PRD" in child.functions:
        return "xcomp"
    if verb.word in words.NAMING_VERBS and (verb.has("obj") or verb.label == "VBN"):
        return "xcomp"
    if verb.has("obj"):
        return "obl:unmarked"
    place = sisters.index(child)
    for sister in sisters[place + 1 : place + 3]:
        if sister.label == "NP" and not sister.after and not _is_adverbial(sister, verb):
            return "iobj" if verb.word in words.GIVING_VERBS and not verb.has("iobj") else "obj"
        if sister.label in (*CLAUSES, "SBAR") and verb.word in words.ADDRESSING_VERBS:
            return "iobj"
    is_person = child.head.word in words.PERSONS
    return "iobj" if is_person and verb.word in words.TELLING_VERBS and not verb.has("iobj") else "obj"


def _bare_clause(clause: Node, verb: Node) -> str:
    tag = clause.verb_tag()
    if "SMALL" in clause.functions:
        return "xcomp"
    if tag in FINITE_VERBS or clause.label != "S" or (tag == "VB" and clause.after):
        is_quoted = verb.word in words.ASKING_VERBS or not clause.after
        return "ccomp" if is_quoted else "parataxis"
    if clause.after == "," or not ADVERBIAL.isdisjoint(clause.functions):
        return "advcl"
    if clause.has("nsubj", "nsubj:pass"):
        return "ccomp"
    if tag not in ("TO", "VBG") or "CONTROLLED" in clause.functions:
        return "xcomp"
    if verb.has("obj", "iobj"):
        return "xcomp" if verb.word in words.OBJECT_CONTROL_VERBS else "advcl"
    if verb.label == "VBN" and (verb.word in words.OBJECT_CONTROL_VERBS or verb.word == "used"):
        return "advcl" if verb.word == "used" else "xcomp"
    return "xcomp" if verb.word in words.CONTROL_VERBS else "advcl"


def _subordinate_clause(clause: Node, verb: Node) -> str:
    if "RELATIVE" in clause.functions and clause.after:
        return "advcl:relcl"
    if not ADVERBIAL.isdisjoint(clause.functions):
        return "advcl"
    clause = clause.first_clause()
    first = clause.children[0]
    if "ARGUMENT" in clause.functions or first.word in words.COMPLEMENTISERS:
        return "ccomp"
    if "WH-CLAUSE" in clause.functions or first.word == "if":
        is_asked = verb.word in words.ASKING_VERBS and not verb.has("obj", "ccomp") and not clause.after
        return "ccomp" if is_asked else "advcl"
    return "ccomp" if first.label in CLAUSES else "advcl"

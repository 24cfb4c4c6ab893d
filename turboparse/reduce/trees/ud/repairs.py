"""Disfluencies: what a speaker breaks off or repeats depends on its repair."""

from turboparse.reduce.trees.ud.nodes import CLAUSES, Node, attach

DASHES = ("—", "–", "--")
UNFINISHED = ("VBZ", "VBP", "VBD", "MD", "DT", "IN", "TO", "RB")  # the last tag of a clause that breaks off


def without_false_starts(children: list[Node]) -> list[Node]:
    """Some treebanks mark a false start as EDITED. Elsewhere it is known by its shape."""
    kept = [children[-1]]
    following = children[-1]
    for child in reversed(children[:-1]):
        if child.label == "EDITED" or _is_abandoned(child, following):
            attach(child, following, "reparandum")
        else:
            kept.append(child)
            following = following if child.head.label == "UH" else child
    return kept[::-1]


def _is_abandoned(node: Node, following: Node) -> bool:
    if node.is_word:  # "the the", "unbel- unbelievable"
        is_cut = node.word.endswith("-") and node.word[:-1].isalpha() and following.label != "CC"
        return is_cut or (
            node.word == following.word and node.label in ("DT", "IN", "CC", "PRP", "PRP$", "TO")
        )
    if node.label == following.label == "NP" and node.head.label == "PRP":  # "I, I think"
        return node.head.word == following.head.word
    if following.after in DASHES and node.label in (*CLAUSES, "VP") and following.label in (*CLAUSES, "VP"):
        return node.last_word().label in UNFINISHED  # "it was — I left"
    return False

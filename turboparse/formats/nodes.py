"""What export, TIGER-XML and Alpino XML share: a tree given as nodes that name their parents."""

from turboparse.formats.limits import check_tree
from turboparse.treebank.shape import is_ordered, stray_phrase
from turboparse.treebank.tree import Tree

NO_VALUE = "--"
VIRTUAL_ROOT = "VROOT"


def without_placeholders(values: list[str]) -> list[str]:
    return ["" if value == NO_VALUE else value for value in values]


def checked(tree: Tree, names: list[str]) -> Tree:
    """Put a tree's phrases in order, once sure that each has words and leads to the top.

    `names` says what the file calls each phrase.
    """
    count, parents = len(tree.words), tree.parents
    if not count:
        raise tree.error("the sentence has no words")
    check_tree(count, len(parents) - count, 0, tree.path, tree.line)
    if stray := stray_phrase(parents, count):
        node, in_cycle = stray
        fault = "lies within itself; parents must lead to the root" if in_cycle else "has no words; remove it"
        raise tree.error(f"phrase {names[node - count]} {fault}")
    tree.secondary.sort()
    return tree if is_ordered(parents, count) else tree.rearranged(parents)

"""The usual changes to a tree's labels and empty elements. Each returns a tree and leaves its input alone."""

import re
from dataclasses import replace
from functools import lru_cache

from turboparse.treebank.tree import Tree

TRACE_TAG = "-NONE-"
# The Penn historical corpora have no tag for traces: (NP-SBJ *con*), (NP *T*-1), (NP *pro*-D), (C 0).
HISTORICAL_TRACE = re.compile(r"\*[^*]+\*([-=]\w+)*|[*0]([-=]\d+)*")


def is_metadata(comment: str) -> bool:
    """Whether a tree's comment is a META node of its file."""
    plain = re.sub(r"\\[()]", "", comment)
    return bool(re.match(r"\(META(DATA | \(ID).*\)$", plain)) and plain.count("(") == plain.count(")")


def traces(tree: Tree) -> list[bool]:
    """Which words are empty elements."""
    tags = tree.labels[: len(tree)]
    if not tree.words or tree.labels[-1] != "" or TRACE_TAG in tags:
        return [tag == TRACE_TAG for tag in tags]
    # A historical corpus is known by an ID node under an unlabelled top; elsewhere `*` and `0` are words.
    historical = tree.id is not None and not any(comment.startswith("(META ") for comment in tree.comments)
    return [
        tag == "CODE"
        or (
            historical
            and bool(HISTORICAL_TRACE.fullmatch(word))
            and not (word[0] == "0" and tag.startswith(("NUM", "CD")))
        )
        for word, tag in zip(tree.words, tags, strict=True)
    ]


def strip_traces(tree: Tree) -> Tree:
    """Remove empty elements and the phrases that they empty. A tree of traces alone ends up with no nodes."""
    if tree.labels[-1:] != [""] and TRACE_TAG not in tree.labels:
        return tree
    empty = traces(tree)
    if not any(empty):
        return tree
    return tree.rearranged(tree.parents, [word for word, is_empty in enumerate(empty) if not is_empty])


@lru_cache(maxsize=4096)
def category(label: str) -> str:
    """A phrase label without function tags and indices: NP for NP-SBJ=2. -LRB- and the like stay whole."""
    return label if label.startswith("-") else label[:1] + re.split("[-=]|##", label[1:], maxsplit=1)[0]


def strip_functions(tree: Tree) -> Tree:
    """Tags and edge labels stay."""
    count = len(tree.words)
    categories = list(map(category, labels := tree.labels[count:]))
    return tree if categories == labels else tree.relabelled(tree.labels[:count] + categories)


def set_root(tree: Tree, label: str) -> Tree:
    """Rename the wrapper, or add one."""
    if not tree.words:
        return tree
    if tree.has_wrapper() or (len(tree.labels) > len(tree) and tree.labels[-1] == label):
        return tree.relabelled([*tree.labels[:-1], label])
    return replace(
        tree,
        labels=[*tree.labels, label],
        parents=[*tree.parents[:-1], len(tree.parents), -1],
        edges=tree.edges and [*tree.edges, ""],
    )

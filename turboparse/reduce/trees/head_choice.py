"""The head rules that `--heads` names, or that suit a treebank."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from turboparse.errors import InputError, TurboparseError
from turboparse.reduce.encoding import log
from turboparse.reduce.trees.head_learning import learn_heads
from turboparse.reduce.trees.head_tables import TABLES
from turboparse.reduce.trees.heads import HeadRules, stem
from turboparse.reduce.trees.skeleton import WRAPPER, Phrases
from turboparse.treebank.tree import Tree

SAMPLE_TREES = 200
ENOUGH_COVERAGE = 0.75
ENOUGH_CATEGORIES = 3
DESCRIPTIONS = {
    "collins": "Collins' rules for English",
    "negra": "the rules for NEGRA and TIGER",
    "edge": "the treebank's own head edges",
}


def choose_heads(trees: Iterable[Tree], heads: str | None = None) -> tuple[str | None, HeadRules]:
    """The rules, with their name if they are built in. `heads` is such a name, `auto`, `learn` or a path."""
    trees = (tree for tree in trees if tree.words)
    if heads is None or heads == "auto":
        sample: list[Tree] = []
        heads = fitting_table(trees, sample) or "learn"
        trees = chain(sample, trees)
        reason = DESCRIPTIONS.get(heads, "no built-in rules fit, so they come from these trees")
        log.info(f"heads: {heads} ({reason})")
    if heads in TABLES:
        return heads, HeadRules(TABLES[heads])
    return None, learn_heads(trees) if heads == "learn" else read_heads(heads)


def read_heads(path: str) -> HeadRules:
    try:
        with open(path, encoding="utf-8-sig") as file:
            return HeadRules(file.read(), path)
    except FileNotFoundError:
        raise TurboparseError(
            f"--heads takes {', '.join(TABLES)}, learn or a file; there is no {path}"
        ) from None
    except UnicodeDecodeError:
        raise InputError(path, 0, "head rules must be UTF-8 text") from None


def fitting_table(trees: Iterator[Tree], sample: list[Tree]) -> str | None:
    """The table that names a head in most phrases of the first trees, which are moved to `sample`.

    It stops once a table has matched every phrase of several categories, so that a pipe is not kept waiting.
    """
    tables = {name: HeadRules(text) for name, text in TABLES.items() if name in DESCRIPTIONS}
    matched: Counter[str] = Counter()
    categories: Counter[str] = Counter()
    best = None
    for tree in islice(trees, SAMPLE_TREES):
        sample.append(tree)
        for category, children in Phrases(tree).productions():
            if category != WRAPPER:
                categories[stem(category)] += 1
                matched.update(name for name in tables if tables[name].match(category, children) is not None)
        preference = ("negra", "edge", "collins") if any(tree.edges or ()) else ("collins", "negra")
        best = max(preference, key=lambda name: matched[name])
        if matched[best] == categories.total() and len(categories) >= ENOUGH_CATEGORIES:
            break
    return best if best and matched[best] >= ENOUGH_COVERAGE * categories.total() else None

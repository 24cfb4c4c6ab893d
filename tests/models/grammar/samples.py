"""A toy treebank with model-labelled trees, and every tree that a grammar's rules derive."""

import random
from functools import cache

from turboparse.formats import as_sentence
from turboparse.models.grammar.binarise import GOAL, TAG
from turboparse.models.grammar.options import GrammarOptions
from turboparse.models.grammar.tokens import tokens_of
from turboparse.models.grammar.training import train_grammar
from turboparse.reduce.trees.head_tables import TABLES
from turboparse.reduce.trees.heads import HeadRules
from turboparse.treebank.sentence import FEATS, FORM, XPOS, Sentence
from turboparse.treebank.tree import Tree

SENTENCES = ["duck", "she saw her", "they saw the duck with a saw", "saw duck of owl with zebra"]
# Subjects and objects differ in ways that no label shows, and `with` prefers verbs as `of` does nouns.
RULES = {
    "ROOT": ["S"] * 9 + ["NP-OBJ"],
    "S": ["NP-SBJ VP"] * 4 + ["VP", "NP-SBJ RB VP"],
    "NP-SBJ": ["PRP-S", "PRP-S", "DT NN"],
    "NP-OBJ": ["PRP-O", "DT NN", "DT JJ NN", "NN", "NP-OBJ PP-N"],
    "VP": ["VB NP-OBJ", "VB NP-OBJ", "VB NP-OBJ PP-V", "VB", "RB VB NP-OBJ PP-V"],
    "PP-N": ["IN-N NP-OBJ"],
    "PP-V": ["IN-V NP-OBJ"],
}
WORDS = {
    "PRP-S": "she they",
    "PRP-O": "her them",
    "DT": "the a",
    "NN": "duck saw gate owl",
    "JJ": "old",
    "RB": "often",
    "VB": "saw duck paints",
    "IN-N": "of",
    "IN-V": "with",
}


def tree_of(nested):
    """From (label, child, …), where a preterminal is (tag, word)."""
    words, tags, phrases, links = [], [], [], []

    def visit(node):
        if isinstance(node[1], str):
            words.append(node[1])
            tags.append(node[0])
            return len(words) - 1
        children = [visit(child) for child in node[1:]]
        phrases.append(node[0])
        links.extend((child, -len(phrases)) for child in children)
        return -len(phrases)

    visit(nested)
    parents = [-1] * (len(words) + len(phrases))
    for link in links:
        child, parent = (node if node >= 0 else len(words) - node - 1 for node in link)
        parents[child] = parent
    return Tree(words, tags + phrases, parents)


def nested(tree):
    nodes = list(zip(tree.labels, tree.words, strict=False))
    for label, children in list(zip(tree.labels, tree.children(), strict=True))[len(tree) :]:
        nodes.append((label, *(nodes[child] for child in children)))
    return nodes[-1]


def treebank(count, seed=0):
    rng = random.Random(seed)

    def grow(symbol):
        if symbol in WORDS:
            return symbol.split("-")[0], rng.choice(WORDS[symbol].split())
        return symbol, *map(grow, rng.choice(RULES[symbol]).split())

    return [tree_of(grow("ROOT")) for _ in range(count)]


@cache
def trained(kind, **options):
    chosen = GrammarOptions(kind, **{"cycles": 2} | options)
    return train_grammar(treebank(200), options=chosen, heads=HeadRules(TABLES["collins"]))


def sentence(text, tags=None, features=None):
    columns = {FORM: text, XPOS: tags, FEATS: features}
    return Sentence.from_columns({column: value.split() for column, value in columns.items() if value})


def words_of(tree):
    return as_sentence(Tree(tree.words, ["_"] * len(tree.labels), tree.parents))


def every_tree(grammar, words):
    """Each as a nested tree with its rules and their spans. Unary rules must be whole chains."""
    rules, read = grammar.rules, grammar.lexicon.read
    tags = [{tag for tag, _ in read(token, None).analyses} for token in tokens_of(words)]

    def close(step, nodes):
        for sort, label, *_ in (*step.inner, step.parent):
            nodes = ((label, *nodes),) if sort == "2" else nodes
        return nodes

    @cache
    def lower(symbol, start, end):
        if symbol[0] == TAG:
            fits = end == start + 1 and symbol[1] in tags[start]
            return [(((symbol[1], words[start]),), ((symbol, start),))] * fits
        return [
            (close(step, left + right), (*left_used, *right_used, (step, start, middle, end)))
            for step in rules.steps
            if step.parent == symbol and len(step.children) == 2
            for middle in range(start + 1, end)
            for left, left_used in upper(step.children[0], start, middle)
            for right, right_used in upper(step.children[1], middle, end)
        ]

    @cache
    def upper(symbol, start, end):
        return [
            (nodes, (*used, ("stay", symbol, start, end))) for nodes, used in lower(symbol, start, end)
        ] + [
            (close(step, nodes), (*used, (step, start, end)))
            for step in rules.steps
            if step.parent == symbol and len(step.children) == 1
            for nodes, used in lower(step.children[0], start, end)
        ]

    return [(nodes[0], used) for nodes, used in upper(GOAL, 0, len(words))]

"""Small analyses written in a line, and seeded random ones."""

import os
import subprocess
import sys

from turboparse.formats.bracket_syntax import Parser
from turboparse.treebank.sentence import DEPREL, FORM, HEAD, Sentence
from turboparse.treebank.tree import Tree


def sentence(forms, heads=None, labels=None, columns=()):
    table = {FORM: forms, HEAD: heads, DEPREL: labels, **dict(columns)}
    return Sentence.from_columns({column: values.split() for column, values in table.items() if values})


def random_heads(random, count):
    """Any tree with one root."""
    order = random.sample(range(1, count + 1), count)
    heads = {word: random.choice(order[:place]) if place else 0 for place, word in enumerate(order)}
    return [heads[word] for word in range(1, count + 1)]


def ancestors(heads, word):
    """The word, its head, and so on up to 0."""
    path = [word]
    while path[-1]:
        path.append(heads[path[-1] - 1])
    return path


def trees(*lines):
    return Parser("\n".join(lines).encode(), "", 1).trees()


def random_tree(random, count, labels="AB"):
    """With gaps and unary chains."""
    tree = Tree([f"w{word}" for word in range(count)], random.choices("NNV,", k=count), [-1] * count)
    loose = list(range(count))
    while len(loose) > 1 or len(tree.labels) == count:
        for child in random.sample(loose, random.randint(1, min(3, len(loose)))):
            tree.parents[child] = len(tree.parents)
            loose.remove(child)
        loose.append(len(tree.parents))
        tree.labels.append(random.choice(labels))
        tree.parents.append(-1)
    return tree


def yields(tree):
    """The set of words beneath each node."""
    below = [set() for _ in tree.parents]
    for word in range(len(tree)):
        node = word
        while node >= 0:
            below[node].add(word)
            node = tree.parents[node]
    return below


def run_command(*arguments, stdin=None, stdout=subprocess.PIPE):
    command = [sys.executable, "-c", "from turboparse.cli.main import main; main()", *map(str, arguments)]
    with open(stdin or os.devnull) as source:
        return subprocess.run(command, stdin=source, stdout=stdout, stderr=subprocess.PIPE, encoding="utf-8")

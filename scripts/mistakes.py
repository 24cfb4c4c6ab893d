"""A treebank with seeded mistakes, which stands for a parser's output where only speed is measured.

Usage: python scripts/mistakes.py SEED INPUT OUTPUT
"""

import sys
from dataclasses import replace
from random import Random

from turboparse import formats
from turboparse.treebank import Graph, Sentence, Tree
from turboparse.treebank.normalise import strip_traces
from turboparse.treebank.sentence import DEPREL, FEATS, HEAD, LEMMA, UPOS, XPOS

SHARE = 0.1  # of heads, labels, tags and edges


def confused(values: list[str], random: Random) -> list[str]:
    return [random.choice(values) if random.random() < SHARE else value for value in values]


def of_sentence(sentence: Sentence, random: Random) -> Sentence:
    heads = [0, *sentence.heads()]
    for word, head in enumerate(heads):
        if heads[head] and random.random() < 2 * SHARE:
            heads[word] = heads[head]
    columns = {one: confused(sentence.column(one), random) for one in (LEMMA, UPOS, XPOS, FEATS, DEPREL)}
    return sentence.replace({**columns, HEAD: list(map(str, heads[1:]))})


def of_tree(tree: Tree, random: Random) -> Tree:
    """A phrase's last word may move up, and a word may join the phrase after it. Neither makes a gap."""
    parents, size, children = list(tree.parents), len(tree), tree.children()
    for node in range(size, len(parents) - 1):
        siblings = children[tree.parents[node]]
        if len(children[node]) > 1 and children[node][-1] < size and random.random() < 2 * SHARE:
            parents[children[node][-1]] = parents[node]
        elif (at := siblings.index(node)) and siblings[at - 1] < size and random.random() < 2 * SHARE:
            parents[siblings[at - 1]] = node
    labels = confused(tree.labels[:size], random) + confused(tree.labels[size:-1], random) + tree.labels[-1:]
    return tree.relabelled(labels[: len(parents)]).rearranged(parents)


def of_graph(graph: Graph, random: Random) -> Graph:
    edges = [edge for edge in graph.edges if random.random() > SHARE]
    labels = confused([label for _, _, label in edges], random)
    return replace(graph, edges=[(*edge[:2], label) for edge, label in zip(edges, labels, strict=True)])


def mistaken(item: formats.Item, random: Random) -> formats.Item:
    if isinstance(item, Tree):
        return of_tree(strip_traces(item), random)
    return of_graph(item, random) if isinstance(item, Graph) else of_sentence(item, random)


if __name__ == "__main__":
    seed, source, target = sys.argv[1:]
    reader, random = formats.read(source), Random(int(seed))
    formats.write((mistaken(item, random) for item in reader), target, reader.format)

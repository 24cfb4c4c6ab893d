"""Seeded random trees, graphs and arcs, with labels that use every separator of the encodings."""

from turboparse import formats
from turboparse.treebank.graph import Graph
from turboparse.treebank.sentence import DEPREL, FORM, HEAD, LEMMA, XPOS, Sentence
from turboparse.treebank.tree import Tree

CATEGORIES = [
    "S",
    "NP",
    "VP",
    "PP",
    "NP-SBJ=2",
    "A|B",
    "A#1",
    "A*",
    "A.B",
    "A+B,C@D",
    "%41",
    "∅",
    "ROOT",
    "",
    "_",
]
TAGS = ["NN", "VBD", "DT", "IN", "$(", "CC"]
EDGE_LABELS = ["ARG1", "ARG2", "root", "dummy", "~a", "a+b", ">a<b", "a|b", "%", "nmod:in"]


def random_tree(random, gaps):
    count = random.randint(1, 9)
    labels, parents = random.choices(TAGS, k=count), [-1] * count
    loose = list(range(count))
    while len(loose) > 1 or random.random() < 0.5:
        size = random.randint(1, min(len(loose), 4))
        start = random.randint(0, len(loose) - size)
        children = random.sample(loose, size) if gaps else loose[start : start + size]
        for child in children:
            parents[child] = len(labels)
        loose = [node for node in loose if node not in children]
        loose.insert(start, len(labels))
        labels.append(random.choice(CATEGORIES))
        parents.append(-1)
    tree = Tree([random.choice(["a", "b", ",", "_"]) for _ in range(count)], labels, parents)
    if len(labels) > count and random.random() < 0.5:
        tree.edges = ["HD", *random.choices(["", "HD", "a+b@c"], k=len(labels) - 2), ""]
        tree.secondary = [(random.randrange(len(labels)), random.randrange(count, len(labels)), "x,y")]
    return tree.rearranged(parents)


def random_graph(random):
    words = range(1, random.randint(2, 10))
    pairs = {(random.choice(words), random.choice(words)) for _ in range(random.randint(0, 2 * len(words)))}
    edges = [(*pair, random.choice(EDGE_LABELS)) for pair in sorted(pairs) if pair[0] != pair[1]]
    tops = sorted(random.sample(words, random.randint(0, min(2, len(words)))))
    sentence = Sentence.from_columns({FORM: ["w"] * len(words), XPOS: random.choices(TAGS, k=len(words))})
    idle = [word for word in words if random.random() < 0.2 and all(edge[0] != word for edge in edges)]
    return Graph(sentence, edges, tops, random.choices(["_", "v:e-i", "a|b"], k=len(words)), idle)


def graph_of(text, edges, tops):
    """From "lemma/TAG lemma/TAG…"."""
    lemmas, tags = zip(*(word.split("/") for word in text.split()), strict=True)
    return Graph(Sentence.from_columns({FORM: lemmas, LEMMA: lemmas, XPOS: tags}), sorted(edges), tops)


def arcs(heads, labels):
    forms = [f"w{word}" for word in range(1, len(heads) + 1)]
    columns = {FORM: forms, XPOS: ["T"] * len(heads), HEAD: list(map(str, heads)), DEPREL: labels}
    return Sentence.from_columns(columns)


def read_trees(text, folder):
    (folder / "trees.mrg").write_text(text)
    return list(formats.read(folder / "trees.mrg"))


def brackets(tree):
    return formats.FORMATS["brackets"].writer().render(tree).decode().strip()

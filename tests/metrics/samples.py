"""Small analyses written in a line, and seeded random ones."""

from turboparse.treebank.sentence import DEPREL, FORM, HEAD, Sentence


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

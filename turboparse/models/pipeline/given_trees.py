"""The first step of `parse --rescore`: the trees that a model is given to score."""

from turboparse.formats import Item
from turboparse.models.pipeline.columns import same_words
from turboparse.models.pipeline.words import bare_sentence, other_model
from turboparse.models.pipeline.work import Work
from turboparse.reduce.encoding import Encoding
from turboparse.reduce.schemes import encoding_of
from turboparse.treebank.sentence import HEAD, Sentence
from turboparse.treebank.tree import Tree


def in_encoding(item: Item, encoding: Encoding | None) -> Sentence:
    """The item as a dependency tree, in the model's `encoding`."""
    if isinstance(item, Sentence):
        own = encoding_of(item)
        if not item.has(HEAD):
            raise item.error(f"{item.name()} has no tree to score; leave out --rescore to parse it")
        if own is None or own == encoding:  # Other tools may have dropped the comment.
            return item
        if encoding is None or own.kind != encoding.kind:
            cause = f"{item.name()} encodes a {own.kind}, which this model does not predict"
            raise item.error(f"{cause}; {other_model(own.kind)}")
        item = own.decode(item)
    if encoding is None:
        kind = "tree" if isinstance(item, Tree) else "graph"
        raise item.error(f"this model scores dependency trees only; {other_model(kind)}")
    if (encoded := encoding.encode(item)) is None:
        raise item.error("a tree without words cannot be scored; remove it")
    return encoded


class GivenTrees:
    """Neighbours with the same words are one list, whose first gives the words and tags."""

    def run(self, work: Work) -> None:
        for item in work.items:
            parse = in_encoding(item, work.encoding)
            if not work.parses or not same_words(parse, work.parses[-1][0]):
                work.parses.append([])
                work.sentences.append(bare_sentence(parse))
            work.parses[-1].append(parse)
            work.shown.append(item if isinstance(item, Sentence) else parse)

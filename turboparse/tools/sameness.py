"""What makes two sentences the same, and what a sentence begins, whatever their format."""

from turboparse.formats.base import Fault, Item
from turboparse.formats.documents import Openings
from turboparse.formats.kinds import as_sentence
from turboparse.formats.lists import words_of
from turboparse.treebank.normalise import strip_traces
from turboparse.treebank.passage import Passage
from turboparse.treebank.sentence import FORM, ID
from turboparse.treebank.shape import count_other_rows
from turboparse.treebank.tree import Tree


def tokens_of(item: Item) -> list[str]:
    """The words, without traces. Raw text is cut at its spaces."""
    return item.text.split() if isinstance(item, Passage) else words_of(item)


def unspaced(item: Item) -> str:
    """The characters of the text, which no tokenisation changes: "du", and not "de" and "le"."""
    if isinstance(item, Passage):
        forms = [item.text]
    elif isinstance(item, Tree):
        forms = strip_traces(item).words
    else:
        sentence = as_sentence(item)
        forms = sentence.column(FORM)
        if count_other_rows(sentence)[0]:
            for row in sentence.rows():
                first, dash, last = row[ID].partition("-")
                for word in range(int(first[:9]), min(int(last[:9]), len(forms)) + 1) if dash else ():
                    forms[word - 1] = row[FORM] if word == int(first) else ""
    # Brackets can only write a space as `_`.
    return "".join("".join(forms).split()).replace("_", "")


def openings_of(entry: Item | Fault) -> set[bytes]:
    """The keys of the comments by which it begins something: b"newdoc", b"newpar" and so on."""
    (openings := Openings()).leave(entry)
    return {key for key, _ in openings.waiting}

"""List every structural fault of a treebank, where other commands stop at the first."""

from codecs import BOM_UTF8
from collections.abc import Iterator

from turboparse.errors import InputError
from turboparse.formats import Item, Reader
from turboparse.formats.base import Fault
from turboparse.formats.cursor import identifier
from turboparse.formats.lists import name_of
from turboparse.tools.conllu_checks import check_content
from turboparse.treebank.graph import Graph
from turboparse.treebank.normalise import traces
from turboparse.treebank.sentence import DEPREL, HEAD, Sentence
from turboparse.treebank.shape import Inspection
from turboparse.treebank.tree import Tree

CONLLU_FORMATS = ("conllu", "conllup")
STRAY_MARK = "U+FEFF, an invisible byte-order mark; remove it"


class Validation:
    """Iterates over the faults of one file, and counts its sentences on the way."""

    def __init__(self, reader: Reader, universal: bool = False) -> None:
        self.reader, self.universal = reader, universal
        self.sentences = 0
        self._first_lines: dict[str, int] = {}  # by identifier
        self._parsed: bool | None = None

    def __iter__(self) -> Iterator[InputError]:
        try:
            if self.universal and self.reader.format not in (None, *CONLLU_FORMATS):
                cause = f"--ud is for CoNLL-U, but the file is {self.reader.format}; convert it"
                yield InputError(name_of(self.reader), 0, cause)
            for batch in self.reader.batches():
                for entry in batch:
                    self.sentences += 1
                    yield from [entry.error] if isinstance(entry, Fault) else self._check(entry)
        except InputError as error:
            yield InputError(error.path, error.line, f"{error.cause} (the rest of the file was not checked)")

    def _check(self, item: Item) -> Iterator[InputError]:
        if not isinstance(item, (Sentence, Tree, Graph)):
            return
        if (name := identifier(item)) in self._first_lines:
            yield item.error(f"the identifier {name} was already used at line {self._first_lines[name]}")
        elif name:
            self._first_lines[name] = (item.sentence if isinstance(item, Graph) else item).line
        if isinstance(item, Tree):
            yield from map(item.error, tree_faults(item))
        elif isinstance(item, Graph):
            loops = sorted({source for source, target, _ in item.edges if source == target})
            yield from (item.sentence.error(f"word {word} has an edge to itself", word) for word in loops)
        else:
            if self._parsed and not item.has(HEAD):
                yield item.error(f"{item.name()} has no heads, but earlier sentences do")
            elif self._parsed is False and item.has(HEAD):
                yield item.error(f"{item.name()} has heads, but no earlier sentence does")
            self._parsed = self._parsed or item.has(HEAD)
            yield from sentence_faults(item, self.reader.format in CONLLU_FORMATS, self.universal)


def tree_faults(tree: Tree) -> Iterator[str]:
    if not tree.words:
        yield f"{tree.name()} is empty, as for a failed parse"
    elif all(traces(tree)):
        yield f"{tree.name()} has only traces"
    yield from (
        f"the word {word!r} has no tag" for word, tag in zip(tree.words, tree.labels, strict=False) if not tag
    )
    if "\ufeff" in "".join(tree.words + tree.labels):
        yield f"{tree.name()} has {STRAY_MARK}"
    if "" in tree.labels[len(tree) : -1]:
        yield f"{tree.name()} has a phrase without a label below its top"
    if any(child == parent for child, parent, _ in tree.secondary):
        yield f"{tree.name()} has a secondary edge from a node to itself"


def sentence_faults(sentence: Sentence, is_conllu: bool = True, universal: bool = False) -> list[InputError]:
    """The older CoNLL formats allow several roots, and anything in FEATS."""
    inspection = Inspection(sentence)
    inspection.check_order()
    inspection.check_enhanced()
    if sentence.has(HEAD):
        inspection.check_heads(one_root=is_conllu)
    if is_conllu:
        check_content(sentence, inspection, universal)
    if sentence.has(DEPREL) and not universal:
        inspection.check_labels()
    found = inspection.findings
    if BOM_UTF8[0] in sentence.block:
        lines = enumerate(sentence.block.split(b"\n"))
        found += [(line, f"the line has {STRAY_MARK}") for line, text in lines if BOM_UTF8 in text]
    if not found:
        return []
    prefix = f"{sentence.name()}: " if identifier(sentence) else ""
    first = sentence.line
    return [
        InputError(sentence.path, first and first + line, prefix + cause) for line, cause in sorted(found)
    ]

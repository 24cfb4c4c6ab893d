"""A model at work on a stream: words, then tags, then arcs, then what the arcs cannot carry."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from threading import Lock
from typing import TYPE_CHECKING

from turboparse.errors import TurboparseError
from turboparse.formats import Item
from turboparse.models.columns import are_plain, with_last_comment
from turboparse.models.tagging import Tagged, Tagging
from turboparse.models.words import ENCODING, without_arcs, words_of
from turboparse.treebank.passage import Passage
from turboparse.treebank.sentence import ANALYSIS_PREFIX, MISC, Sentence

if TYPE_CHECKING:
    from turboparse.models.model import Model

log = logging.getLogger("turboparse")

STAGES = ("tokenise", "tag", "parse")
PROBABILITY = "Prob"


@dataclass(frozen=True)
class ParseOptions:
    retag: bool = False
    until: str = "parse"  # the last of STAGES to run
    probabilities: bool = False
    loose_tags: bool = False  # the input does not say which column its tags belong to


class Annotator:
    """A function over batches, which any number of threads may call."""

    def __init__(self, model: "Model", options: ParseOptions | None = None) -> None:
        self.model, self.options = model, (options := options or ParseOptions())
        if not model.tagger and (options.until == "tag" or (options.retag and not model.grammar)):
            raise TurboparseError("the model has no tagger; train one without `--tags given`")
        if options.retag and options.until == "tokenise":
            raise TurboparseError("--retag and --until tokenise exclude each other")
        if options.probabilities and (options.until != "parse" or not model.parser):
            raise TurboparseError("--probabilities needs the arcs of a dependency parser; leave it out")
        self.tagging = Tagging(model, options.retag)
        self.tally: Counter[str] = Counter()  # sentences, words, certified, underivable
        self.lock = Lock()

    def __call__(self, items: Sequence[Item]) -> list[Sentence]:
        sentences = self._words(items)
        if self.options.until == "tokenise":
            sentences = list(map(without_arcs, sentences))
        else:
            tagged = self.tagging(sentences)
            parses = self.options.until == "parse"
            sentences = tagged.shown(
                self._parse(tagged) if parses else [*map(without_arcs, tagged.sentences)]
            )
        self._count(sentences=len(sentences), words=sum(map(len, sentences)))
        return sentences

    def restore(self, sentences: list[Sentence]) -> list[Sentence]:
        """Another parser's arcs, with this model's unary chains, or tops and frames."""
        tagged = self.tagging(sentences)
        return tagged.shown(self._beside_arcs(tagged.sentences))

    def report(self) -> None:
        """At the end of the input: the warnings that were waiting for more of it."""
        self.tagging.watch.report()
        if self.tally["underivable"]:
            share = f"{self.tally['underivable']:,} of {self.tally['sentences']:,} sentences"
            log.warning(f"the grammar could not derive {share}; their trees are joined from pieces")

    def _count(self, **counts: int) -> None:
        with self.lock:
            self.tally.update(counts)

    def _words(self, items: Sequence[Item]) -> list[Sentence]:
        sentences: list[Sentence]
        if are_plain(items, ENCODING):
            sentences = list(items)  # type: ignore[arg-type]
        elif passages := [item for item in items if isinstance(item, Passage)]:
            if not self.model.tokeniser:
                raise passages[0].error("the model has no tokeniser; train one without `--tags given`")
            sentences = self.model.tokeniser.worker().tokenise(passages)
        else:
            sentences = list(filter(None, map(words_of, items)))
            if self.model.encoding:  # Another tool's comment with our key would hide ours.
                sentences = [
                    s.with_comment("encoding", None) if ENCODING in s.block else s for s in sentences
                ]
        if self.options.loose_tags:
            return list(map(self.model.inventory.in_known_column, sentences))
        return sentences

    def _parse(self, tagged: Tagged) -> list[Sentence]:
        model, sentences = self.model, tagged.sentences
        if model.grammar:
            parsed, underivable = model.grammar.parse(sentences, tagged.predicted, model.encoding)
            self._count(underivable=underivable)
            return parsed
        if model.graph_parser:
            assert model.encoding
            return list(
                filter(None, map(model.encoding.encode, model.graph_parser.worker().parse(sentences)))
            )
        assert model.parser
        parsed, certified = model.parser.worker().parse(sentences, self.options.probabilities)
        self._count(certified=certified)
        if not model.encoding:
            return parsed
        restored = self._beside_arcs(parsed)
        if self.options.probabilities:
            restored = list(map(_with_probabilities, restored, parsed))
        comment = f"# encoding = {model.encoding.comment}\n".encode()
        return [with_last_comment(sentence, comment) for sentence in restored]

    def _beside_arcs(self, sentences: list[Sentence]) -> list[Sentence]:
        stage = self.model.unaries or self.model.graph_tags
        return stage.worker().restore(sentences) if stage else sentences


def _with_probabilities(sentence: Sentence, source: Sentence) -> Sentence:
    """Writing chains or tops clears all our items from MISC, the probabilities too."""
    from turboparse.reduce.misc import item_values

    pairs = zip(sentence.column(MISC), item_values(source, PROBABILITY), strict=True)
    items = [f"{misc}|{ANALYSIS_PREFIX}{PROBABILITY}={value}".removeprefix("_|") for misc, value in pairs]
    return sentence.replace({MISC: items})

"""A batch on its way through a model's steps, and what is asked of them."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from turboparse.errors import TurboparseError
from turboparse.formats import Item
from turboparse.formats.table import MAX_CANDIDATES
from turboparse.treebank.sentence import Sentence

if TYPE_CHECKING:
    from turboparse.models.pipeline.kept import Kept
    from turboparse.reduce.encoding import Encoding

DEVICES = ("cpu", "cuda", "mps")
STAGES = ("tokenise", "tag", "parse")
Undo = Callable[[Sentence, Sentence], Sentence]  # of a result and its original


@dataclass(frozen=True)
class ParseOptions:
    retag: bool = False
    until: str = "parse"  # the last of STAGES to run
    probabilities: bool = False
    nbest: int | None = None  # how many candidates each sentence gives
    rescore: bool = False  # score the input's trees instead of parsing
    keep: bool = False  # the input's heads and labels bind the parse
    offsets: bool = False  # say where each token of raw text stands
    device: str = "cpu"  # for a pretrained encoder
    keep_arcs: bool = False  # predict only what the input's arcs cannot carry
    loose_tags: bool = False  # the input does not say which column its tags belong to
    english_only: bool = False  # nobody chose the model, so the text may be in another language

    def __post_init__(self) -> None:
        if self.until not in STAGES:
            raise TurboparseError(f"--until must be one of {', '.join(STAGES)}, not {self.until!r}")
        if self.device not in DEVICES:
            raise TurboparseError(f"--device must be one of {', '.join(DEVICES)}, not {self.device!r}")
        if self.nbest is not None and not 1 <= self.nbest <= MAX_CANDIDATES:
            raise TurboparseError(f"--nbest must be from 1 to {MAX_CANDIDATES:,}, not {self.nbest}")
        if self.retag and self.until == "tokenise":
            raise TurboparseError("--retag and --until tokenise exclude each other")
        if self.keep and self.rescore:
            raise TurboparseError("--keep and --rescore exclude each other")
        if len(asked := [*self.extras(), *["until"] * (self.until != "parse")]) > 1:
            raise TurboparseError(f"--{asked[0]} and --{asked[1]} exclude each other")

    def extras(self) -> list[str]:
        """What is asked beyond one parse, by the names that an analyser's `can` uses."""
        return [name for name in ("nbest", "rescore", "probabilities") if getattr(self, name)]


@dataclass
class Work:
    """Each step replaces `sentences`. A place is the number of an input sentence in the batch."""

    items: list[Item]  # the input
    options: ParseOptions
    encoding: "Encoding | None"
    said: set[str]  # what the whole stream has been told
    sentences: list[Sentence] = field(default_factory=list)
    parses: list[list[Sentence]] = field(default_factory=list)  # by place, with --rescore: the given trees
    shown: list[Sentence] = field(default_factory=list)  # the same in one run, in their own encoding
    kept: "list[Kept | None]" = field(default_factory=list)  # by place, with --keep
    tokenised: list[list[Sentence]] = field(default_factory=list)  # by passage
    lacking: list[int] = field(default_factory=list)  # the places that lack any tag or lemma
    untagged: set[int] = field(default_factory=set)  # those that came with no tags at all
    vectors: Any = None  # a network's: a row for each word of one sentence after another
    supertags: list[list[str]] | None = None  # by place and word
    unary_tags: list[list[str]] | None = None  # likewise: the unary phrases that a network expects
    sizes: list[int] | None = None  # by place, once `sentences` are candidates: how many it has
    tally: Counter[str] = field(default_factory=Counter)
    changes: list[tuple[dict[int, Sentence], Undo]] = field(default_factory=list)

    def change_for_model(self, changed: Iterable[tuple[int, Sentence]], undo: Undo) -> None:
        """Later steps read these sentences at these places, but the output must not show it."""
        originals = {}
        for place, sentence in changed:
            originals[place], self.sentences[place] = self.sentences[place], sentence
        self.changes.append((originals, undo))

    def update(self, places: list[int], function: Callable[[list[Sentence]], list[Sentence]]) -> None:
        for place, sentence in zip(places, function([self.sentences[n] for n in places]), strict=True):
            self.sentences[place] = sentence

    def results(self) -> list[Sentence]:
        """The sentences, with every `change_for_model` undone."""
        places = [place for place, size in enumerate(self.sizes or ()) for _ in range(size)]
        for originals, undo in reversed(self.changes):
            for number, place in enumerate(places) if places else zip(originals, originals, strict=True):
                if place in originals:
                    self.sentences[number] = undo(self.sentences[number], originals[place])
        return self.sentences

    def say_once(self, message: str, level: int = logging.WARNING) -> None:
        if message not in self.said:
            self.said.add(message)
            logging.getLogger("turboparse").log(level, "%s", message)

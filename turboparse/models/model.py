"""Everything that `train` learned from one treebank: a list of components."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import chain, islice
from typing import TYPE_CHECKING, Annotated, Any

from turboparse.errors import TurboparseError
from turboparse.formats import as_sentence
from turboparse.models.file import Choices, Origin, from_bytes, read_file, to_bytes, write_file
from turboparse.models.pipeline.component import Analyser, Component, Step
from turboparse.models.pipeline.given_tags import GivenTags, TagJudge
from turboparse.models.pipeline.inventory import Inventory
from turboparse.models.pipeline.runner import Pipeline
from turboparse.models.pipeline.words import BareWords, EncodingComment, GivenArcs, KeptInput, NoArcs
from turboparse.models.pipeline.work import STAGES, ParseOptions
from turboparse.models.shelf import find
from turboparse.treebank.sentence import COLUMN_NAMES

if TYPE_CHECKING:
    from conllu import TokenList

    from turboparse.formats import Item
    from turboparse.formats.objects import Words
    from turboparse.reduce.encoding import Encoding

# Each component's name in the file, and its class, in the order in which they run.
COMPONENTS = Choices(
    tokeniser="turboparse.models.tokeniser.component.Tokeniser",
    spelling="turboparse.models.spelling.component.Spelling",
    encoder="turboparse.models.network.encoder.Encoder",
    small_network="turboparse.models.network.small.SmallNetwork",
    tagger="turboparse.models.tagger.component.Tagger",
    lemmatiser="turboparse.models.lemmatiser.component.Lemmatiser",
    supertagger="turboparse.models.tagger.component.Supertagger",
    parser="turboparse.models.parser.component.DependencyParser",
    network="turboparse.models.network.parser.NetworkParser",
    graph_parser="turboparse.models.graphs.parser.GraphParser",
    grammar="turboparse.models.grammar.component.GrammarAnalyser",
    unaries="turboparse.models.restore.unaries.Unaries",
    graph_tags="turboparse.models.restore.word_tagger.GraphTags",
)
BUILT_IN = {
    name: os.path.join(os.path.dirname(os.path.dirname(__file__)), "data", file)
    for name, file in {"en": "english.model", "en-trees": "english-trees.model"}.items()
}
KINDS = {"sentence": "dependency trees", "tree": "constituent trees", "graph": "graphs"}


@dataclass
class Model:
    """Any number of threads may use one."""

    training: dict[str, str]  # the options and the size of the data, for `info`
    inventory: Inventory
    reduction: dict[str, str] | None = None  # how trees or graphs are written as CoNLL-U
    components: Annotated[dict[str, Component[Any]], COMPONENTS] = field(default_factory=dict)
    origin: Origin = field(default=Origin(), init=False, compare=False)

    @staticmethod
    def migrate(fields: dict[str, Any]) -> dict[str, Any]:
        """Format 1 has a field for each kind of component, which is null where the model has none."""
        own = {name: value for name, value in fields.items() if name not in COMPONENTS}
        return {"components": {name: fields[name] for name in COMPONENTS if fields.get(name)}} | own

    def __repr__(self) -> str:
        return f"<model of {KINDS[self.kind]}: {', '.join(self.components)}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return from_bytes, (Model, bytearray(to_bytes(self)), self.origin.path)

    @cached_property
    def encoding(self) -> "Encoding | None":
        if self.reduction is None:
            return None
        from turboparse.reduce.schemes import from_comment

        return from_comment(**self.reduction)

    @property
    def kind(self) -> str:
        """What it predicts, as the table of formats says it: sentence, tree or graph."""
        return self.encoding.kind if self.encoding else "sentence"

    @property
    def can(self) -> frozenset[str]:
        """As `Component.can`, for all of them."""
        abilities = {name for component in self.components.values() for name in component.can}
        return frozenset(
            abilities | ({"untagged"} if "tags" in abilities or not self.inventory.has_tags else set())
        )

    def validate(self) -> None:
        """Raises ValueError if the pieces do not fit together."""
        analysers = sum(isinstance(component, Analyser) for component in self.components.values())
        structures = [kind for component in self.components.values() for kind in component.can & KINDS.keys()]
        if analysers != 1 or (structures or ["sentence"]) != [self.kind]:
            raise ValueError("its components do not fit together")
        for component in self.components.values():
            component.worker()

    def steps(self, options: ParseOptions) -> Pipeline:
        """What to run for these options. Those that the model cannot serve are refused."""
        components = [self.components[name] for name in COMPONENTS if name in self.components]
        tokenising, tagging, parsing = ([c for c in components if c.stage == stage] for stage in STAGES)
        analyser = next(component for component in parsing if isinstance(component, Analyser))
        if options.device != "cpu" and "device" not in self.can:
            raise TurboparseError("--device is for a model with a pretrained encoder; leave it out")
        for component in components:
            component.check(options)
        if "tags" not in self.can and (
            options.until == "tag" or (options.retag and "untagged" not in self.can)
        ):
            raise TurboparseError("the model has no tagger; train one on tagged data, without `--tags given`")
        tags = GivenTags(
            self.inventory, self.can, [name for one in components for name in one.hints()], options.keep
        )
        after = [component is analyser for component in parsing].index(True) + 1
        restoring = parsing[after:]
        steps: list[Step] = [BareWords(), KeptInput()] if options.keep else [BareWords()]
        if options.until != "parse":
            steps += [tags, *tagging] if options.until == "tag" else []
            steps += [NoArcs()] * (not options.keep)
        elif options.rescore:
            from turboparse.models.pipeline.given_trees import GivenTrees

            steps = [GivenTrees(), tags, *tagging, *parsing[:after]]
        elif options.keep_arcs:  # An analyser that needs no restoring has left nothing out.
            steps = [GivenArcs(), tags, *tagging, *restoring] if restoring else [GivenArcs()]
        else:
            steps += [tags, *tagging, *parsing]
            steps += [EncodingComment()] * bool(restoring)
        judges: list[Any] = []
        if tags in steps and self.inventory.has_tags and not options.retag:
            judges.append(partial(TagJudge, tags))
        if options.english_only:
            from turboparse.models.pipeline.language import LanguageJudge

            readers = self.components["spelling"], self.components["tokeniser"]
            judges.insert(0, partial(LanguageJudge, *readers, self.kind))
        room = analyser.room(options) if options.until == "parse" else None
        words = min(component.batch_words for component in components)
        return Pipeline(options, self.encoding, next(iter(tokenising), None), judges, steps, room, words)

    def describe(self) -> dict[str, Any]:
        """What `info` says. Each value is a text, a number or a list of texts."""
        facts: dict[str, Any] = {"predicts": KINDS[self.kind]}
        facts["accepts"] = ["text", "words"] * ("untagged" in self.can) + ["tagged words"]
        facts["reads"] = ["FORM", *(COLUMN_NAMES[column] for column in self.inventory.columns)]
        if self.encoding:
            facts["encoding"] = self.encoding.comment
        for component in self.components.values():
            facts |= component.describe()
        facts |= {key: int(value) if value.isdecimal() else value for key, value in self.training.items()}
        for name, component in self.components.items():
            facts[f"{name.replace('_', ' ')} bytes"] = len(to_bytes(component))
        return facts | self.origin.describe()

    def save(self, path: str | os.PathLike[str]) -> None:
        write_file(self, path)

    def parse(
        self,
        words: "Words",
        *,
        retag: bool = False,
        keep: bool = False,
        probabilities: bool = False,
        nbest: int | None = None,
    ) -> Any:
        """One sentence, from its words, pairs of a word and a tag, or whatever `parse` and `read` give.

        The result is a TokenList, or with `nbest` a list of up to that many, best first.
        """
        return self.parse_batch([words], retag=retag, keep=keep, probabilities=probabilities, nbest=nbest)[0]

    def parse_batch(
        self,
        sentences: Iterable["Words"],
        *,
        retag: bool = False,
        keep: bool = False,
        probabilities: bool = False,
        nbest: int | None = None,
    ) -> list[Any]:
        """As `parse` for each sentence, but faster."""
        from turboparse.formats.objects import from_words

        pipeline = self._pipeline(ParseOptions(retag, keep=keep, probabilities=probabilities, nbest=nbest))
        items = [from_words(words, self.inventory.in_known_column) for words in sentences]
        return list(pipeline.token_lists(pipeline.judged([[*items]])))

    def parse_text(
        self,
        text: str | Iterable[str],
        *,
        offsets: bool = False,
        probabilities: bool = False,
        nbest: int | None = None,
    ) -> list[Any]:
        """The sentences of raw text, each as from `parse`. For many texts, such a list for each."""
        from turboparse.formats.objects import passages_of

        pipeline = self._pipeline(ParseOptions(offsets=offsets, probabilities=probabilities, nbest=nbest))
        texts = [text] if isinstance(text, str | bytes) else text
        tokenised = [[*chain(*pipeline.sentences([passages_of(one)]))] for one in texts]
        parsed = pipeline.token_lists([list(chain(*tokenised))])
        results = [list(islice(parsed, len(sentences))) for sentences in tokenised]
        return results[0] if isinstance(text, str) else results

    def decode(self, parsed: "TokenList") -> "Item":
        """The constituent tree or the graph that a result of `parse` stands for."""
        from turboparse.formats.objects import as_item

        if not self.encoding:
            raise TurboparseError("the model predicts dependency trees, so there is nothing to decode")
        return self.encoding.decode(as_sentence(as_item(parsed)))

    def _pipeline(self, options: ParseOptions) -> Pipeline:
        pipeline = self.steps(options)
        pipeline.said = self.__dict__.setdefault("_said", set())  # A warning comes once, not once a call.
        return pipeline


def load(path: str | os.PathLike[str] | None = None) -> Model:
    """A file, or the name of a built-in model."""
    path = BUILT_IN["en"] if path is None else os.fspath(path)
    return read_file(Model, path if os.path.isfile(path) else BUILT_IN.get(path) or find(path))

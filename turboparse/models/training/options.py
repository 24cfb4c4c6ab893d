"""What `train` can be asked for. Each component checks its own options; here is how they combine."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields
from typing import Any

from turboparse import formats
from turboparse.errors import InputError, TurboparseError
from turboparse.formats.objects import reader_of
from turboparse.models.file import to_bytes
from turboparse.models.grammar.options import GrammarOptions
from turboparse.models.lemmatiser.lexicon import Entry, analyses, read_lexicon
from turboparse.models.model import Model, load
from turboparse.models.network.options import KEYWORDS as NETWORK_KEYWORDS
from turboparse.models.network.options import NetworkOptions, StudentOptions
from turboparse.models.parser.training import ParserOptions
from turboparse.models.tagger import dictionaries
from turboparse.models.tagger.component import Evidence
from turboparse.models.tagger.supertags import KINDS as SUPERTAGS
from turboparse.models.tagger.training import TaggerOptions
from turboparse.models.training.treebanks import ROUTES
from turboparse.treebank.sentence import Sentence

PARSER_KEYWORDS = ("decoder", "preset", "parts", "epochs", "rule", "delexicalised")
GRAMMAR_KEYWORDS = ("preterminals", "rare", "ancestors", "siblings", "cycles", "grammars")


@dataclass(frozen=True)
class School:
    """What a small network learns from, beside its treebank."""

    teacher: Model | None = None
    text: formats.Reader | None = None
    answers: str | None = None  # a folder that keeps the lessons
    excluded: Sequence[formats.Item] = ()  # beside dev, what must not be learnt from the text
    # For the tokeniser: the first paragraphs or sentences of the text, once that has been read.
    paragraphs: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        if self.teacher and not self.text:
            raise TurboparseError("--teacher needs --text, which it is to parse")


@dataclass(frozen=True)
class TrainingOptions:
    parser: ParserOptions = field(default_factory=ParserOptions)
    tagger: TaggerOptions = field(default_factory=TaggerOptions)
    tags: str | None = None  # "given" or "predicted"; by default the latter, if the treebank has tags
    route: str | None = None  # for graphs: one of ROUTES
    grammar: GrammarOptions | None = None
    tagged_text: Iterable[Sentence] = ()  # for a grammar's lexicon
    supertags: str | None = None  # one of SUPERTAGS
    syntax: Model | None = None  # a dependency model, whose trees the direct graph parser reads
    lexicon: Sequence[Entry] = ()  # for the lemmatiser, and its abbreviations for the tokeniser
    network: NetworkOptions | StudentOptions | None = None
    school: School = field(default_factory=School)

    def __post_init__(self) -> None:
        for name, choices in ("tags", ("predicted", "given")), ("route", ROUTES), ("supertags", SUPERTAGS):
            if (value := getattr(self, name)) not in (None, *choices):
                raise TurboparseError(f"--{name} must be one of {', '.join(choices)}, not {value!r}")
        given = [one.name for one in fields(self.parser) if getattr(self.parser, one.name) != one.default]
        if self.grammar:
            for name in sorted(given + [name for name in ("route", "supertags") if getattr(self, name)]):
                raise TurboparseError(f"--grammar replaces the dependency parser; leave out --{name}")
        if self.network:
            evidence = self.tagger.evidence
            others: dict[str, object] = {
                "grammar": self.grammar,
                "supertags": self.supertags,
                "syntax": self.syntax,
            }
            others |= {"tags given": self.tags == "given", "route direct": self.route == "direct"}
            others |= {"analyser": evidence.analyser, "tagged-text": evidence.corpus, "stack": evidence.hints}
            for name in given + [name for name, value in others.items() if value]:
                raise TurboparseError(f"--encoder replaces the linear tagger and parser; leave out --{name}")
        if self.parser.delexicalised and (self.tags != "given" or self.supertags or self.parser.clusters):
            raise TurboparseError(
                "--delexicalised reads no words; leave out --tags predicted, --supertags and --clusters"
            )
        if self.tags == "given" and (self.lexicon or to_bytes(self.tagger.evidence) != to_bytes(Evidence())):
            raise TurboparseError("`--tags given` makes no tagger or lemmatiser; leave out their options")
        if self.syntax and self.syntax.kind != "sentence":
            raise TurboparseError(f"{self.syntax.origin.path}: --syntax needs a model of dependency trees")


def from_keywords(
    *,
    encoding: str | None = None,
    tags: str | None = None,
    route: str | None = None,
    supertags: str | None = None,
    grammar: str | None = None,
    encoder: str | os.PathLike[str] | None = None,
    device: str | None = None,
    syntax: Model | str | None = None,
    clusters: str | None = None,
    analyser: str | None = None,
    tagged_text: Any = (),
    lexicon: Any = (),
    stack: Any = (),
    **more: Any,
) -> TrainingOptions:
    """From the command's options, by their names. None stands for one that is not given."""
    analyser = more.pop("analyzer", analyser)
    more["delexicalised"] = more.pop("delexicalized", more.get("delexicalised"))
    for name in more.keys() - {*PARSER_KEYWORDS, *GRAMMAR_KEYWORDS}:
        raise TypeError(f"train() has no option {name!r}")
    parser, rules = (
        {name: more[name] for name in names if more.get(name) is not None}
        for names in (PARSER_KEYWORDS, GRAMMAR_KEYWORDS)
    )
    if device and not encoder:
        raise TurboparseError("--device needs --encoder")
    network = None
    if encoder:
        chosen = {name: parser.pop(name) for name in NETWORK_KEYWORDS if name in parser}
        network = NetworkOptions(os.fspath(encoder), device or "cpu", **chosen)
    if isinstance(parts := parser.get("parts"), str | list):
        parser["parts"] = tuple(map(str.strip, parts.split(",") if isinstance(parts, str) else parts))
    tags, texts = tags or ("given" if parser.get("delexicalised") else None), _several(tagged_text)
    evidence = Evidence(hints=list(dict.fromkeys(_several(stack))))
    if analyser:
        evidence.analyser = dictionaries.read_analyser(os.fspath(analyser), encoding)
        if evidence.analyser is None:
            raise InputError(analyser, 0, "there are no analyses here")
    entries = [entry for path in _several(lexicon) for entry in read_lexicon(path, encoding)]
    if not encoder:
        evidence.analyser = evidence.analyser or dictionaries.from_analyses(analyses(entries))
    if "-" in texts:
        raise TurboparseError("--tagged-text needs a file, not stdin")
    if texts and not (grammar and tags == "given"):
        evidence.corpus = dictionaries.from_tagged(formats.read(texts, None, encoding).sentences())
        if evidence.corpus is None:
            raise InputError(texts[0], 0, "there are no tags here; `turboparse parse --until tag` adds them")
    if clusters:
        if grammar and tags == "given":
            raise TurboparseError("a grammar has no use for --clusters without a tagger")
        paths = dictionaries.read_paths(os.fspath(clusters), encoding)
        parser["clusters"] = None if grammar else paths
        evidence.clusters = None if tags == "given" else dictionaries.from_clusters(paths.items())
    return TrainingOptions(
        ParserOptions(**parser),
        TaggerOptions(evidence),
        tags,
        route,
        GrammarOptions.of(grammar, rules),
        formats.read(texts, None, encoding).sentences() if grammar and texts else (),
        supertags,
        load(syntax) if isinstance(syntax, str | os.PathLike) else syntax,
        entries,
        network,
    )


def for_distilling(
    *,
    encoding: str | None = None,
    teacher: Model | str | os.PathLike[str] | None = None,
    text: Any = (),
    text_from: str | None = None,
    exclude: Any = (),
    answers: str | os.PathLike[str] | None = None,
    lexicon: Any = (),
    **student: Any,
) -> TrainingOptions:
    """As `from_keywords`, for `distil`."""
    network, reader = StudentOptions(**student), None
    if text:
        reader = reader_of(text, text_from, encoding, None, or_text=True)
        for path in set(reader.paths) - {"-"}:  # A missing file must not show only after hours.
            os.stat(path)
    excluded = list(reader_of(exclude, None, encoding, None, or_text=True)) if exclude else []
    model = load(teacher) if isinstance(teacher, str | os.PathLike) else teacher
    return TrainingOptions(
        lexicon=[entry for path in _several(lexicon) for entry in read_lexicon(path, encoding)],
        network=network,
        school=School(model, reader, None if answers is None else os.fspath(answers), excluded),
    )


def _several(given: Any) -> list[str]:
    """The values of a repeatable option."""
    return [str(value) for value in ([given] if isinstance(given, str | os.PathLike) else given)]

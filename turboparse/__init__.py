"""Fast dependency parsing, and reductions that make it parse constituent trees and graphs.

The functions here share their code with the commands, and their keywords are the commands' options. They
take paths, or whatever another of them returns. Modules load on first use, so that importing costs nothing.
"""

import os
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from collections.abc import Sequence

    from turboparse.formats import Reader
    from turboparse.formats.objects import Data
    from turboparse.models.model import Model
    from turboparse.query.rewriting import Edited
    from turboparse.tools.draw.picture import Picture
    from turboparse.treebank.words import Word

__version__ = "0.2.0"

Path = str | os.PathLike[str]


def load(path: Path | None = None) -> "Model":
    """The model that `train` wrote there, or the built-in English one."""
    from turboparse.models import model

    return model.load(path)


def read(
    data: "Data", *, from_: str | None = None, encoding: str | None = None, columns: str | None = None
) -> "Reader":
    """The sentences, trees or graphs of one file or many, to be iterated over once."""
    from turboparse.formats.objects import reader_of

    return reader_of(data, from_, encoding, columns)


def write(data: "Data", output: Path | None = None, *, to: str | None = None) -> None:
    """As `convert`: atomically, or to stdout; in the format `to`, or the one that the name asks for."""
    from turboparse.formats import Destination
    from turboparse.tools.convert import Conversion, convert_files

    convert_files(
        Conversion(), read(data), Destination(None if output is None else os.fspath(output), format=to)
    )


def train(
    data: "Data",
    *,
    dev: "Data | None" = None,
    output: Path | None = None,
    from_: str | None = None,
    encoding: str | None = None,
    columns: str | None = None,
    seed: int = 1,
    threads: int = 1,
    shrink: int = 0,
    progress: Any = None,
    **options: Any,
) -> "Model":
    """Learn a model. With `output` it is saved there, and a call that was interrupted resumes.

    `progress` is called with a step's name, how much of it is done, and its size.
    """
    from turboparse.models.training.options import from_keywords

    chosen = from_keywords(encoding=encoding, **options)
    return _learned(data, dev, output, (from_, encoding, columns), chosen, seed, threads, progress, shrink)


def distil(
    data: "Data",
    *,
    dev: "Data | None" = None,
    output: Path | None = None,
    from_: str | None = None,
    encoding: str | None = None,
    columns: str | None = None,
    seed: int = 1,
    threads: int = 1,
    progress: Any = None,
    **options: Any,
) -> "Model":
    """As `train`, for a small network. It takes `teacher`, `text`, `size` and the command's other options."""
    from turboparse.models.training.options import for_distilling

    chosen = for_distilling(encoding=encoding, **options)
    # The tokeniser's and the lemmatiser's weights are thinned, or they would outweigh the network's.
    return _learned(data, dev, output, (from_, encoding, columns), chosen, seed, threads, progress, shrink=2)


distill = distil


def _learned(
    data: "Data",
    dev: "Data | None",
    output: Path | None,
    reading: tuple[str | None, str | None, str | None],
    options: Any,
    seed: int,
    threads: int,
    progress: Any,
    shrink: int,
) -> "Model":
    from functools import partial

    from turboparse.formats.objects import reader_of
    from turboparse.formats.pipes.batches import thread_count
    from turboparse.learn.loop import Trainer
    from turboparse.models import training

    trainer = Trainer(seed, thread_count(threads), progress or Trainer.progress, shrink=shrink)
    held_out = None if dev is None else reader_of(dev, *reading)
    learn = partial(training.train, reader_of(data, *reading), held_out, options, trainer)
    return learn() if output is None else training.train_file(output, learn)


def evaluate(
    gold: "Data",
    system: "Data",
    *,
    against: "Data | None" = None,
    from_: str | None = None,
    gold_from: str | None = None,
    encoding: str | None = None,
    columns: str | None = None,
    **options: Any,
) -> dict[str, Any]:
    """What `eval --json` prints."""
    from turboparse.formats import FORMATS
    from turboparse.metrics.evaluation import evaluation
    from turboparse.metrics.tables import rounded
    from turboparse.reduce.decoding import decoded

    readers = [read(gold, from_=gold_from or from_, encoding=encoding, columns=columns)]
    readers += [
        read(one, from_=from_, encoding=encoding, columns=columns)
        for one in (system, against)
        if one is not None
    ]
    if FORMATS[format := readers[0].format or "conllu"].kind != "sentence":  # as `| decode-ctree` would
        readers[1:] = (decoded(reader, format) for reader in readers[1:])
    return rounded(evaluation(readers, **options).values())


def split(
    data: "Data",
    out_dir: Path,
    *,
    from_: str | None = None,
    encoding: str | None = None,
    columns: str | None = None,
    **options: Any,
) -> dict[str, str]:
    """As `split`, with `parts`, `folds`, `seed`, `by` and `to`. Returns each part's path by its name."""
    from turboparse.tools.split import split

    return split(read(data, from_=from_, encoding=encoding, columns=columns), out_dir, **options)


def diff(
    old: "Data",
    new: "Data",
    *,
    from_: str | None = None,
    encoding: str | None = None,
    columns: str | None = None,
) -> dict[str, Any]:
    """What `diff --json` prints."""
    from turboparse.tools.diff import compare
    from turboparse.tools.diff.report import Tally, values_of

    tally = Tally()
    before, after = (read(one, from_=from_, encoding=encoding, columns=columns) for one in (old, new))
    return {"differences": list(map(values_of, tally.differing(compare(before, after)))), **tally.values()}


def grep(
    pattern: str | None,
    data: "Data",
    *,
    file: Path | None = None,
    count: bool = False,
    by: "str | Sequence[str]" = (),
    concordance: bool = False,
    context: int = 7,
    invert: bool = False,
    marks: bool = True,
    graphs: bool = False,
    heads: str | None = None,
    threads: int = 1,
    **reading: Any,
) -> Any:
    """The sentences that match a Grew request or a Tregex pattern, to be iterated over once.

    With `count`, the number of matches. With `by`, a dict of counts, the commonest first: by value for one
    key, and by tuple for a list of keys. With `concordance`, its lines. Other keywords are those of `read`.
    """
    from turboparse.formats.objects import ItemReader
    from turboparse.formats.pipes.batches import thread_count
    from turboparse.formats.pipes.work import shared
    from turboparse.query import search, streams, syntax

    keys, threads = [by] if isinstance(by, str) else list(by), thread_count(threads)
    search.check_modes(count, keys, concordance, invert)
    if (pattern is None) == (file is None):
        raise TypeError("grep takes either pattern or file")
    text = syntax.Text(pattern or "", "pattern") if file is None else syntax.Text.of_file(file)
    query = search.Search(text, keys, invert, graphs, marks)
    query.prepare(reader := shared(read(data, **reading), threads), heads)
    if keys:
        table = query.table(reader, threads)
        return {values[0]: number for values, number in table.items()} if isinstance(by, str) else table
    if concordance:
        return query.concordance(reader, context, threads)
    if count:
        return query.count(reader, threads)
    return ItemReader(streams.items(query.work(), reader, threads), reader.format)


def edit(
    data: "Data",
    rules: str | None = None,
    *,
    file: Path | None = None,
    graphs: bool = False,
    heads: str | None = None,
    threads: int = 1,
    **reading: Any,
) -> "Edited":
    """The sentences after Grew rules or a Tsurgeon script, given as text or in a `file`.

    The result is iterated over once, and its `counts` then has each rule's applications.
    """
    from turboparse.formats.pipes.batches import thread_count
    from turboparse.formats.pipes.work import shared
    from turboparse.query.rewriting import Edited, Rewriting
    from turboparse.query.syntax import Text

    if (rules is None) == (file is None):
        raise TypeError("edit takes either rules or file")
    rewriting = Rewriting(Text(rules or "", "rules") if file is None else Text.of_file(file), graphs)
    reader = shared(read(data, **reading), threads := thread_count(threads))
    rewriting.viewer.choose_heads(reader, heads)
    return Edited(rewriting, reader, threads)


def words(sentence: Any) -> "list[Word]":
    """A parsed sentence's words, each with its `head` and `children`, and without multiword tokens' rows."""
    from turboparse.formats import as_sentence
    from turboparse.formats.objects import as_item
    from turboparse.treebank.words import linked_words

    return linked_words(as_sentence(as_item(sentence)))


def draw(data: "Data", *, lemmas: bool = False, features: bool = False) -> "Picture":
    """One picture of sentences, trees or graphs, which Jupyter shows and `print` writes as text."""
    from turboparse.tools.draw.figures import annotated, figure
    from turboparse.tools.draw.picture import Picture

    figures = (figure(item, number) for number, item in enumerate(read(data), 1))
    return Picture(list(annotated(figures, lemmas, features)))


def __getattr__(name: str) -> ModuleType:
    if name not in ("ad3", "decode", "formats", "treebank"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return import_module(f"{__name__}.{name}")

"""What `parse` does with its files."""

import os
import zlib
from collections import Counter
from dataclasses import replace
from functools import lru_cache, partial
from threading import Lock
from typing import TYPE_CHECKING

from turboparse import formats
from turboparse.errors import TurboparseError
from turboparse.formats import Destination, Item
from turboparse.formats.pipes.stream import Progress
from turboparse.formats.table import CONLL_FORMATS, DATA_FORMATS, MISC_FORMATS, PARSE_FORMATS, holds
from turboparse.models.file import to_bytes
from turboparse.models.model import BUILT_IN, KINDS, Model, load
from turboparse.models.pipeline.runner import Pipeline
from turboparse.models.pipeline.words import other_model
from turboparse.models.pipeline.work import ParseOptions

if TYPE_CHECKING:
    from turboparse.reduce.decoding import StreamDecoder


def default_model(destination: Destination) -> str:
    """The name of the built-in model that predicts what the output holds."""
    return "en-trees" if holds(destination.chosen_format(), "tree") == "tree" else "en"


def default_format(model: Model, options: ParseOptions, input_format: str, first: Item | None) -> str:
    """Only CoNLL-U has room for scores, and for an encoding's comment and MISC items."""
    if (model.encoding or options.extras()) and input_format != "conllup":
        return "conllu"
    return formats.conll_or_conllu(input_format, first)


def _decoder(model: Model, format: str, until: str) -> "StreamDecoder | None":
    """None unless this format holds the trees or graphs themselves."""
    kind = holds(format, model.kind)
    if kind in ("sentence", "passage"):
        return None
    if until != "parse":
        raise TurboparseError(f"--until {until} predicts no {KINDS[kind]}; choose a CoNLL format or tagged")
    if kind != model.kind and (kind, model.kind) != ("graph", "sentence"):
        cause = f"{format} is for {KINDS[kind]}, but the model predicts {KINDS[model.kind]}"
        raise TurboparseError(f"{cause}; choose another format, or {other_model(kind)}")
    if not model.encoding:
        return None
    from turboparse.reduce.decoding import StreamDecoder

    return StreamDecoder(type(model.encoding))


def _prepare(
    model: Model, reader: formats.Reader, destination: Destination, options: ParseOptions
) -> tuple[Pipeline, "StreamDecoder | None", Destination]:
    """Refuses what the model cannot do."""
    pipeline = model.steps(replace(options, loose_tags=reader.given_format == "tagged"))
    decoder = _decoder(model, destination.chosen_format(), options.until)
    # Another format would bring another default model.
    proviso = ", with `-m en-trees`" if options.english_only and decoder else ""
    if pipeline.room:
        destination.require(*pipeline.room, proviso)
    if options.offsets:
        destination.require(MISC_FORMATS, "offsets", proviso)
    if options.until == "parse":
        destination.require_by_name(PARSE_FORMATS, "the parse")
    elif options.until == "tag":
        destination.require_by_name((*CONLL_FORMATS, "tagged"), "the tags")
    job = f"parse {model.origin.checksum or zlib.crc32(to_bytes(model))} {options}"
    return pipeline, decoder, replace(destination, job=job)


def parse_files(
    model: Model,
    reader: formats.Reader,
    destination: Destination,
    options: ParseOptions | None = None,
    threads: int = 1,
    progress: Progress | None = None,
) -> Counter[str]:
    """Returns the pipeline's tally. A format for trees or graphs gets them decoded."""
    pipeline, decoder, destination = _prepare(
        model, reader, destination, options := options or ParseOptions()
    )
    # Trees and graphs have ids of their own kind, and in some formats comments would show.
    reader.identifies = destination.chosen_format() in (DATA_FORMATS if model.encoding else MISC_FORMATS)
    formats.stream(
        reader,
        (lambda items: decoder(pipeline(items))) if decoder else pipeline,
        destination,
        default_format=partial(default_format, model, options),
        threads=threads,
        prepare=partial(pipeline.sentences, threads=threads),
        progress=progress,
    )
    pipeline.report()
    if decoder:
        decoder.report()
    return pipeline.tally


def parse_on_cluster(
    address: str,
    model: Model,
    reader: formats.Reader,
    destination: Destination,
    options: ParseOptions,
    progress: Progress | None = None,
) -> Counter[str]:
    """As `parse_files` with an output folder. The workers load the model from the same path."""
    from turboparse.formats.pipes.dask import run_on_cluster

    destination = _prepare(model, reader, destination, options)[2]
    name = {path: name for name, path in BUILT_IN.items()}.get(model.origin.path)
    job = partial(
        _parse_on_worker, name or os.path.abspath(model.origin.path), model.origin.checksum, options
    )
    default = partial(default_format, model, options)
    tally: Counter[str] = Counter()
    for more in run_on_cluster(address, job, reader, destination, default, progress):
        tally.update(more)
    return tally


_loading = Lock()


@lru_cache(maxsize=1)
def _load_once(path: str, checksum: int) -> Model:
    model = load(path)
    if model.origin.checksum != checksum:
        raise TurboparseError(f"{path}: a worker finds another model there; all need the same file")
    return model


def _parse_on_worker(
    path: str, checksum: int, options: ParseOptions, reader: formats.Reader, destination: Destination
) -> Counter[str]:
    with _loading:
        model = _load_once(path, checksum)
    return parse_files(model, reader, destination, options)

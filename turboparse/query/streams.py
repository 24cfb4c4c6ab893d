"""Running work over a reader's batches, where the result is not a file of sentences."""

import logging
from collections.abc import Iterator
from typing import Any

from turboparse.formats import Item, Reader
from turboparse.formats.base import Fault, LeftOut
from turboparse.formats.documents import survivors
from turboparse.formats.pipes.work import Work


def results(work: Work, reader: Reader, threads: int, skip: bool = False) -> Iterator[Any]:
    """In order. A broken sentence ends them, or with `skip` gets a warning."""
    with work.running(reader, threads):
        for batch in work.results(reader.batches()):
            for result in batch:
                if not isinstance(result, Fault) or isinstance(result, LeftOut):
                    yield result
                elif skip:
                    logging.getLogger("turboparse").warning("%s (skipped)", result.error)
                else:
                    raise result.error


def items(work: Work, reader: Reader, threads: int) -> Iterator[Item]:
    """What `stream` would write."""
    return survivors(results(work, reader, threads))

"""Everything that `train` learned from one treebank."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from turboparse.models.file import damaged, read_file, write_file
from turboparse.models.parser.stages import Parser
from turboparse.treebank.sentence import Sentence

if TYPE_CHECKING:
    from turboparse.reduce.encoding import Encoding


@dataclass
class Model:
    parser: Parser
    training: dict[str, str]  # the options and the size of the data, for `info`
    reduction: dict[str, str] | None = None  # how trees or graphs were encoded
    checksum: int = field(default=0, init=False, compare=False)  # of the file that it was loaded from

    @cached_property
    def encoding(self) -> "Encoding | None":
        if self.reduction is None:
            return None
        from turboparse.reduce.schemes import from_comment

        return from_comment(**self.reduction)

    def save(self, path: str | os.PathLike[str]) -> None:
        write_file(self, path)


def load(path: str | os.PathLike[str]) -> Model:
    model, checksum = read_file(Model, path)
    model.checksum = checksum
    try:
        model.parser.worker()
    except Exception as error:
        raise damaged(os.fspath(path), error) from None
    return model

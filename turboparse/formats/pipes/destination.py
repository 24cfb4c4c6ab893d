"""Where a command's result goes, and the names that would mislead."""

import os
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass

from turboparse.errors import TurboparseError
from turboparse.formats.table import DATA_FORMATS, FORMATS, output_format, split_name

TREEBANK_SUFFIXES = {".conll"} | {suffix for format in FORMATS.values() for suffix in format.suffixes}
# What other programs, or people, take these for is not a treebank.
OTHER_SUFFIXES = {
    *(".json", ".csv", ".yaml", ".yml", ".parquet", ".xls", ".xlsx", ".ods"),
    *(".html", ".htm", ".svg", ".tex", ".pdf", ".png", ".jpg", ".jpeg", ".eps", ".doc", ".docx", ".odt"),
    *(".model", ".ranker", ".spacy", ".sqlite"),
}


def bare_name(path: str) -> str:
    """A file's name without the suffixes of a format and of compression. Any other suffix stays."""
    stem, suffix, compression = split_name(name := os.path.basename(path))
    return stem if suffix in TREEBANK_SUFFIXES else name[: len(name) - len(compression)]


def check_name(
    path: str | None, content: str, fitting: Container[str], remedy: str = "choose another"
) -> None:
    """Refuse a name whose suffix promises something else. People call anything .txt."""
    suffix = split_name(path or "")[1]
    if suffix in TREEBANK_SUFFIXES | OTHER_SUFFIXES and suffix != ".txt" and suffix not in fitting:
        raise TurboparseError(
            f"{path}: this name would mislead, since the file would hold {content}; {remedy}"
        )


@dataclass(frozen=True)
class Destination:
    """The values of -o, --out-dir, --to, --resume, --on-error and --skipped."""

    path: str | None = None
    folder: str | None = None
    format: str | None = None
    resume: bool = False
    job: str = ""  # what else decides the output; a shard finished for another job is done again
    skip: bool = False  # whether a broken sentence is left out, instead of ending the run
    skipped: str | None = None  # a file for the text of those

    def __post_init__(self) -> None:
        if self.path is not None and self.folder is not None:
            raise TurboparseError("-o and --out-dir exclude each other")
        if self.resume and self.folder is None:
            raise TurboparseError("--resume needs --out-dir")
        if self.skipped is not None and not self.skip:
            raise TurboparseError("--skipped needs --on-error skip")
        if self.skipped is not None and self.resume:
            raise TurboparseError("--skipped is one file for one whole run, so it excludes --resume")
        if not self.format:
            remedy = "choose another, or name the format with --to"
            check_name(self.path, "a treebank", TREEBANK_SUFFIXES, remedy)

    def chosen_format(self, default: Callable[[], str] = lambda: "conllu") -> str:
        return self.format or output_format(self.path or "", default)

    def require(self, formats: Sequence[str], content: str, proviso: str = "") -> None:
        """Refuse a chosen format that would drop the command's result."""
        if (format := self.chosen_format(lambda: formats[0])) not in (*formats, *DATA_FORMATS):
            remedy = f"choose one of {', '.join(formats)}{proviso}"
            raise TurboparseError(f"{format} has no room for {content}; {remedy}")

    def require_by_name(self, formats: Sequence[str], content: str) -> None:
        """As `require`, unless the user has asked for that with --to."""
        if not self.format:
            self.require(formats, content)

"""Each finished table of weights, kept on disk until the model is, so that interrupted training resumes."""

import hashlib
import logging
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from turboparse.errors import InputError
from turboparse.models.file import read_file, write_file
from turboparse.score.weights import Weights

log = logging.getLogger("turboparse")

SUFFIX, LESSON = ".weights", ".lesson"


@dataclass
class _Checkpoint:
    weights: Weights


def _installation() -> bytes:
    """Differs after any change to the code, whose templates the weights belong to."""
    files = sorted(path for path in Path(__file__).parents[2].rglob("*") if path.suffix in (".py", ".so"))
    return str([(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in files]).encode()


class Checkpoints:
    """`inputs` is all that the weights depend on. Whatever a run with other inputs left is removed."""

    def __init__(self, folder: Path, inputs: Iterable[bytes]) -> None:
        digest = hashlib.sha256(_installation())
        for piece in inputs:
            digest.update(b"%d %b" % (len(piece), piece))
        self.folder, self.key = folder, digest.hexdigest()[:16]
        self.calls: Counter[str] = Counter()
        if stale := [path for path in folder.glob(f"*{SUFFIX}") if not path.name.startswith(self.key)]:
            log.info("starting afresh, since %s is from other data, options or another installation", folder)
        for path in stale:
            path.unlink()
        if done := len(list(folder.glob(f"*{SUFFIX}"))):
            log.info("resuming from %s, which holds %d finished steps", folder, done)

    def file_for(self, name: str) -> Path:
        self.calls[name] += 1
        return self.folder / f"{self.key} {name} {self.calls[name]}{SUFFIX}".replace(",", "").replace(
            " ", "-"
        )

    def recall(self, name: str, learn: Callable[[], Weights]) -> Weights:
        """Training is deterministic, so the nth table of one name is the same in every run."""
        path = self.file_for(name)
        with suppress(FileNotFoundError, InputError):
            return read_file(_Checkpoint, path).weights
        path.unlink(missing_ok=True)  # damaged
        weights = learn()
        self.folder.mkdir(exist_ok=True)
        write_file(_Checkpoint(weights), path)
        return weights


def remove_checkpoints(folder: Path) -> None:
    for path in [*folder.glob(f"*{SUFFIX}"), *folder.glob(f"*{LESSON}"), *folder.glob(".turboparse-*.part")]:
        path.unlink()
    with suppress(OSError):
        folder.rmdir()

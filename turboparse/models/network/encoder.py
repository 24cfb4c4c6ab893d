"""A fine-tuned encoder as a component: it gives each word its vector, and its tags."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from threading import Lock
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from turboparse.errors import TurboparseError
from turboparse.models.network import require
from turboparse.models.network.network import Network
from turboparse.models.network.stored import CASINGS, EMBEDDINGS, FineTuned, Forward
from turboparse.models.pipeline.work import ParseOptions
from turboparse.treebank.sentence import FORM, Sentence

if TYPE_CHECKING:
    from turboparse.models.network.pieces import Cutter, Window

BATCH_PIECES = 256  # more would no longer fit the processor's cache
_starting = Lock()


@dataclass
class Encoder(FineTuned, Network["Cutter"]):
    @property
    def can(self) -> frozenset[str]:
        return super().can | {"device"}

    def make_worker(self) -> "Cutter":
        """The threads share it, since a large vocabulary takes a second to read."""
        require("tokenizers")
        from turboparse.models.network.pieces import Cutter

        with _starting:
            if "_cutter" not in vars(self):
                self.check_tags()
                self._cutter = Cutter(self.vocabulary.tobytes(), self.unknown, self.window)
                if self._cutter.tokeniser.get_vocab_size() > len(self.matrices[EMBEDDINGS].values):
                    raise ValueError("the encoder's vocabulary does not fit its embeddings")
        return self._cutter

    def check(self, options: ParseOptions) -> None:
        self.forward(options.device)

    def forward(self, device: str) -> Forward:
        with _starting:
            started: dict[str, Forward] = vars(self).setdefault("_started", {})
            if device not in started and device == "cpu":
                require("onnx", "onnxruntime")
                from turboparse.models.network.on_cpu import in_integers

                started[device] = in_integers(self)
            elif device not in started:
                require("torch", "transformers")
                from turboparse.models.network.on_device import on_device

                started[device] = on_device(self, device)
            return started[device]

    def vectors(self, sentences: list[Sentence], device: str = "cpu") -> NDArray[np.float32]:
        return self.vectors_by(self.forward(device), sentences)

    def vectors_by(self, forward: Forward, sentences: Sequence[Sentence]) -> NDArray[np.float32]:
        """Only windows of one length run together, so that none is padded and none affects another."""
        cut = [self.worker().windows(sentence.column(FORM)) for sentence in sentences]
        by_length: defaultdict[int, list[Window]] = defaultdict(list)
        for window in (window for own in cut for window in own):
            by_length[len(window.pieces)].append(window)
        found = {}
        for length, windows in by_length.items():
            for start in range(0, len(windows), step := max(BATCH_PIECES // length, 1)):
                batch = windows[start : start + step]
                for window, rows in zip(batch, forward(self.embedded(batch)), strict=True):
                    found[id(window)] = rows[window.firsts]
        length = sum(self.widths.values())
        rows = [found[id(window)] for own in cut for window in own]
        vectors = np.concatenate(rows or [np.zeros((0, length), np.float32)])
        if not np.isfinite(vectors).all() or vectors.shape[1] != length:
            raise TurboparseError(
                "the encoder gives impossible numbers, so the model is damaged; train it again"
            )
        return vectors

    def embedded(self, windows: "Sequence[Window]") -> NDArray[np.float32]:
        """[window, piece, dimension], for windows of one length."""
        rows = self.matrices[EMBEDDINGS].rows(np.array([window.pieces for window in windows]))
        rows += self.weights[CASINGS][np.array([window.casings for window in windows])]
        return rows

    def describe(self) -> dict[str, Any]:
        facts = {"encoder": self.name, "encoder type": json.loads(self.configuration)["model_type"]}
        facts["parameters"] = sum(matrix.values.size for matrix in self.matrices.values())
        return facts | super().describe()

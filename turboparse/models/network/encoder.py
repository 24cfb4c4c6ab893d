"""A fine-tuned encoder as a component: it gives each word its vector, and its tags."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from threading import Lock
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from turboparse.errors import TurboparseError
from turboparse.models.network import require
from turboparse.models.network.network import Network
from turboparse.models.network.stored import EMBEDDINGS, FineTuned, Forward
from turboparse.models.pipeline.work import ParseOptions
from turboparse.treebank.sentence import FORM, Sentence

if TYPE_CHECKING:
    from turboparse.models.network.pieces import Cutter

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
                require("onnx", "onnxruntime", "tokenizers")
                from turboparse.models.network.on_cpu import in_integers

                started[device] = in_integers(self)
            elif device not in started:
                require("torch", "transformers", "tokenizers")
                from turboparse.models.network.on_device import on_device

                started[device] = on_device(self, device)
            return started[device]

    def vectors(self, sentences: list[Sentence], device: str = "cpu") -> NDArray[np.float32]:
        return self.vectors_by(self.forward(device), sentences)

    def vectors_by(self, forward: Forward, sentences: Sequence[Sentence]) -> NDArray[np.float32]:
        windows = [window for one in sentences for window in self.worker().windows(one.column(FORM))]
        found, length = dict(forward(windows)), sum(self.widths.values())
        rows = [found[place] for place in range(len(windows))]
        vectors = np.concatenate(rows or [np.zeros((0, length), np.float32)])
        if not np.isfinite(vectors).all() or vectors.shape[1] != length:
            raise TurboparseError(
                "the encoder gives impossible numbers, so the model is damaged; train it again"
            )
        return vectors

    def describe(self) -> dict[str, Any]:
        facts = {"encoder": self.name, "encoder type": json.loads(self.configuration)["model_type"]}
        facts["parameters"] = sum(matrix.values.size for matrix in self.matrices.values())
        return facts | super().describe()

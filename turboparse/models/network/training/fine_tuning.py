"""Fine-tuning a pretrained encoder for tags, arcs and labels."""

import random
import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace

import torch

from turboparse.learn.loop import Trainer
from turboparse.models.network.encoder import Encoder
from turboparse.models.network.modules import device_named
from turboparse.models.network.on_device import Transformer, as_forward
from turboparse.models.network.options import NetworkOptions
from turboparse.models.network.parser import NetworkParser
from turboparse.models.network.pieces import batches
from turboparse.models.network.training.beliefs import Gold
from turboparse.models.network.training.integers import InIntegers, pays
from turboparse.models.network.training.loop import adamw, fit, using
from turboparse.models.network.training.losses import widths_for
from turboparse.models.network.training.pretrained import Pretrained, calibrated, stored
from turboparse.models.network.training.syllabus import Syllabus
from turboparse.treebank.sentence import FORM, Sentence

BATCH_PIECES = 512
HEAD_RATE = 1.5e-3
SHORT_RUN = 5  # epochs; it has no time to overfit, so the body goes without dropout and learns from the top
ARC, LABEL = 256, 128  # the widths of a vector's stretches


def body_rate(size: int) -> float:
    """2e-4 for a width of 384, and 8e-5 for 768."""
    return float(2e-4 * (384 / max(size, 128)) ** 1.3)


def from_the_top(body: torch.nn.Module, rate: float) -> list[tuple[list[torch.nn.Parameter], float]]:
    """Each layer's weights and rate, which rises from a half to one and a half. The first layer is fixed."""
    layers = defaultdict(list)
    for name, value in body.named_parameters():
        layer = int(found[1]) + 1 if (found := re.search(r"\.(\d+)\.", name)) else 0
        if value.requires_grad:
            layers[layer].append(value)
    for value in layers.pop(1) if 2 in layers else ():  # ALBERT's layers are all the first
        value.requires_grad_(False)
    return [(own, rate * (0.5 + layer / max(*layers, 1))) for layer, own in layers.items()]


def default_epochs(words: int) -> int:
    """21 for 10,000 words, 4 for 200,000, and 2 for a million."""
    return min(max(round(4 * (200_000 / words) ** 0.55), 2), 40)


def shuffled_batches(lengths: Sequence[int], shuffler: random.Random) -> list[list[int]]:
    """Sentences of about one length, so that little is padding."""
    order = sorted(range(len(lengths)), key=lambda number: lengths[number] * shuffler.uniform(0.97, 1.03))
    found = batches(lengths, order, BATCH_PIECES)
    shuffler.shuffle(found)
    return found


class FineTuning:
    def __init__(
        self,
        source: Pretrained,
        sentences: Sequence[Sentence],
        dev: Sequence[Sentence],
        options: NetworkOptions,
        trainer: Trainer,
    ) -> None:
        self.source, self.options, self.trainer = source, options, trainer
        self.syllabus = syllabus = Syllabus(sentences, dev, options.decoder_for)
        self.tags, sentences = syllabus.tags, syllabus.sentences
        self.epochs = options.epochs or default_epochs(sum(map(len, sentences)))
        self.is_short = self.epochs <= SHORT_RUN
        self.windows = [source.cutter.windows(sentence.column(FORM)) for sentence in sentences]
        self.device, self.widths = (
            device_named(options.device),
            widths_for(self.tags, ARC, LABEL, syllabus.kinds),
        )
        self.network = Transformer(source.body, self.widths).to(self.device)
        self.losses = syllabus.losses(self.widths).to(self.device)
        self.arithmetic = InIntegers(trainer.threads) if pays(self.device, trainer.threads) else nullcontext()
        # An architecture that cannot be stored must show before the long work.
        self.encoder = stored(source, self.network, self.widths, self.tags)
        self.encoder.vectors(syllabus.dev[:2])
        self.encoder = replace(self.encoder)  # without that session

    def run(self) -> tuple[Encoder, NetworkParser]:
        lengths = [sum(len(window.pieces) for window in own) for own in self.windows]
        epochs = [
            shuffled_batches(lengths, random.Random(f"{self.trainer.seed} {epoch}"))
            for epoch in range(self.epochs)
        ]
        module = torch.nn.ModuleList([self.network, self.losses])
        body, rate = self.network.body, body_rate(self.source.body.config.hidden_size)
        rates = (
            from_the_top(body, rate)
            if self.is_short
            else [([value for value in body.parameters() if value.requires_grad], rate)]
        )
        rest = [
            *self.network.casings.parameters(),
            *self.network.projection.parameters(),
            *self.losses.parameters(),
        ]
        optimiser = adamw(*rates, (rest, HEAD_RATE))
        fit(
            "encoder",
            module,
            [optimiser],
            epochs,
            self._loss,
            self._evaluate,
            self.trainer,
            f" {self.source.checksum}",
        )
        encoder = stored(self.source, self.network, self.widths, self.tags)
        encoder = calibrated(encoder, self.network, self.syllabus.sentences)
        vectors, is_free = (
            encoder.vectors(self.syllabus.dev),
            not (self.options.preset or self.options.decoder),
        )
        return encoder, self.syllabus.tuned(self.losses.stored(), vectors, is_free)

    def _loss(self, batch: list[int]) -> torch.Tensor:
        self.network.body.train(not self.is_short)
        windows = [window for number in batch for window in self.windows[number]]
        with self.arithmetic:
            states = self.network.states_of_words(windows, self.source.masked)
        vectors = self.network.projection(states)
        golds = [self.syllabus.golds[number] for number in batch]
        loss: torch.Tensor = self.losses(vectors, Gold.joined(golds), [len(gold.tree) for gold in golds])
        return loss / BATCH_PIECES

    def _evaluate(self) -> tuple[float, str]:
        with self.arithmetic:
            vectors = self.encoder.vectors_by(as_forward(self.network), self.syllabus.dev)
        return self.syllabus.examined(self.losses.stored(), vectors)


def fine_tune(
    source: Pretrained,
    sentences: Sequence[Sentence],
    dev: Sequence[Sentence],
    options: NetworkOptions,
    trainer: Trainer,
) -> tuple[Encoder, NetworkParser]:
    with using(trainer, options.device):
        return FineTuning(source, sentences, dev, options, trainer).run()

"""Fine-tuning a pretrained encoder for tags, arcs and labels."""

import logging
import random
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from turboparse.decode.parts import PartKind
from turboparse.decode.table import DECODERS
from turboparse.errors import TurboparseError
from turboparse.learn.loop import Trainer
from turboparse.models.network.encoder import Encoder
from turboparse.models.network.heads import Heads
from turboparse.models.network.on_device import Transformer, as_forward, device_named
from turboparse.models.network.options import NetworkOptions
from turboparse.models.network.parser import NetworkParser
from turboparse.models.network.stored import CASINGS
from turboparse.models.network.tags import learn_joint_tags
from turboparse.models.network.training.loop import fit
from turboparse.models.network.training.losses import Gold, Losses, widths_for
from turboparse.models.network.training.pretrained import Pretrained, stored
from turboparse.models.parser.gold import collect_labels, crossing_share, gold_trees, number_labels
from turboparse.models.tagger.training import accuracies
from turboparse.treebank.sentence import DEPREL, FORM, HEAD, Sentence

log = logging.getLogger("turboparse")

BATCH_PIECES = 512
HEAD_RATE = 1.5e-3
MASKING = 0.05  # the share of words that the encoder does not get to see
MOST_DEV = 500  # sentences of the training data that stand in for --dev


def body_rate(size: int) -> float:
    """2e-4 for a width of 384, and 8e-5 for 768."""
    return float(2e-4 * (384 / max(size, 128)) ** 1.3)


def default_epochs(words: int) -> int:
    """21 for 10,000 words, 4 for 200,000, and 2 for a million."""
    return min(max(round(4 * (200_000 / words) ** 0.55), 2), 40)


def batches(lengths: Sequence[int], shuffler: random.Random) -> list[list[int]]:
    """Sentences of about one length, so that little is padding."""
    found: list[list[int]] = [[]]
    longest = 0
    for number in sorted(
        range(len(lengths)), key=lambda number: lengths[number] * shuffler.uniform(0.97, 1.03)
    ):
        if found[-1] and max(longest, lengths[number]) * (len(found[-1]) + 1) > BATCH_PIECES:
            found.append([])
            longest = 0
        found[-1].append(number)
        longest = max(longest, lengths[number])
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
        if not dev:
            step = max(20, len(sentences) // MOST_DEV)
            dev, sentences = (
                sentences[::step],
                [one for n, one in enumerate(sentences) if n % step] or sentences,
            )
            log.info("without --dev, %d training sentences are held out to choose the epoch", len(dev))
        self.source, self.dev, self.options, self.trainer = source, dev, options, trainer
        trees = gold_trees(sentences, "training")
        labels, self.tags = collect_labels(sentences, trees), learn_joint_tags(sentences)
        decoder, parts = options.decoder_for(crossing_share(trees))
        kinds = [PartKind[name.upper()] for name in parts]
        numbers = {name: number for number, name in enumerate(self.tags.names)}
        self.golds = [
            Gold(
                np.array([numbers.get(tag, -1) for tag in self.tags.of(one)] or [-1] * len(one)),
                np.array(tree),
                np.array(own),
            )
            for one, tree, own in zip(sentences, trees, number_labels(sentences, trees, labels), strict=True)
        ]
        self.windows = [source.cutter.windows(sentence.column(FORM)) for sentence in sentences]
        torch.manual_seed(trainer.seed % 2**31)
        self.device, self.widths = device_named(options.device), widths_for(self.tags, kinds)
        self.network = Transformer(source.body, self.widths).to(self.device)
        self.losses = Losses(self.widths, self.tags, len(labels.names), decoder, kinds).to(self.device)
        self.parser = NetworkParser(self.losses.stored(), labels, decoder, parts)
        # An architecture that cannot be stored must show before the long work.
        self.encoder = stored(source, self.network, self.widths, self.tags)
        self.encoder.vectors(dev[:2], self.encoder.forward("cpu"))
        self.encoder = replace(self.encoder)  # without that session

    def run(self) -> tuple[Encoder, NetworkParser]:
        lengths = [sum(len(window.pieces) for window in own) for own in self.windows]
        count = self.options.epochs or default_epochs(sum(len(gold.heads) for gold in self.golds))
        epochs = [batches(lengths, random.Random(f"{self.trainer.seed} {epoch}")) for epoch in range(count)]
        module = torch.nn.ModuleList([self.network, self.losses])
        body = [value for value in self.network.body.parameters() if value.requires_grad]
        rest = [
            *self.network.casings.parameters(),
            *self.network.projection.parameters(),
            *self.losses.parameters(),
        ]
        rates = [(body, body_rate(self.source.body.config.hidden_size)), (rest, HEAD_RATE)]
        fit("encoder", module, rates, epochs, self._loss, self._evaluate, self.trainer)
        encoder = stored(self.source, self.network, self.widths, self.tags)
        vectors = encoder.vectors(self.dev, encoder.forward("cpu"))
        return encoder, self._tuned(replace(self.parser, heads=self.losses.stored()), vectors)

    def _loss(self, batch: list[int]) -> torch.Tensor:
        windows = [window for number in batch for window in self.windows[number]]
        pieces, casings = (
            torch.nn.utils.rnn.pad_sequence(
                [torch.from_numpy(one) for one in own], batch_first=True, padding_value=-1
            )
            for own in ([window.pieces for window in windows], [window.casings for window in windows])
        )
        present, pieces, casings = (
            one.to(self.device) for one in (pieces >= 0, pieces.clamp(min=0), casings.clamp(min=0))
        )
        hidden = (torch.rand(pieces.shape, device=self.device) < MASKING) & (casings > 0)
        embedded = self.network.pieces(pieces.masked_fill(hidden, self.source.masked)) + self.network.casings(
            casings
        )
        states = self.network.states(embedded, present.long())
        owners = np.repeat(range(len(windows)), [len(window.firsts) for window in windows])
        vectors = self.network.projection(
            states[owners, np.concatenate([window.firsts for window in windows])]
        )
        loss: torch.Tensor = self.losses(vectors, [self.golds[number] for number in batch]) / BATCH_PIECES
        return loss

    def _evaluate(self) -> tuple[float, str]:
        self.encoder.weights[CASINGS] = self.network.casings.weight.detach().cpu().numpy()
        vectors = self.encoder.vectors(self.dev, as_forward(self.network, self.device))
        _, attached, labelled = self._parsed(replace(self.parser, heads=self.losses.stored()), vectors)
        line = f"dev UAS {attached:.2f}, LAS {labelled:.2f} with whole labels"
        if self.tags.names:
            bare = (
                one.replace({column: ["_"] * len(one) for column in self.tags.columns}) for one in self.dev
            )
            tagged = [
                self.tags.tagged(one, Heads(self.widths, {}), own)
                for one, own in zip(bare, vectors, strict=True)
            ]
            line += f", {accuracies(self.dev, tagged, self.tags.columns)}"
        return labelled, line

    def _parsed(self, parser: NetworkParser, vectors: list[Any]) -> tuple[list[list[int]], float, float]:
        """The dev sentences' trees, UAS and LAS."""
        trees, attached, labelled = [], 0, 0
        for gold, own in zip(self.dev, map(parser.with_root, vectors), strict=True):
            trees.append(parser.best_tree(own, gold)[0])
            found = parser.written(gold, own, trees[-1])
            for head, label, our_head, our_label in zip(
                *(one.column(c) for one in (gold, found) for c in (HEAD, DEPREL)), strict=True
            ):
                attached += head == our_head
                labelled += head == our_head and label == our_label
        words = sum(map(len, self.dev))
        return trees, 100 * attached / words, 100 * labelled / words

    def _tuned(self, parser: NetworkParser, vectors: list[Any]) -> NetworkParser:
        """The weight of the higher-order parts, which go if they do not pay, and then the temperature."""
        choices = [replace(parser, weight=weight) for weight in (0.5, 1.0, 2.0, 4.0) if parser.parts]
        if not (self.options.preset or self.options.decoder) or not choices:
            decoder = self.options.decoder or ("eisner" if DECODERS[parser.decoder].projective else "mst")
            choices.insert(0, replace(parser, parts=[], decoder=decoder))
        tried = [self._parsed(choice, vectors) for choice in choices]
        best = max(range(len(choices)), key=lambda number: tried[number][2])
        parser, trees = choices[best], tried[best][0]
        others = ", ".join(
            f"{one.weight * bool(one.parts):g}: {found[2]:.2f}"
            for one, found in zip(choices, tried, strict=True)
        )
        log.info(
            "in 8 bits, dev LAS by the weight of higher-order parts: %s; decoder %s", others, parser.decoder
        )
        right = np.concatenate(
            [np.array(tree[1:]) == gold.heads() for tree, gold in zip(trees, self.dev, strict=True)]
        )

        def brier(choice: NetworkParser) -> float:
            chances: NDArray[np.float32] = np.concatenate(
                list(map(choice.chances, map(parser.with_root, vectors), trees))
            )
            return float(((chances - right) ** 2).mean())

        return min(
            (replace(parser, temperature=value) for value in (1.0, 1.2, 1.4, 1.7, 2.0, 2.5, 3.0)), key=brier
        )


def fine_tune(
    source: Pretrained,
    sentences: Sequence[Sentence],
    dev: Sequence[Sentence],
    options: NetworkOptions,
    trainer: Trainer,
) -> tuple[Encoder, NetworkParser]:
    threads = torch.get_num_threads()
    torch.set_num_threads(trainer.threads)
    try:
        return FineTuning(source, sentences, dev, options, trainer).run()
    except torch.OutOfMemoryError:
        raise TurboparseError(
            f"--device {options.device} is out of memory; choose a smaller encoder"
        ) from None
    finally:
        torch.set_num_threads(threads)

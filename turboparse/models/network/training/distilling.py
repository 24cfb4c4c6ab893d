"""Training the small network on a treebank and on lessons, of which only a few are in memory at a time."""

import logging
import random
import zlib
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from turboparse.errors import TurboparseError
from turboparse.learn.loop import Trainer
from turboparse.models.file import read_file
from turboparse.models.network.encoder import Encoder
from turboparse.models.network.kernels import FORM_KEY
from turboparse.models.network.modules import device_named
from turboparse.models.network.options import SIZES, StudentOptions
from turboparse.models.network.parser import NetworkParser
from turboparse.models.network.small import SmallNetwork
from turboparse.models.network.training.beliefs import Gold
from turboparse.models.network.training.lessons import Lesson
from turboparse.models.network.training.loop import adamw, fit
from turboparse.models.network.training.losses import widths_for
from turboparse.models.network.training.noise import varied
from turboparse.models.network.training.recurrent import Recurrent
from turboparse.models.network.training.syllabus import Syllabus
from turboparse.models.network.training.vocabulary import learn_vocabulary
from turboparse.models.spelling.component import Spelling
from turboparse.treebank.sentence import COLUMN_NAMES, FORM

log = logging.getLogger("turboparse")

RATE, TABLE_RATE = 3e-3, 0.3
MEMORY = 0.2  # the share of a run in which a weight decays; with less decay the gates saturate
GROUP = 24  # lessons that are shuffled together
GOLD_SHARE, MOST_REPEATS = 0.15, 4  # the treebank is repeated in an epoch until it has this share
LEAST_STEPS, BATCH_WORDS = 4000, (32, 1200)
FORGETTING = (
    0.03  # how often any form is hidden, so that the others learn to do without; rare ones more often
)
MOST_UNKNOWN = 0.1  # the share of the lessons' labels, or tags, that the treebank may lack


def default_epochs(words: int) -> int:
    """40 for 20,000 words, 8 for two million, and 4 for twenty."""
    return min(max(round(8 * (2e6 / words) ** 0.35), 3), 60)


def default_dropout(words: int) -> float:
    """A third for 100,000 words, and a tenth for two million."""
    return float(min(0.1 * (2e6 / words) ** 0.4, 0.35))


def multiplies_halves(device: torch.device) -> bool:
    """Whether bfloat16 pays. Without its own instructions it is far slower than floats."""
    return device.type == "cpu" and bool(torch.cpu._is_avx512_bf16_supported())


class Group(NamedTuple):
    """Examples that are in memory together."""

    seed: str
    lessons: tuple[Path, ...]
    golds: tuple[int, ...]
    steps: int


class Batch(NamedTuple):
    rows: NDArray[np.int32]
    gold: Gold
    sizes: list[int]


class Distilling:
    def __init__(
        self,
        syllabus: Syllabus,
        lessons: Iterable[Path],
        spelling: Spelling,
        teacher: Encoder | None,
        options: StudentOptions,
        trainer: Trainer,
    ) -> None:
        self.syllabus, self.spelling, self.options, self.trainer = syllabus, spelling, options, trainer
        self.lessons: list[tuple[Path, int]] = []  # and their words
        self.checksum, size = 0, SIZES[options.size]
        forms = Counter(form for sentence in syllabus.sentences for form in sentence.column(FORM))
        self.gold_words = forms.total()
        for form, count in self._take(lessons).items():
            forms[spelling.worker().word(form) or form] += count
        self.words = forms.total()
        self.vocabulary = learn_vocabulary(forms, syllabus.tags, size.rows, teacher)
        widths, device = widths_for(syllabus.tags, size.arc, size.label), device_named(options.device)
        self.network = Recurrent(self.vocabulary, size, widths, default_dropout(self.words)).to(device)
        self.losses = syllabus.losses(widths).to(device)
        self.arithmetic = torch.autocast("cpu", torch.bfloat16, multiplies_halves(device))
        self.batches = lru_cache(1)(self._batches)

    def run(self) -> tuple[SmallNetwork, NetworkParser]:
        count = self.options.epochs or default_epochs(self.words)
        self.batch_words = int(np.clip(count * self.words / LEAST_STEPS, *BATCH_WORDS))
        epochs = [
            [(group, step) for group in self._groups(epoch) for step in range(group.steps)]
            for epoch in range(count)
        ]
        module = torch.nn.ModuleList([self.network, self.losses])
        weights = [one for one in self.network.parameters() if one is not self.network.table]
        decay = 1 / (RATE * MEMORY * max(sum(map(len, epochs)), LEAST_STEPS))
        optimisers = [
            adamw(([one for one in weights if one.ndim > 1], RATE), decay=decay),
            adamw(([one for one in weights if one.ndim == 1], RATE), (self.losses.parameters(), RATE)),
            torch.optim.Adagrad([self.network.table], TABLE_RATE, initial_accumulator_value=1e-9),
        ]
        with torch.sparse.check_sparse_tensor_invariants(False):
            fit(
                "network",
                module,
                optimisers,
                epochs,
                self._loss,
                self._evaluate,
                self.trainer,
                f" {self.checksum}",
            )
        network = self.network.stored(self.syllabus.tags)
        return network, self.syllabus.tuned(self.losses.stored(), network.vectors(self.syllabus.dev))

    def _take(self, paths: Iterable[Path]) -> Counter[str]:
        """Count the lessons' forms as they come, so that another scheme of labels shows at once."""
        forms: Counter[str] = Counter()
        unknown: Counter[str] = Counter()
        words = untagged = 0
        for path in paths:
            lesson = read_file(Lesson, path)
            forms.update(chain(*lesson.sentences()))
            self.checksum = zlib.crc32(b"%d" % lesson.origin.checksum, self.checksum)
            gold = lesson.in_terms_of(self.syllabus.tags, self.syllabus.labels)
            labels, untagged = gold.labels.values[:, 0], untagged + (gold.tags.values[:, 0] < 0).sum()
            unknown.update(lesson.label_names[label] for label in lesson.labels.values[labels < 0, 0])
            self.lessons.append((path, len(labels)))
            if unknown.total() > MOST_UNKNOWN * (words := words + len(labels)):
                examples = ", ".join(name for name, _ in unknown.most_common(3))
                raise TurboparseError(
                    f"{unknown.total() / words:.0%} of the text's labels are not in the treebank, such as "
                    f"{examples}; the teacher or the parses must follow the treebank's scheme"
                )
        if self.syllabus.tags.names and untagged > MOST_UNKNOWN * words:
            columns = ", ".join(COLUMN_NAMES[column] for column in self.syllabus.tags.columns)
            log.warning(
                f"{untagged / words:.0%} of the text's words lack the treebank's tags ({columns}), "
                "and teach only arcs"
            )
        return forms

    def _groups(self, epoch: int) -> list[Group]:
        chance, sentences = random.Random(f"{self.trainer.seed} {epoch}"), self.syllabus.sentences
        repeats = min(max(round(GOLD_SHARE * self.words / self.gold_words), 1), MOST_REPEATS)
        lessons = chance.sample(self.lessons, len(self.lessons))
        golds = [
            number for _ in range(repeats) for number in chance.sample(range(len(sentences)), len(sentences))
        ]
        groups, count = [], len(lessons) // GROUP + 1
        for number in range(count):
            own, gold = lessons[number::count], golds[number::count]
            words = sum(words for _, words in own) + sum(len(sentences[place]) for place in gold)
            steps = max(round(words / self.batch_words), 1)
            groups.append(Group(str(chance.random()), tuple(path for path, _ in own), tuple(gold), steps))
        return groups

    def _batches(self, group: Group) -> list[Batch]:
        """Each has sentences of about one length, so that little is padding."""
        syllabus, chance = self.syllabus, random.Random(group.seed)
        examples = [(syllabus.sentences[place].column(FORM), syllabus.golds[place]) for place in group.golds]
        for path in group.lessons:
            examples += read_file(Lesson, path).examples(syllabus.tags, syllabus.labels)
        typed = [varied(words, gold, syllabus.tags, chance) for words, gold in examples]
        typed.sort(key=lambda example: len(example[0]) + 2 * chance.random())
        sentences, golds = map(list, zip(*typed, strict=True))
        rows = self.vocabulary.rows(self.spelling.read(sentences))
        forgetting = FORGETTING + 0.5 / (1 + self.vocabulary.counts[rows[:, FORM_KEY]])
        rows[np.random.default_rng(chance.getrandbits(64)).random(len(rows)) < forgetting, FORM_KEY] = -1
        starts = np.cumsum([0, *(sizes := [*map(len, sentences)])])
        firsts = starts.searchsorted(np.linspace(0, len(rows), group.steps + 1)[:-1]).clip(max=len(golds) - 1)
        ends = np.maximum([*firsts[1:], len(golds)], firsts + 1)
        batches = [
            Batch(rows[starts[a] : starts[b]], Gold.joined(golds[a:b]), sizes[a:b])
            for a, b in zip(firsts, ends, strict=True)
        ]
        return chance.sample(batches, len(batches))

    def _loss(self, step: tuple[Group, int]) -> torch.Tensor:
        rows, gold, sizes = self.batches(step[0])[step[1]]
        with self.arithmetic:
            loss: torch.Tensor = self.losses(self.network(rows, sizes), gold, sizes)
        return loss / self.batch_words

    def _evaluate(self) -> tuple[float, str]:
        vectors = self.network.stored(self.syllabus.tags).vectors(self.syllabus.dev)
        return self.syllabus.examined(self.losses.stored(), vectors)

"""Learning a ranker: its tree features from jackknifed lists, and its systems' weights from held-out ones."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from turboparse.atoms.lexicon import learn_lexicon
from turboparse.combine.ranker.dense import Table, feature_count, fit_dense, shared_column
from turboparse.combine.ranker.entries import Parse, as_candidate, entries, kind_of
from turboparse.combine.ranker.pool import Contests, Ranking
from turboparse.combine.ranker.ranker import Ranker, TreeFeatures
from turboparse.combine.ranker.templates import templates_for
from turboparse.errors import InputError
from turboparse.formats import Reader, as_sentence
from turboparse.formats.lists import has_lists, name_of
from turboparse.learn.loop import Recipe, Trainer, table_bits
from turboparse.models.spelling.component import learn_spelling
from turboparse.reduce.trees.encoding import TreeEncoding
from turboparse.treebank.labels import arcs_of, unique_labels
from turboparse.treebank.sentence import Sentence
from turboparse.treebank.tree import Tree

log = logging.getLogger("turboparse")

CANDIDATES = 100  # of each sentence, those with most votes are learned from
EPOCHS = 4
SHARPNESS = 1.0
HELD_OUT = 5  # every fifth sentence weighs the tree features against the systems
TOO_GOOD = 97.0


class _Lessons:
    """Gold trees beside their lists."""

    def __init__(
        self, gold: Reader, lists: Sequence[Reader], guide: Reader | None, kind: str | None = None
    ) -> None:
        self.name, self.lists, self.guide = name_of(gold), lists, guide
        if has_lists(gold):
            raise InputError(
                self.name, 0, "gold is an n-best list; name the treebank after --train or --tune"
            )
        self.trees: list[Parse] = []
        for item in gold:
            if len(tree := as_candidate(item, kind)):
                kind = kind_of(tree)
                self.trees.append(tree)
        if not self.trees:
            raise InputError(self.name, 0, "there are no gold trees here")

    def features(self, clusters: Mapping[str, str] | None) -> TreeFeatures:
        """Without weights yet."""
        kind, guided = kind_of(self.trees[0]), self.guide is not None
        templates = templates_for(kind, bool(clusters), guided)
        spelling = replace(learn_spelling(list(map(as_sentence, self.trees))), lemmas={})
        if sentences := [tree for tree in self.trees if isinstance(tree, Sentence)]:
            unique = sorted(unique_labels(map(arcs_of, sentences)))
            return TreeFeatures(
                kind,
                learn_lexicon(spelling.read(sentences), clusters),
                templates,
                guided,
                unique,
                spelling=spelling,
            )
        # Parsers seldom predict edge labels, so the head rules must do without them.
        trees = [replace(tree, edges=None) for tree in self.trees if isinstance(tree, Tree)]
        encoding = TreeEncoding.choose(trees, "export", "direct", None, False, False)
        lexicon = learn_lexicon(spelling.read(list(filter(None, map(encoding.encode, trees)))), clusters)
        return TreeFeatures(
            kind, lexicon, templates, guided, head_rules=encoding.head_rules.text, spelling=spelling
        )

    def table(self, features: TreeFeatures, trainer: Trainer, contests: Contests | None = None) -> Table:
        pool = features.pool(len(self.lists))
        pool.weigh([0] * feature_count(len(self.lists)), features.weights)
        found = []
        for entry in entries(features.kind, self.lists, self.guide, (self.name, self.trees)):
            assert entry.gold is not None
            pool.fill(entry.words(features.spelling), entry.lists, entry.guide)
            found.append(pool.lesson(entry.gold, CANDIDATES, contests))
            trainer.progress("lists", len(found), len(self.trees))
        if not any(len(rows) > 1 for rows, _, _ in found):
            raise InputError(
                name_of(self.lists[0]),
                0,
                "no sentence has a choice of trees; give n-best lists or more systems",
            )
        rows, errors, gold_sizes = zip(*found, strict=True)
        table = Table(np.concatenate(rows), np.concatenate(errors), np.array(list(map(len, rows))))
        _report(table, sum(gold_sizes))
        return table


def _report(table: Table, gold_size: int) -> None:
    def accuracy(rows: NDArray[np.int64]) -> float:
        """The F1 of labelled arcs or brackets, punctuation included."""
        size = table.features[rows, shared_column("labelled size")]
        return float(100 - 100 * table.errors[rows, 1].sum() / max(size.sum() + gold_size, 1))

    by_votes = accuracy(table.starts)
    best = table.starts + [errors.argmin() for errors in np.split(table.errors[:, 1], table.starts[1:])]
    log.info(
        "%s sentences with %.1f candidates each: %.2f%% right by votes, %.2f%% at best",
        f"{len(table.sizes):,}",
        table.sizes.mean(),
        by_votes,
        accuracy(best),
    )
    if by_votes > TOO_GOOD:
        log.warning(
            f"the lists are {by_votes:.1f}% right; if their parsers were trained on these sentences, "
            "the ranker will learn little, so parse held-out ones"
        )


def train_ranker(
    gold: Reader,
    lists: Sequence[Reader],
    guide: Reader | None = None,
    clusters: Mapping[str, str] | None = None,
    epochs: int = EPOCHS,
    trainer: Trainer | None = None,
) -> Ranker:
    """The parsers of the lists must not have seen `gold`."""
    trainer, lessons, contests = trainer or Trainer(), _Lessons(gold, lists, guide), Contests()
    features = lessons.features(clusters)
    table = lessons.table(features, trainer, contests)
    contests.aim(table.targets(SHARPNESS).astype(np.float32))
    words = sum(map(len, lessons.trees))
    recipe = Recipe(table_bits(32 * words, 16), epochs, rate=0.03, dropout=0.5)

    def task() -> Ranking:
        return Ranking(contests, features.pool(1).scorer)

    # The tree features seem better than they are on the sentences that they have learned.
    held_out = np.arange(len(contests)) % HELD_OUT == 0
    trial = trainer.fit("ranker, held out", task, np.flatnonzero(~held_out).tolist() or [0], recipe)
    table, judge = table.of_sentences(held_out), task()
    scores = [judge.log_chances(number, trial) for number in range(0, len(contests), HELD_OUT)]
    table.features[:, shared_column("tree features")] = np.concatenate(scores)
    weights = fit_dense(table, len(lists))
    features.weights = trainer.fit("ranker", task, range(len(contests)), recipe)
    record = {"sentences": len(contests), "words": words, "seed": trainer.seed, "epochs": epochs}
    return Ranker(features, len(lists), weights, record)


def tune_ranker(
    gold: Reader,
    lists: Sequence[Reader],
    guide: Reader | None = None,
    ranker: Ranker | None = None,
    trainer: Trainer | None = None,
) -> Ranker:
    """Weigh these systems against each other, and against the tree features of `ranker`, if there is one."""
    if ranker:
        ranker.features.check_guide(guide)
    lessons = _Lessons(gold, lists, guide, ranker.features.kind if ranker else None)
    features = ranker.features if ranker else lessons.features(None)
    table = lessons.table(features, trainer or Trainer())
    record = (ranker.training if ranker else {}) | {"tuning sentences": len(table.sizes)}
    return Ranker(features, len(lists), fit_dense(table, len(lists)), record)

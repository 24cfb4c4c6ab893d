"""Learning unary chains from encoded trees."""

import logging
import random
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain

from turboparse.atoms.batch import Batch
from turboparse.atoms.lexicon import Lexicon, learn_lexicon
from turboparse.learn.loop import Recipe, Trainer, table_bits
from turboparse.models.restore.chain_search import ChainSearch
from turboparse.models.restore.menus import learn_menus, number_classes
from turboparse.models.restore.unaries import Unaries, unary_tags
from turboparse.reduce.trees.encoding import TreeEncoding
from turboparse.score.templates import lines
from turboparse.treebank.sentence import XPOS, Sentence

log = logging.getLogger("turboparse")

COMMON_CONTEXT = 50
NEGLIGIBLE = 0.002


# `Site` in chain_search.pyx defines the atoms.
TEMPLATES = lines("""
    category parent place, category parent grandparent place, category parent_rule place
    category rule parent, category parent left right, parent left previous place, parent right_key category
    parent left_key category, category form, category lemma parent place, category morph parent
    category suffix, category governor place, category tag governor_tag parent place, category before parent
    category after parent, category first parent, category first_child below size
    parent parent_rule left right grandparent, category lemma governor, category lemma right
    category lemma left, category before after, category parent values
""")
HINTED = lines(
    "hint level category, hint level category place, hint level category tag, hint category parent"
)
SPOILT = 0.15  # the share of hints that are swapped in training, so that a wrong one can be overruled


def _hints(sentences: Sequence[Sentence], seed: int) -> list[list[str]]:
    chance, by_tag = random.Random(seed), defaultdict(list)
    pairs = [list(zip(one.column(XPOS), unary_tags(one), strict=True)) for one in sentences]
    for tag, hint in chain(*pairs):
        by_tag[tag].append(hint)
    return [
        [chance.choice(by_tag[tag]) if chance.random() < SPOILT else hint for tag, hint in own]
        for own in pairs
    ]


def _gold_chains(sentences: Sequence[Sentence], encoding: TreeEncoding) -> list[list[str]]:
    return [encoding.gold_chains(encoding.skeleton(sentence)) for sentence in sentences]


def _chain_f1(gold: list[list[str]], found: list[list[str]]) -> float:
    pairs = list(zip(chain(*gold), chain(*found), strict=True))
    right = sum(one == other != "" for one, other in pairs)
    return 200 * right / max(sum(bool(one) + bool(other) for one, other in pairs), 1)


def train_unaries(
    sentences: Sequence[Sentence],
    dev: Sequence[Sentence],
    encoding: TreeEncoding,
    trainer: Trainer,
    lexicon: Lexicon | None = None,
    hinted: bool = False,
) -> Unaries:
    """`lexicon` is the parser's, where there is one; it saves learning the same again.

    `hinted` says that a network will guess each word's `unary_tags`.
    """
    lexicon = lexicon or learn_lexicon(sentences)
    batch = Batch(lexicon)
    batch.fill(sentences, _hints(sentences, trainer.seed) if hinted else None)
    templates = TEMPLATES + HINTED * hinted
    reading = batch, encoding.scheme, encoding.gaps, templates
    chains = _gold_chains(sentences, encoding)
    keys = ChainSearch(*reading, learn_menus([], 0)).keys()
    menus = learn_menus(zip(keys, chain(*chains), strict=True), COMMON_CONTEXT, NEGLIGIBLE)
    gold = number_classes(menus, chains)
    recipe = Recipe(
        table_bits(len(keys) * (4 if encoding.functions else 1), 16), epochs=5, rate=0.2, dropout=0.25
    )
    weights = trainer.fit("unaries", lambda: ChainSearch(*reading, menus, gold), range(len(batch)), recipe)
    unaries = Unaries(lexicon, encoding.scheme, encoding.gaps, templates, menus, weights)
    if dev and not hinted and len(menus.names) > 1:
        found = _gold_chains(unaries.worker().restore(dev), encoding)
        log.info(
            "unaries: dev F1 %.2f on whole chains, given gold arcs",
            _chain_f1(_gold_chains(dev, encoding), found),
        )
    return unaries

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from math import exp, log

import numpy as np
import pytest

from tests.models.grammar.samples import SENTENCES, every_tree, nested, sentence, trained, tree_of, treebank
from turboparse.models.file import to_bytes
from turboparse.models.grammar.binarise import Binariser, clean
from turboparse.models.grammar.latent import add_tree
from turboparse.models.grammar.options import GrammarOptions
from turboparse.models.grammar.split_merge import SplitMerge
from turboparse.models.grammar.states import Trees
from turboparse.models.grammar.tokens import tokens_of
from turboparse.models.grammar.training import train_grammar


def example(grammar, tree):
    lexicon, tags = grammar.lexicon, tree.labels[: len(tree)]
    pairs = zip(tokens_of(tree.words), tags, strict=True)
    return Binariser()(tree, tags), b"".join(
        lexicon.pack(t, [(lexicon.tag_numbers[tag], 1)]) for t, tag in pairs
    )


def learner_of(grammar, trees):
    shard = Trees()
    for tree in trees:
        add_tree(shard, grammar.rules, *example(grammar, clean(tree)))
    return SplitMerge(grammar.rules, grammar.lexicon, [shard], ThreadPoolExecutor(1), lambda: None), shard


@pytest.mark.parametrize("grammars", [1, 2])
@pytest.mark.parametrize("words", SENTENCES)
def test_max_rule_lists_and_totals_match_enumeration(grammars, words):
    grammar = trained("latent", grammars=grammars)
    parser, every = grammar.parser(least=0), every_tree(grammar, words.split())
    joint = np.exp([parser.score(tree_of(tree)) for tree, _ in every])
    posteriors = Counter()
    for (_, used), shares in zip(every, joint / joint.sum(axis=0), strict=True):
        posteriors.update(dict.fromkeys(used, shares))
    expected = {
        tree: sum(np.log(posteriors[rule].clip(1e-12)).mean() for rule in used) for tree, used in every
    }
    found = parser.nbest(sentence(words), 5)
    best = sorted(expected.values(), reverse=True)[:5]
    assert [score for _, score in found] == pytest.approx(best, abs=1e-2)
    assert [expected[nested(tree)] for tree, _ in found] == pytest.approx(best, abs=1e-2)
    assert parser.log_probability(sentence(words)) == pytest.approx(log(joint.sum() / grammars), abs=1e-4)


@pytest.mark.parametrize("splits", [1, 4, 6])  # narrower than a vector, two vectors, more than one block
def test_the_kernel_sums_over_states_and_counts_every_node_once(splits):
    tree = tree_of(("ROOT", ("S", ("NP", ("PRP", "she")), ("VP", ("VB", "saw"), ("NP", ("PRP", "her"))))))
    grammar = train_grammar([tree], options=GrammarOptions(cycles=0))
    rules, (learner, shard) = grammar.rules, learner_of(grammar, [tree])
    counts, random = learner.unsplit(), np.random.RandomState(0)
    for _ in range(splits):
        counts = learner.split(counts, random)
    refinement = learner.maximise(counts)
    refinement.smoothing = 1  # so that a word has the same probability in each state
    refinement.weights *= random.uniform(0.1, 1, len(refinement.weights)).astype(np.float32)
    tensors, stack = list(refinement.rows(rules, refinement.weights)), []
    for step in example(grammar, tree)[0]:
        if not step.children:
            stack.append(np.ones(refinement.sizes[rules.symbol_numbers[step.parent]]))
            continue
        pairs, matrix = tensors[rules.rule_numbers[step]]
        right = stack.pop()[pairs[:, 1]] if len(step.children) == 2 else 1
        stack.append((stack.pop()[pairs[:, 0]] * right) @ matrix)
    states = refinement.states(rules, grammar.lexicon)
    assert states.log_likelihoods(shard) == pytest.approx([log(stack[0][0])], abs=1e-3)
    counts = learner.expect(refinement)
    assert [matrix.sum() for _, matrix in counts.rows(rules, counts.weights)] == pytest.approx(
        rules.counts, 1e-3
    )


def test_each_state_has_a_distribution_and_half_the_splits_are_merged():
    grammar = trained("latent")
    rules, refinement = grammar.rules, grammar.product[0]
    totals = Counter()
    for step, (_, matrix) in zip(rules.steps, refinement.rows(rules, refinement.weights), strict=True):
        totals.update({step.parent: matrix.sum(axis=0)})
    assert np.concatenate(list(totals.values())) == pytest.approx(1, abs=1e-3)
    states = len(rules.symbols) - 1
    for _ in range(2):
        states = 2 * states - states // 2
    assert refinement.sizes.sum() == states + 1


def test_states_learn_what_labels_hide():
    def odds(cycles):
        parser = trained("latent", cycles=cycles).parser()
        good, bad = (
            parser.log_probability(sentence(words)) for words in ("she paints her", "her paints she")
        )
        return exp(good - bad)

    assert odds(0) == pytest.approx(1, abs=0.01)
    assert odds(2) > 10


def test_threads_change_no_byte_but_seeds_do():
    def train(threads, seed):
        return train_grammar(treebank(40), options=GrammarOptions(cycles=1, seed=seed), threads=threads)

    assert to_bytes(train(1, 1)) == to_bytes(train(3, 1))
    assert to_bytes(train(1, 1).product[0]) != to_bytes(train(1, 2).product[0])


def test_dev_trees_choose_the_fewest_cycles_that_do_best():
    tree, calls = tree_of(("ROOT", ("S", ("N", "owls"), ("V", "sing")))), []
    grammar = train_grammar(
        [tree], [tree], GrammarOptions(cycles=4), progress=lambda *call: calls.append(call)
    )
    assert grammar.options.cycles == 3
    assert [done for _, done, _ in calls] == list(range(1, calls[0][2] + 1))


def test_an_unseen_tag_does_no_damage_among_many_states():
    def score(tag):
        return parser.score(tree_of(("ROOT", ("S", (tag, "owls"), (tag, "owls")))))[0]

    tree = tree_of(("ROOT", ("S", ("N", "owls"), ("N", "owls"))))
    grammar = train_grammar([tree], options=GrammarOptions(cycles=0))
    learner, _ = learner_of(grammar, [tree])
    counts = learner.unsplit()
    for _ in range(5):
        counts = learner.split(counts, np.random.RandomState(0))
    parser = replace(grammar, product=[learner.maximise(counts)]).parser()
    assert score("ODD") == pytest.approx(score("N") + log(1e-7), abs=2)

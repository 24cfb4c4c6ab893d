"""From a treebank to a grammar."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import replace
from itertools import count, islice

from turboparse.errors import TurboparseError
from turboparse.formats import as_sentence
from turboparse.metrics.constituency import ConstituentScorer
from turboparse.metrics.counts import add_up
from turboparse.models.grammar.binarise import Step, clean
from turboparse.models.grammar.latent import Refinement, add_tree
from turboparse.models.grammar.lexical import Events, events_of
from turboparse.models.grammar.lexicon_counts import count_lexicon
from turboparse.models.grammar.model import Grammar, binariser
from turboparse.models.grammar.options import GrammarOptions
from turboparse.models.grammar.rules import Rules
from turboparse.models.grammar.split_merge import ITERATIONS, SHARDS, SplitMerge
from turboparse.models.grammar.states import Trees
from turboparse.models.grammar.tokens import analyses_of, given_analyses, preterminal, tokens_of
from turboparse.reduce.trees.head_choice import choose_heads
from turboparse.reduce.trees.heads import HeadRules
from turboparse.treebank.sentence import Sentence
from turboparse.treebank.tree import Tree

log = logging.getLogger("turboparse")

PRUNING_CYCLES = (1, 3)  # whose grammars prune for a later one
LEAST_CYCLES = 3  # that dev trees can choose

Progress = Callable[[str, int, int], None]  # name, steps done, steps in all
Example = tuple[list[Step], bytes]  # a derivation and its leaves


def train_grammar(
    trees: Iterable[Tree],
    dev_trees: Iterable[Tree] = (),
    options: GrammarOptions | None = None,
    threads: int = 1,
    progress: Progress | None = None,
    *,
    heads: HeadRules | None = None,
    predicted: Sequence[Sentence] | None = None,
    dev_predicted: Sequence[Sentence] | None = None,
    tagged_text: Iterable[Sentence] = (),
) -> Grammar:
    """Trees may have functions and gaps, but no traces. Dev trees choose a latent grammar's number of cycles.

    `predicted` and `dev_predicted` are the trees' sentences with a tagger's XPOS and FEATS, jackknifed
    for training. They replace spelling as the class of a rare word. `tagged_text` extends the lexicon.
    `heads` are chosen to suit the trees by default; latent grammars need none.
    """
    options = options or GrammarOptions()
    trees = _cleaned(list(trees), options.functions)
    head_rules = None if options.kind == "latent" else (heads or choose_heads(trees)[1]).text
    if predicted is not None and list(map(len, predicted)) != list(map(len, trees)):
        raise ValueError("the predicted sentences are not those of the trees")
    guesses = map(given_analyses, predicted) if predicted else [None] * len(trees)
    words = [
        list(zip(tokens_of(tree.words, guess), analyses_of(tree), strict=True))
        for tree, guess in zip(trees, guesses, strict=True)
    ]
    seen = Counter(word for sentence in words for word in sentence)
    lexicon, binarise = count_lexicon(seen, tagged_text, options), binariser(options, head_rules)
    tags = {word: preterminal(word[1], lexicon.is_full) for word in seen}
    derivations = [
        binarise(tree, [tags[word] for word in own]) for tree, own in zip(trees, words, strict=True)
    ]
    tops = Counter(tree.labels[-1] for tree in trees if len(tree.labels) > len(tree)) or Counter(["ROOT"])
    top = tops.most_common(1)[0][0]
    grammar = Grammar(options, head_rules, top, Rules.from_derivations(derivations), lexicon)
    if options.kind == "pcfg":
        return grammar
    # The score of a word's only leaf changes no posterior.
    leaves = {word: lexicon.pack(word[0], [(lexicon.tag_numbers[tags[word]], 1.0)]) for word in seen}
    examples = [
        (steps, b"".join(map(leaves.__getitem__, own))) for steps, own in zip(derivations, words, strict=True)
    ]
    if options.kind == "lexical":
        events = (event for example in examples for event in events_of(*example, grammar.rules))
        return replace(grammar, events=Events.count(events))
    dev = [replace(tree, id=None) for tree in dev_trees]  # or the scorer could take `0` and `*` for traces
    return _refine(grammar, examples, dev, dev_predicted or list(map(as_sentence, dev)), threads, progress)


def _cleaned(trees: list[Tree], functions: bool) -> list[Tree]:
    if not trees:
        raise TurboparseError("there are no trees to train on")
    if gapped := sum(not tree.is_continuous() for tree in trees):
        log.warning(
            f"{gapped:,} of {len(trees):,} trees have gaps, which no such grammar derives, so their crossing "
            "branches were raised; a model without --grammar keeps them"
        )
    if functions and any(any(tree.edges or ()) for tree in trees):
        log.warning("a grammar learns no edge labels; a model without --grammar does")
    return [clean(tree, functions) for tree in trees]


def _refine(
    grammar: Grammar,
    examples: list[Example],
    dev: list[Tree],
    dev_sentences: Sequence[Sentence],
    threads: int,
    progress: Progress | None,
) -> Grammar:
    options, shards, done = grammar.options, [Trees() for _ in range(SHARDS)], count(1)
    for place, example in enumerate(examples):
        add_tree(shards[place % SHARDS], grammar.rules, *example)

    def advance() -> None:
        if progress:
            progress("grammar", next(done), options.grammars * options.cycles * ITERATIONS)

    with ThreadPoolExecutor(threads) as pool:
        learner = SplitMerge(grammar.rules, grammar.lexicon, shards, pool, advance)
        runs = [
            list(islice(learner.cycles([options.seed % 2**32, member]), options.cycles + 1))
            for member in range(options.grammars)
        ]
        best = _after(grammar, runs, options.cycles)
        if not dev or options.cycles <= LEAST_CYCLES:
            return best
        best_f1 = _f1(best, dev, dev_sentences, pool)
        for cycles in range(options.cycles - 1, LEAST_CYCLES - 1, -1):
            fewer = _after(grammar, runs, cycles)
            if (f1 := _f1(fewer, dev, dev_sentences, pool)) < best_f1:
                break
            best, best_f1 = fewer, f1
    log.info(f"grammar: {best.options.cycles} cycles are best, with F1 {100 * best_f1:.2f} on the dev trees")
    return best


def _after(grammar: Grammar, runs: list[list[Refinement]], cycles: int) -> Grammar:
    pruners = [runs[0][cycle] for cycle in PRUNING_CYCLES if cycle < cycles]
    options = replace(grammar.options, cycles=cycles)
    return replace(grammar, options=options, pruners=pruners, product=[run[cycles] for run in runs])


def _f1(grammar: Grammar, gold: list[Tree], sentences: Sequence[Sentence], pool: Executor) -> float:
    def count_shard(shard: int) -> Counter[str]:
        parses = map(grammar.parser().parse, sentences[shard::SHARDS])
        return add_up(ConstituentScorer().count(gold[shard::SHARDS], parses))

    counts = add_up(pool.map(count_shard, range(min(SHARDS, len(gold)))))
    return 2 * counts["brackets_correct"] / max(counts["brackets_gold"] + counts["brackets_system"], 1)

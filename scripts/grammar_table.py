"""Train each kind of grammar, parse a test file from its words alone, and print the table of docs/grammars.md.

Times are CPU time on one thread. Parsing includes tagging; training does not include the tagger's.
"""

import argparse
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

from turboparse.formats import read
from turboparse.grammar.options import GrammarOptions
from turboparse.grammar.training import sentences_of, train_grammar
from turboparse.learn.loop import Trainer
from turboparse.metrics.constituency import ConstituentScorer
from turboparse.models.file import write_file
from turboparse.models.tagger.jackknife import jackknife
from turboparse.models.tagger.training import TaggerOptions
from turboparse.treebank.sentence import FORM, Sentence

ROWS = {
    "plain": GrammarOptions("pcfg", ancestors=0, siblings=99),
    "pcfg": GrammarOptions("pcfg"),
    "lexical": GrammarOptions("lexical"),
    "latent": GrammarOptions("latent"),
    "product": GrammarOptions("latent", grammars=4),
}


def timed(function, *arguments, **options):
    start = time.process_time()
    return function(*arguments, **options), time.process_time() - start


def measure(grammar, tagger, gold):
    """F1, words a second, and the number of fallback trees."""
    sentences = [Sentence.from_columns({FORM: one.column(FORM)}) for one in sentences_of(gold)]
    sentences, tagging = timed(tagger.worker().tag, sentences, retag=True) if tagger else (sentences, 0)
    # A copy of the lexicon has no words cached.
    (trees, fallbacks), parsing = timed(
        replace(grammar, lexicon=replace(grammar.lexicon)).parser().parse, sentences
    )
    counts = sum(ConstituentScorer().count(gold, trees), Counter())
    f1 = 200 * counts["brackets_correct"] / (counts["brackets_gold"] + counts["brackets_system"])
    return f"{f1:.2f} | {sum(map(len, sentences)) / (tagging + parsing):,.0f} | {len(fallbacks)}"


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("train")
    options.add_argument("test")
    options.add_argument("--rows", nargs="+", choices=ROWS, default=list(ROWS))
    options.add_argument("--no-tagger", action="store_true", help="class rare words by their spelling")
    options.add_argument("--keep", type=Path, metavar="DIR", help="save the tagger and the grammars there")
    arguments = options.parse_args()
    trees, gold = list(read(arguments.train)), list(read(arguments.test))
    tagger = predicted = None
    if not arguments.no_tagger:
        tagged = jackknife(sentences_of(trees), [], TaggerOptions(), Trainer())
        tagger, predicted = tagged.tagger, tagged.sentences
        if arguments.keep:
            write_file(tagger, arguments.keep / "tagger")
    print("| Grammar | F1 | Words/s | Fallbacks | Training, s |\n|---|---|---|---|---|")
    for row in arguments.rows:
        grammar, seconds = timed(train_grammar, trees, options=ROWS[row], predicted=predicted)
        print(f"| {row} | {measure(grammar, tagger, gold)} | {seconds:.0f} |", flush=True)
        if arguments.keep:
            write_file(grammar, arguments.keep / row)


if __name__ == "__main__":
    main()

"""Compare AD3, its relatives and hill climbing on one model, and print the table of docs/ad3.md.

Usage: python scripts/compare_decoders.py MODEL TREEBANK.conllu [SENTENCES]

The integer program takes about a hundredth of a second a word, so by default 200 sentences are used,
spread evenly over the treebank.
"""

import sys
import time

from turboparse.models.parser.tree_search import TreeSearch

from turboparse import formats
from turboparse.ad3.recorder import Recorder
from turboparse.ad3.table import DECODERS
from turboparse.decode.climb import Climb
from turboparse.decode.decoder import Decoder
from turboparse.models import load
from turboparse.treebank.sentence import DEPREL


def without_climbing():
    decoder = DECODERS["ad3-certify"].make()
    decoder.climbs = False
    return decoder


CONTENDERS = {
    "`climb`": Climb,
    "`ad3`": DECODERS["ad3"].make,
    "`ad3-certify`": DECODERS["ad3-certify"].make,
    "`ad3-certify` without climbing": without_climbing,
    **{f"`{name}`": DECODERS[name].make for name in ("subgradient", "bp", "lp", "ilp")},
}


def timed(decoder, problems):
    """The decoder's answers and its CPU time; a quick one gets several tries."""
    times = []
    while sum(times) < 0.5 and len(times) < 10:
        start = time.process_time()
        answers = [decoder.best(parts) for parts, _ in problems]
        times.append(time.process_time() - start)
    return answers, min(times)


def labelled_arcs(sentences):
    """Relations lose their subtypes, as in the CoNLL 2018 LAS."""
    for sentence in sentences:
        yield from zip(
            sentence.heads(), (label.split(":")[0] for label in sentence.column(DEPREL)), strict=True
        )


def measure(parser, sentences, make):
    """The objective of each sentence that has a choice, the number certified, LAS and the decoder's time."""
    worker, recorder = parser.make_worker(), Recorder(make())
    worker.trees = TreeSearch(worker.batch, parser.trees.templates, recorder, max(map(len, sentences)))
    parsed, certified = worker.parse(sentences)
    right = [a == b for a, b in zip(labelled_arcs(sentences), labelled_arcs(parsed), strict=True)]
    answers, seconds = timed(make(), recorder.problems)
    parts_of = Decoder().parts_of
    objectives = [
        sum(scores[part] for part in parts_of(parts, heads))
        for (parts, scores), (_, heads) in zip(recorder.problems, answers, strict=True)
    ]
    return objectives, certified, sum(right) / len(right), seconds


def main(model, treebank, count=200):
    parser, sentences = load(model).parser, list(formats.read(treebank))
    sentences = sentences[:: max(1, len(sentences) // int(count))][: int(count)]
    words = sum(map(len, sentences))
    results = {name: measure(parser, sentences, make) for name, make in CONTENDERS.items()}
    best = list(map(max, *(objectives for objectives, *_ in results.values())))
    print(f"{len(sentences):,} sentences, {words:,} words; the best objectives sum to {sum(best):.1f}\n")
    print("| Decoder | Objective lost a sentence | Best tree | Certified | LAS | Words a CPU second |")
    print("|---|--:|--:|--:|--:|--:|")
    for name, (objectives, certified, las, seconds) in results.items():
        losses = [top - reached for top, reached in zip(best, objectives, strict=True)]
        found = 1 - sum(loss > 1e-4 for loss in losses) / len(sentences)
        print(
            f"| {name} | {sum(losses) / len(sentences):.4f} | {found:.1%} | {certified / len(sentences):.1%} "
            f"| {100 * las:.2f} | {float(f'{words / seconds:.2g}'):,.0f} |"
        )


if __name__ == "__main__":
    if not 3 <= len(sys.argv) <= 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])

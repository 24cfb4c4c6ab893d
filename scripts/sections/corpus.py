"""What the Python API costs beside the command, and what given arcs do for the other words."""

import random
import time
from argparse import Namespace
from itertools import chain
from statistics import fmean

import turboparse as api
from harness import ENGLISH, HUNGARIAN, Lab, Recipe, interleaved, net_cpu, print_table, rate, run, turboparse
from turboparse.treebank.sentence import DEPREL, HEAD, Sentence

COPIES = 8  # of the test split
SHARES = (0.1, 0.5)  # of the words, whose arcs are given


def python(lab: Lab, arguments: Namespace) -> None:
    text, start = lab.scratch / "long.txt", lab.scratch / "short.txt"
    run(turboparse("convert", *[lab.file(ENGLISH, "test")] * COPIES, "--to", "text"), output=text)
    start.write_text("It rained.\n")
    model, words = api.load(), COPIES * lab.words(ENGLISH)

    def by_command() -> float:
        return net_cpu(lambda path: [turboparse("parse", "-m", "en", path)], text, start, lab.scratch / "out")

    def by_call() -> float:
        model.parse_text("It rained.")
        before = time.process_time()
        _held = model.parse_text(text.read_text(encoding="utf-8"))
        return time.process_time() - before

    command, call = interleaved({"command": by_command, "call": by_call}, lab.rounds).values()
    row = [words, rate(words, command), rate(words, call), f"{command / call:.0%}"]
    print_table(["Words", "`parse`, words/s", "`parse_text`, words/s", "Share"], [row])


def with_only(sentence: Sentence, shown: list[bool]) -> Sentence:
    def blanked(column: int) -> list[str]:
        return [value if given else "_" for value, given in zip(sentence.column(column), shown, strict=True)]

    return sentence.replace({column: blanked(column) for column in (HEAD, DEPREL)})


def hidden_arcs_right(gold: Sentence, shown: list[bool], parsed: object) -> list[bool]:
    found = [(word.head.id if word.head else 0, word.deprel) for word in api.words(parsed)]
    words = zip(gold.heads(), gold.column(DEPREL), found, shown, strict=True)
    return [(head, label) == arc for head, label, arc, given in words if not given]


def keep(lab: Lab, arguments: Namespace) -> None:
    def row(treebank: str, share: float) -> list[object]:
        rng, model = random.Random(1), api.load(lab.model(Recipe(treebank)).path)
        gold = list(api.read(lab.file(treebank, "test")).sentences())
        shown = [[rng.random() < share for _ in range(len(sentence))] for sentence in gold]
        scores = []
        for keeps in False, True:
            parses = model.parse_batch(map(with_only, gold, shown), keep=keeps)
            scores.append(100 * fmean(chain(*map(hidden_arcs_right, gold, shown, parses))))
        return [Recipe(treebank).name, f"{share:.0%}", *scores]

    rows = [row(treebank, share) for treebank in filter(lab.has, (ENGLISH, HUNGARIAN)) for share in SHARES]
    print_table(["Treebank", "Arcs given", "Without `--keep`", "With"], rows)

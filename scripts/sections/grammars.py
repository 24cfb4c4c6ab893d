"""Each kind of grammar, from words alone."""

from argparse import Namespace
from functools import partial
from pathlib import Path

from harness import GIVEN, GUM, Lab, Recipe, interleaved, print_table, rate

TREEBANKS = (GUM, "is_greynir.mrg")
ROWS = {
    "Plain PCFG": "--grammar pcfg --ancestors 0 --siblings 99",
    "Markovised PCFG": "--grammar pcfg",
    "Lexicalised": "--grammar lexical",
    "Latent, no tagger": f"--grammar latent {GIVEN}",
    "Latent": "--grammar latent",
    "Product of four": "--grammar latent --grammars 4",
}


def grammars(lab: Lab, arguments: Namespace) -> None:
    treebanks = list(filter(lab.has, TREEBANKS))
    recipes = {(row, name): Recipe(name, ROWS[row]) for row in ROWS for name in treebanks}
    lab.train_all(recipes.values())
    outputs = {key: lab.scratch / f"output{number}" for number, key in enumerate(recipes)}
    jobs = {key: partial(lab.parse_time, recipes[key], outputs[key], tags=False, runs=1) for key in recipes}
    rates = {key: rate(lab.words(key[1]), time) for key, time in interleaved(jobs, lab.rounds).items()}

    def cells(row: str, name: str) -> list[object]:
        return [lab.score(name, outputs[row, name])["F1"], rates[row, name]]

    table = [[row, f"`{ROWS[row]}`", *(c for name in treebanks for c in cells(row, name))] for row in ROWS]
    if arguments.berkeley and GUM in treebanks:
        score = lab.score(GUM, arguments.berkeley)["F1"]
        table.append(["Berkeley parser", None, score, *[None] * (2 * len(treebanks) - 1)])
    columns = [f"{Path(name).stem} {column}" for name in treebanks for column in ("F1", "words/s")]
    print_table(["Parser", "Options of `train`", *columns], table)
    lab.note_rules(treebanks)

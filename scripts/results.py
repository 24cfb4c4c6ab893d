"""Print the tables of docs/results.md, which gives each section's method under its name."""

import argparse
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path

from harness import ALPINO, DM, ENGLISH, GUM, GUM_UD, HUNGARIAN, PCC, ROOT, Lab, note

# Each section's module in sections/, and the treebanks that it cannot do without.
SECTIONS = {
    "treebanks": ("accuracy",),
    "trees": ("accuracy",),
    "networks": ("networks",),
    "kernel": ("costs", ENGLISH),
    "speed": ("speed",),
    "scale": ("speed", ENGLISH),
    "threads": ("speed", ENGLISH),
    "commands": ("commands", ENGLISH),
    "python": ("corpus", ENGLISH),
    "keep": ("corpus",),
    "retyping": ("reliability",),
    "calibration": ("reliability",),
    "decoders": ("accuracy", ENGLISH),
    "crossing": ("accuracy",),
    "encodings": ("accuracy", GUM),
    "ud": ("universal", GUM, GUM_UD),
    "parsers": ("accuracy", PCC),
    "grammars": ("grammars",),
    "graphs": ("graphs", DM),
    "enhanced": ("graphs", ENGLISH),
    "lists": ("combining", HUNGARIAN),
    "blend": ("combining", HUNGARIAN),
    "supertags": ("combining", HUNGARIAN),
    "unlabelled": ("unlabelled", ENGLISH, GUM_UD, DM),
    "transfer": ("unlabelled", "fr_sequoia.conllu", "it_twittiro.conllu"),
    "convert": ("speed", ENGLISH),
    "formats": ("files", ENGLISH, GUM, ALPINO, DM),
    "queries": ("queries", ENGLISH, GUM),
    "stages": ("costs", ENGLISH),
    "lengths": ("costs", ENGLISH),
    "lookups": ("costs", ENGLISH),
    "dense": ("decoding",),
    "sparse": ("decoding", ENGLISH),
    "relaxations": ("relaxations", HUNGARIAN),
}


def parse_arguments(words: list[str] | None) -> argparse.Namespace:
    options = argparse.ArgumentParser(description=__doc__)
    add = options.add_argument
    add("treebanks", type=Path, help="a folder that holds NAME/{train,dev,test}.EXT[.xz]")
    add("sections", nargs="*", metavar="section", help=f"of {', '.join(SECTIONS)}; default: all")
    add("--only", action="append", metavar="NAME", help="leave out other treebanks; repeatable")
    add("--cache", type=Path, default=ROOT / "build" / "models", help="of models; default: build/models")
    add("--networks", type=Path, default=ROOT / "build" / "networks", help="where `make networks` wrote")
    add("--rounds", type=int, default=3, help="of timing; default: 3")
    add("-j", "--jobs", type=int, default=1, help="models to train at a time; default: 1")
    add("--udpipe", type=Path, metavar="MODEL", help="compare with UDPipe 1, given its model of en_ewt")
    add("--spacy", type=Path, metavar="FOLDER", help="speed: a model of en_ewt, as `make spacy` trains it")
    add("--berkeley", type=Path, metavar="FILE", help="grammars: that parser's trees for en_gum's test split")
    add("--treesearch", metavar="PYTHON", help="queries: an interpreter that has treesearch-ud")
    add("--job", action="append", metavar="START", help="commands: only `compared`, `memory` or such jobs")
    add(
        "--plots", type=Path, metavar="FOLDER", help="speed and lengths: draw peers.svg and lengths.svg there"
    )
    point = "NAME", "tags|words", "LAS", "RATIO"
    add("--point", nargs=4, action="append", metavar=point, help="plot a peer measured elsewhere; repeatable")
    arguments = options.parse_intermixed_args(words)
    if unknown := set(arguments.sections).difference(SECTIONS):
        options.error(f"there is no section {min(unknown)}")
    for folder in arguments.treebanks, arguments.plots:
        if folder and not folder.is_dir():
            options.error(f"{folder} is not a folder")
    return arguments


def print_section(name: str, arguments: argparse.Namespace) -> None:
    lab, (module, *needs) = Lab(arguments), SECTIONS[name]
    if missing := [treebank for treebank in needs if not lab.has(treebank)]:
        return note(f"left out {name}, which needs {', '.join(missing)}")
    print(f"## {name}\n", flush=True)
    getattr(import_module(f"sections.{module}"), name)(lab, arguments)


def main(words: list[str] | None = None) -> None:
    arguments = parse_arguments(words)
    for name in SECTIONS:
        if name in (arguments.sections or SECTIONS):
            # In a new process, since a command's peak memory starts from that of its parent.
            with ProcessPoolExecutor(1, get_context("spawn")) as process:
                process.submit(print_section, name, arguments).result()


if __name__ == "__main__":
    main()

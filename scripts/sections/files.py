"""The readers and writers, beside nltk and treetools."""

import os
import sys
from argparse import Namespace
from functools import partial
from pathlib import Path

from nltk import Tree

from harness import ALPINO, DM, ENGLISH, GUM, Command, Lab, best_time, print_table, run, turboparse
from turboparse.formats import Destination, read, stream, write

TREEBANKS = {"conllu": ENGLISH, "brackets": GUM, "export": ALPINO, "sdp": DM}
MADE_FROM = {"tagged": "conllu", "tokens": "conllu", "discbracket": "export", "tiger": "export"}


def best_cpu(command: Command, repeats: int) -> float:
    return min(run(command).cpu for _ in range(repeats))


def copy(path: Path, format: str) -> None:
    stream(read(path, format), list, Destination(os.devnull))


def read_with_nltk(path: Path) -> None:
    with open(path, encoding="utf-8") as file:
        for line in file:
            Tree.fromstring(line)


def rates(format: str, path: Path) -> list[object]:
    items = list(read(path, format))
    words = sum(map(len, items))
    writing = best_time(partial(write, items, os.devnull, format))
    del items
    return [format, 1e6 * best_time(partial(copy, path, format)) / words, 1e6 * writing / words]


def print_peers(brackets: Path, export: Path, folder: Path) -> None:
    treetools = [Path(sys.executable).with_name("treetools-cli"), "transform", export, folder / "out"]
    jobs = {
        "Read and write brackets; nltk only reads": (
            best_time(partial(copy, brackets, "brackets"), 2),
            best_time(partial(read_with_nltk, brackets), 2),
        ),
        "Export to TIGER-XML, whole command; treetools": (
            best_cpu(turboparse("convert", export, "-o", folder / "out.xml"), 2),
            best_cpu([*treetools, "--src-format", "export", "--dest-format", "tigerxml"], 2),
        ),
    }
    rows = ([name, ours, peer, f"{peer / ours:.1f}" if ours else None] for name, (ours, peer) in jobs.items())
    print_table(["Job and peer", "Ours, s", "Peer, s", "Ratio"], rows)


def formats(lab: Lab, arguments: Namespace) -> None:
    paths = {format: lab.file(treebank, "train") for format, treebank in TREEBANKS.items()}
    for format, source in MADE_FROM.items():
        paths[format] = lab.scratch / f"as-{format}"
        write(read(paths[source]), paths[format], format)
    print_table(["Format", "Read and write, µs a word", "Write alone"], map(rates, paths, paths.values()))
    print_peers(paths["brackets"], paths["export"], lab.scratch)
    ours = best_cpu(turboparse("convert", lab.first_sentence(paths["conllu"])), 9)
    floor = best_cpu([sys.executable, "-c", "import click, logging"], 9)
    print(f"One sentence: {1e3 * ours:.0f} ms, of which Python, click and logging: {1e3 * floor:.0f}.\n")

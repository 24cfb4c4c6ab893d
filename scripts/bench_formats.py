"""Time the readers and writers, beside nltk and treetools.

Usage: python scripts/bench_formats.py TREEBANKS

TREEBANKS holds en_ewt, en_gum, nl_alpino and en_wescience_dm, each with train.EXT.xz.
"""

import lzma
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from nltk import Tree

from turboparse import formats

FILES = {
    "conllu": "en_ewt/train.conllu.xz",
    "brackets": "en_gum/train.mrg.xz",
    "export": "nl_alpino/train.export.xz",
    "sdp": "en_wescience_dm/train.sdp.xz",
}
TURBOPARSE = [sys.executable, "-m", "turboparse"]


def cpu_time() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def best_time(job: Callable[[], object], repeats: int = 3) -> float:
    times = []
    for _ in range(repeats):
        start = cpu_time()
        job()
        times.append(cpu_time() - start)
    return min(times)


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def copy(path: Path, format: str) -> None:
    formats.stream(formats.read(path, format), list, formats.Destination(os.devnull))


def read_with_nltk(path: Path) -> None:
    with open(path, encoding="utf-8") as file:
        for line in file:
            Tree.fromstring(line)


def print_rates(paths: dict[str, Path]) -> None:
    print("| Format | Read and write, µs a word | Write alone |\n|---|---|---|")
    for format, path in paths.items():
        items = list(formats.read(path, format))
        words = sum(map(len, items))
        writing = best_time(partial(formats.write, items, os.devnull, format))
        del items
        both = best_time(partial(copy, path, format))
        print(f"| {format} | {1e6 * both / words:.2f} | {1e6 * writing / words:.2f} |")


def print_peers(paths: dict[str, Path], folder: Path) -> None:
    treetools = [
        Path(sys.executable).with_name("treetools-cli"),
        "transform",
        paths["export"],
        folder / "out",
    ]
    jobs = {
        "Read and write brackets; nltk only reads": (
            partial(copy, paths["brackets"], "brackets"),
            partial(read_with_nltk, paths["brackets"]),
        ),
        "Export to TIGER-XML, whole command; treetools": (
            partial(run, *TURBOPARSE, "convert", paths["export"], "-o", folder / "out.xml"),
            partial(run, *treetools, "--src-format", "export", "--dest-format", "tigerxml"),
        ),
    }
    print("\n| Job and peer | Ours, s | Peer, s | Ratio |\n|---|---|---|---|")
    for name, pair in jobs.items():
        ours, peer = (best_time(job, 2) for job in pair)
        print(f"| {name} | {ours:.2f} | {peer:.2f} | {peer / ours:.1f} |")


def main(treebanks: Path, folder: Path) -> None:
    paths = {format: folder / format for format in [*FILES, "tagged", "tokens", "discbracket", "tiger"]}
    for format, name in FILES.items():
        paths[format].write_bytes(lzma.decompress((treebanks / name).read_bytes()))
    for format, source in {
        "tagged": "conllu",
        "tokens": "conllu",
        "discbracket": "export",
        "tiger": "export",
    }.items():
        formats.write(formats.read(paths[source]), paths[format], format)
    print_rates(paths)
    print_peers(paths, folder)
    formats.write(formats.read(paths["conllu"], ranges=[range(1, 2)]), folder / "one")
    ours = best_time(partial(run, *TURBOPARSE, "convert", folder / "one"), 9)
    floor = best_time(partial(run, sys.executable, "-c", "import click, logging"), 9)
    print(f"\nOne sentence: {1e3 * ours:.0f} ms, of which Python, click and logging: {1e3 * floor:.0f}.")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))

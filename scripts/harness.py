"""What the sections of results.py share: timed commands, one cache of trained models, and Markdown.

It imports nothing heavy, since a child's peak memory starts from its parent's.
"""

import argparse
import filecmp
import hashlib
import json
import lzma
import os
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
Command = Sequence[str | Path]


def turboparse(*arguments: str | Path) -> Command:
    return [sys.executable, "-m", "turboparse", *arguments]


def peer(*arguments: str | Path) -> Command:
    return [sys.executable, ROOT / "scripts" / "peers.py", *arguments]


def note(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


class Cost(NamedTuple):
    cpu: float  # seconds, of all the processes
    wall: float
    megabytes: float  # the peak of the largest process


def run(*commands: Command, output: str | Path = os.devnull, statuses: Sequence[int] = (0,)) -> Cost:
    """Run the commands as a pipe. Their stderr is shown only if one fails."""
    environment = {**os.environ, "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    with open(output, "wb") as last, tempfile.TemporaryFile() as errors:
        start, processes, usages = time.perf_counter(), [], []
        for number, command in enumerate(commands, 1):
            source = processes[-1].stdout if processes else subprocess.DEVNULL
            sink = last if number == len(commands) else subprocess.PIPE
            processes.append(
                subprocess.Popen(command, stdin=source, stdout=sink, stderr=errors, env=environment)
            )
            if number > 1:
                source.close()
        for process in processes:
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
            usages.append(usage)
        wall = time.perf_counter() - start
        if any(process.returncode not in statuses for process in processes):
            errors.seek(0)
            pipe = " | ".join(shlex.join(map(str, command)) for command in commands)
            sys.exit(f"{pipe} failed:\n{errors.read().decode(errors='replace')}")
    peak = max(usage.ru_maxrss for usage in usages) * (1 if sys.platform == "darwin" else 1024)
    return Cost(sum(usage.ru_utime + usage.ru_stime for usage in usages), wall, peak / 1e6)


def best_time(job: Callable[[], object], repeats: int = 3) -> float:
    """The least CPU time of several calls in this process."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        job()
        times.append(time.process_time() - start)
    return min(times)


def interleaved(
    jobs: Mapping[object, Callable[[], float]], rounds: int, quiet: bool = False
) -> dict[object, float]:
    """Each job's median result. The jobs take turns, so that a busy moment harms them all alike."""
    results = defaultdict(list)
    for number in range(1, rounds + 1):
        if not quiet:
            note(f"timing, round {number} of {rounds}")
        for name, job in jobs.items():
            results[name].append(job())
    return {name: statistics.median(values) for name, values in results.items()}


def net_cpu(pipe: Callable[[Path], Sequence[Command]], text: Path, start: Path, output: Path) -> float:
    """CPU seconds on `text` less those on `start`, its first sentence."""
    return run(*pipe(text), output=output).cpu - run(*pipe(start)).cpu


def peer_cpu(*arguments: str | Path) -> float:
    """A peer times itself, once its model is loaded."""
    with tempfile.NamedTemporaryFile() as report:
        run(peer(*arguments), output=report.name)
        return float(report.read())


def rate(words: int, seconds: float) -> int | None:
    """Words a second, to three figures; None if start-up has drowned the time."""
    return int(float(f"{words / seconds:.3g}")) if seconds > 0 else None


def cell(value: object) -> str:
    if isinstance(value, int | float):
        return f"{value:,}" if isinstance(value, int) else f"{value:,.2f}"
    return "" if value is None else str(value)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"| {' | '.join(header)} |\n{'|---' * len(header)}|")
    for row in rows:
        print(f"| {' | '.join(map(cell, row))} |", flush=True)
    print()


def see(section: str) -> str:
    """The cell for a figure that belongs to another section."""
    return f"see [{section}](#{section})"


def checksum(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


def digest(*paths: Path) -> str:
    return hashlib.sha256(b"".join(map(checksum, paths))).hexdigest()[:8]


@cache
def source_digest() -> str:
    files = (path for folder in ("turboparse", "csrc") for path in (ROOT / folder).rglob("*"))
    return digest(*sorted(path for path in files if path.suffix in (".py", ".pyx", ".pxd", ".pxi", ".h")))


class Recipe(NamedTuple):
    treebank: str  # NAME.EXT
    train: str = ""  # options of `train`
    encode: str = ""  # options of `encode`, if it is to come first

    @property
    def name(self) -> str:
        return self.treebank.rsplit(".", 1)[0]

    @property
    def has_trees(self) -> bool:
        return not self.treebank.endswith(".conllu")


class Trained(NamedTuple):
    path: Path
    cost: Cost
    alone: bool  # no other training ran beside it

    @property
    def megabytes(self) -> float:
        return self.path.stat().st_size / 1e6


GIVEN = "--tags given"
BASIC = f"{GIVEN} --preset basic"
AD3 = f"{GIVEN} --decoder ad3 --preset full"
ENGLISH, HUNGARIAN, GUM_UD = "en_ewt.conllu", "hu_szeged.conllu", "en_gum.conllu"
GUM, ALPINO, PCC, DM = "en_gum.mrg", "nl_alpino.export", "de_pcc.export", "en_wescience_dm.sdp"


class Lab:
    """Treebanks laid out as NAME/{train,dev,test}.EXT[.xz], and the models trained on them."""

    def __init__(self, arguments: argparse.Namespace) -> None:
        self.treebanks, self.cache, self.jobs = arguments.treebanks, arguments.cache, arguments.jobs
        self.rounds, self.only = arguments.rounds, arguments.only
        self.cache.mkdir(parents=True, exist_ok=True)
        self._scratch = tempfile.TemporaryDirectory()
        self.scratch = Path(self._scratch.name)
        self._stale: set[Path] = set()

    def source(self, treebank: str, split: str) -> Path | None:
        name, extension = treebank.rsplit(".", 1)
        paths = (self.treebanks / name / f"{split}.{extension}{end}" for end in ("", ".xz"))
        return next(filter(Path.exists, paths), None)

    def has(self, treebank: str) -> bool:
        wanted = not self.only or treebank.rsplit(".", 1)[0] in self.only
        return wanted and all(self.source(treebank, split) for split in ("train", "dev", "test"))

    def all_of(self, *extensions: str) -> list[str]:
        folders = sorted(self.treebanks.iterdir())
        return list(filter(self.has, (f"{folder.name}.{end}" for folder in folders for end in extensions)))

    def file(self, treebank: str, split: str) -> Path:
        """Never compressed, so that no timing includes xz."""
        source = self.source(treebank, split) or sys.exit(
            f"{self.treebanks} has no {split} file of {treebank}"
        )
        if source.suffix != ".xz":
            return source
        if not (path := self.scratch / f"{split}.{treebank}").exists():
            with lzma.open(source) as packed, path.open("wb") as plain:
                shutil.copyfileobj(packed, plain)
        return path

    def converted(self, source: Path, *options: str) -> Path:
        """A copy of the file in CoNLL-U, for a parser to read."""
        if not (path := self.scratch / f"{digest(source)}{''.join(options)}.conllu").exists():
            run(turboparse("convert", source, *options, "-o", path))
        return path

    def test_input(self, treebank: str, tags: bool = True) -> Path:
        """The test split in CoNLL-U, without its analysis and, unless `tags`, without tags or lemmas."""
        if not (path := self.scratch / f"{'tags' if tags else 'words'}.{treebank}.conllu").exists():
            kept, test = 6 if tags else 2, self.file(treebank, "test")
            options = [] if treebank.endswith(".sdp") else ["--strip-traces"]
            source = test if treebank.endswith(".conllu") else self.converted(test, *options)
            with source.open(encoding="utf-8") as lines, path.open("w", encoding="utf-8") as file:
                for line in lines:
                    fields = line.split("\t")
                    if not line[0].isdigit():
                        file.write(line)
                    elif "." not in fields[0]:
                        misc = fields[9] if source == test else "_\n"  # there, a graph's frames
                        file.write("\t".join([*fields[:kept], *"_" * (9 - kept), misc]))
        return path

    def first_sentence(self, path: Path) -> Path:
        return self.converted(path, "--range", "1")

    def cached(
        self, treebank: str, options: str, commands: Callable[[Path], Sequence[Command]], alone: bool
    ) -> Trained:
        """The model that the commands write to the path that they are given, keyed by data and options."""
        data = digest(self.file(treebank, "train"), self.file(treebank, "dev"))
        name = "_".join([treebank, data, *(word.lstrip("-") for word in options.split())])
        path, record = self.cache / f"{name}.model", self.cache / f"{name}.json"
        if not (record.exists() and path.exists()):
            note(f"training {treebank} {options}")
            # Going on from an interrupted run would understate the cost.
            shutil.rmtree(f"{path}.checkpoints", ignore_errors=True)
            facts = {"source": source_digest(), "alone": alone, "cost": run(*commands(path))}
            record.write_text(json.dumps(facts))
        facts = json.loads(record.read_text())
        if facts["source"] != source_digest() and path not in self._stale:
            self._stale.add(path)
            note(f"warning: the source has changed since {path} was trained; delete it to train it again")
        return Trained(path, Cost(*facts["cost"]), facts["alone"])

    def model(self, recipe: Recipe, alone: bool = True) -> Trained:
        def commands(path: Path) -> Sequence[Command]:
            train, dev = (self.file(recipe.treebank, split) for split in ("train", "dev"))
            learn = turboparse("train", *recipe.train.split(), "--dev", dev, "-o", path)
            return (
                [turboparse("encode", *recipe.encode.split(), train), learn]
                if recipe.encode
                else [[*learn, train]]
            )

        return self.cached(recipe.treebank, f"{recipe.train} {recipe.encode}", commands, alone)

    def train_all(self, recipes: Iterable[Recipe]) -> None:
        recipes = list(dict.fromkeys(recipes))
        for recipe in recipes:  # Threads must not race to decompress.
            self.file(recipe.treebank, "train"), self.file(recipe.treebank, "dev")
        with ThreadPoolExecutor(self.jobs) as pool:
            list(pool.map(lambda recipe: self.model(recipe, self.jobs == 1), recipes))

    def pipe(self, recipe: Recipe, text: Path, *options: str) -> list[Command]:
        parse = turboparse("parse", "-m", self.model(recipe).path, *options, text)
        return [parse, turboparse("decode-ctree")] if recipe.has_trees else [parse]

    def parse_time(self, recipe: Recipe, output: Path, tags: bool = True, runs: int = 3) -> float:
        """Net CPU seconds on the test split: a median, since it is a difference of short times."""
        text = self.test_input(recipe.treebank, tags)
        start = self.first_sentence(text)
        return statistics.median(
            net_cpu(lambda path: self.pipe(recipe, path), text, start, output) for _ in range(runs)
        )

    def rules(self, treebank: str) -> list[str | Path]:
        """Options of `eval`, after each treebank's custom."""
        if treebank.endswith(".export"):
            proper = next(self.treebanks.rglob("proper.prm"), None)
            return ["--prm", proper] if proper else []
        return ["--punct", "none"] if treebank.startswith("is_greynir") else []

    def note_rules(self, treebanks: Iterable[str]) -> None:
        for name in filter(self.rules, treebanks):
            note(f"{name} is scored with `{' '.join(Path(word).name for word in self.rules(name))}`")

    def json(self, *commands: Command) -> dict:
        run(*commands, output=(path := self.scratch / "report.json"))
        return json.loads(path.read_text(encoding="utf-8"))

    def score(self, treebank: str, system: Path) -> dict:
        return self.json(
            turboparse("eval", self.file(treebank, "test"), system, *self.rules(treebank), "--json")
        )

    def accuracy(self, recipe: Recipe, text: Path | None = None, *options: str) -> dict:
        """The scores on `text`, by default the test split with its tags."""
        output = self.scratch / "system"
        run(*self.pipe(recipe, text or self.test_input(recipe.treebank), *options), output=output)
        return self.score(recipe.treebank, output)

    def words(self, treebank: str) -> int:
        with self.test_input(treebank).open(encoding="utf-8") as lines:
            return sum(line.split("\t", 1)[0].isdigit() for line in lines)


def repeat(source: Path, times: int, target: Path) -> Path:
    run(["cat", *[source] * times], output=target)
    return target


def same_bytes(first: Path, second: Path) -> str:
    return "yes" if filecmp.cmp(first, second, shallow=False) else "NO"

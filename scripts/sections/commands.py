"""Every command and top-level function. It must import nothing heavy: see harness.py."""

import re
import shlex
import shutil
import sys
from argparse import Namespace
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from harness import (
    ALPINO,
    DM,
    ENGLISH,
    GUM,
    PCC,
    ROOT,
    Cost,
    Lab,
    interleaved,
    note,
    peer_cpu,
    print_table,
    rate,
    run,
    turboparse,
)

KINDS = {"conllu": "CoNLL-U", "mrg": "brackets", "export": "export", "sdp": "SDP"}
# The code was profiled on the first, so the table of all jobs takes the second where it can.
PROFILED = {"conllu": ENGLISH, "mrg": GUM, "export": ALPINO, "sdp": DM}
OTHERS = {"conllu": "pt_bosque.conllu", "mrg": "en_craft.mrg", "export": PCC}
SMALL, FEW, SOME, PEERS = 10, 200, 2000, 500  # sentences
ALL, TREES = "conllu mrg export sdp", "mrg export"
PATTERNS = {"conllu": "pattern { V -[obj]-> O }", "sdp": "pattern { V -[ARG2]-> O }"}
RULES = {
    kind: f"pattern {{ e: V -[{label}]-> O }} commands {{ e.label = object }}"
    for kind, label in (("conllu", "obj"), ("sdp", "ARG2"))
}


class Job(NamedTuple):
    """A command, or with brackets a call. A word in capitals stands for the method of Inputs of that name."""

    text: str
    kinds: str = ALL
    sentences: int | None = None  # of the large input, for a slow job


COMPARED = {
    "`eval`": [Job("eval GOLD SYSTEM")],
    "`encode`": [Job("encode GOLD", "mrg export sdp")],
    "`convert`; CoNLL-U to text": [
        Job("convert GOLD --to text", "conllu"),
        Job("convert GOLD", "mrg export sdp"),
    ],
    "`stats`": [Job("stats GOLD")],
    "`validate`": [Job("validate GOLD")],
}
MEMORY = [Job("eval GOLD SYSTEM --against OTHER"), Job("draw GOLD --to svg")]
JOBS = [
    Job("convert GOLD"),
    Job("convert GOLD --to text"),
    Job("convert GOLD --to jsonl", sentences=SOME),
    Job("convert GOLD --to conll09", "conllu sdp"),
    Job("convert GOLD --to tiger", TREES),
    Job("convert GOLD --heads auto", TREES),
    Job("convert GOLD --heads ud", "mrg", SOME),
    Job("convert GOLD --collapse", "conllu", SOME),
    Job("stats GOLD"),
    Job("validate GOLD"),
    Job("validate GOLD --ud", "conllu"),
    Job("grep --count PATTERN GOLD"),
    Job("edit -e RULES GOLD"),
    Job("draw GOLD", sentences=FEW),
    Job("draw GOLD --to html", sentences=FEW),
    Job("split GOLD --by sentence --out-dir FOLDER"),
    Job("diff GOLD SYSTEM", sentences=SOME),
    Job("eval GOLD SYSTEM"),
    Job("eval GOLD SYSTEM --breakdown", sentences=SOME),
    Job("eval GOLD SYSTEM --against OTHER", sentences=SOME),
    Job("get --list", "conllu", SMALL),
    Job("train GOLD -o NEW", sentences=FEW),
    Job("distil GOLD --size small --epochs 1 -o NEW", "conllu" if find_spec("torch") else "", FEW),
    Job("parse -m MODEL GOLD", sentences=SOME),
    Job("parse -m MODEL --from text TEXT", "conllu", SOME),
    Job("info MODEL", sentences=SMALL),
    Job("encode GOLD"),
    Job("decode-ctree ENCODED", TREES),
    Job("decode-graph ENCODED", "sdp"),
    Job("blend GOLD SYSTEM OTHER", "conllu"),
    Job("rerank --train GOLD SYSTEM OTHER -o NEW", "conllu mrg", FEW),
    Job("rerank -m RANKER SYSTEM OTHER", "conllu mrg", SOME),
    Job("select SYSTEM OTHER --treebank GOLD", "conllu"),
    Job("cluster GOLD --classes 100", "conllu"),
    Job("load(MODEL)", sentences=SMALL),
    Job("load(MODEL).parse_batch(read(GOLD))", sentences=SOME),
    Job("list(read(GOLD))"),
    Job("write(read(GOLD), NEW)"),
    Job("train(GOLD)", "conllu", FEW),
    Job("distil(GOLD, size='small', epochs=1)", "conllu" if find_spec("torch") else "", FEW),
    Job("evaluate(GOLD, SYSTEM)"),
    Job("split(GOLD, FOLDER, by='sentence')"),
    Job("diff(GOLD, SYSTEM)", sentences=SOME),
    Job("grep(PATTERN, GOLD, count=True)"),
    Job("list(edit(GOLD, RULES))"),
    Job("list(map(words, read(GOLD)))", "conllu"),
    Job("draw(GOLD).svg()", sentences=FEW),
]
NAME = re.compile(r"\b[A-Z]{3,}\b")
FUNCTIONS = "diff, distil, draw, edit, evaluate, grep, load, read, split, train, words, write"


class Inputs(NamedTuple):
    """The first sentences of a training split, or all, and what is made from them."""

    lab: Lab
    treebank: str
    sentences: int | None

    @property
    def kind(self) -> str:
        return self.treebank.rsplit(".", 1)[1]

    def made(self, name: str, *command: str | Path) -> Path:
        """The path to write is the command's last word."""
        if not (path := self.lab.scratch / f"{self.treebank}.{self.sentences}.{name}").exists():
            run([*command, path])
        return path

    def written(self, name: str, *arguments: str | Path) -> Path:
        return self.made(name, *turboparse(*arguments, "-o"))

    def gold(self) -> Path:
        whole = self.lab.file(self.treebank, "train")
        return (
            self.written(self.kind, "convert", whole, "--range", f"1-{self.sentences}")
            if self.sentences
            else whole
        )

    def system(self, seed: int = 1) -> Path:
        script = ROOT / "scripts" / "mistakes.py"
        return self.made(f"{seed}.{self.kind}", sys.executable, script, str(seed), self.gold())

    def other(self) -> Path:
        return self.system(2)

    def encoded(self) -> Path:
        return self.written("encoded.conllu", "encode", self.gold())

    def text(self) -> Path:
        return self.written("txt", "convert", self.gold(), "--to", "text")

    def model(self) -> Path:
        few = self._replace(sentences=FEW)
        return few.written("model", "train", few.gold())

    def ranker(self) -> Path:
        few = self._replace(sentences=FEW)
        return few.written("ranker", "rerank", "--train", few.gold(), few.system(), few.other())

    def new(self) -> Path:
        (path := self.lab.scratch / "new").unlink(missing_ok=True)
        return path

    def folder(self) -> Path:
        shutil.rmtree(path := self.lab.scratch / "parts", ignore_errors=True)
        return path

    def pattern(self) -> str:
        return PATTERNS.get(self.kind, "S < (NP < PP)")

    def rules(self) -> str:
        return RULES.get(self.kind, "PP=p > NP\n\nrelabel p MOD")

    def cost(self, job: Job) -> Cost:
        quote = repr if "(" in job.text else shlex.quote
        text = NAME.sub(lambda name: quote(str(getattr(self, name[0].lower())())), job.text)
        if "(" in job.text:
            return run([sys.executable, "-c", f"from turboparse import {FUNCTIONS}; {text}"])
        return run(
            turboparse(*shlex.split(text)), statuses=(0, 1) if text.startswith(("diff", "validate")) else (0,)
        )


@cache
def words_in(inputs: Inputs) -> int:
    return inputs.lab.json(turboparse("stats", "--json", inputs.gold()))["words"]


class Timing(NamedTuple):
    start: float  # CPU seconds on the small input
    rate: int | None  # words a second on the large one, less the small
    megabytes: float


def timing(lab: Lab, job: Job, treebank: str, rounds: int) -> Timing:
    small, large, peaks = Inputs(lab, treebank, SMALL), Inputs(lab, treebank, job.sentences), []

    def cpu(inputs: Inputs) -> float:
        cost = inputs.cost(job)
        peaks.append(cost.megabytes)
        return cost.cpu

    note(f"{job.text}, on {treebank}")
    times = interleaved({inputs: partial(cpu, inputs) for inputs in (small, large)}, rounds, quiet=True)
    return Timing(
        times[small], rate(words_in(large) - words_in(small), times[large] - times[small]), max(peaks)
    )


def print_compared(lab: Lab, udpipe: Path | None) -> None:
    peer = None
    if udpipe:
        sample = lab.converted(lab.test_input(ENGLISH), "--range", f"1-{PEERS}")
        words = lab.json(turboparse("stats", "--json", sample))["words"]
        peer = rate(words, peer_cpu("udpipe-parse", udpipe, sample, lab.scratch / "parsed"))
    rows = []
    for name, jobs in COMPARED.items():
        rates = {
            kind: timing(lab, job, PROFILED[kind], lab.rounds).rate
            for job in jobs
            for kind in job.kinds.split()
            if lab.has(PROFILED[kind])
        }
        rows.append([name, *((speed := rates.get(kind)) and round(speed / (peer or 1)) for kind in KINDS)])
    print_table([f"× UDPipe's parser, at {peer:,} words/s" if peer else "Words/s", *KINDS.values()], rows)


def print_memory(lab: Lab) -> None:
    inputs = Inputs(lab, ENGLISH, None)
    rows = [[f"`{job.text}`", words_in(inputs), round(inputs.cost(job).megabytes)] for job in MEMORY]
    print_table(["Command, on en_ewt", "Words", "Peak MB"], rows)


def print_jobs(lab: Lab, jobs: list[Job]) -> None:
    def cell(job: Job, kind: str) -> str | None:
        treebank = next(filter(lab.has, [OTHERS.get(kind, DM), PROFILED[kind]]), "")
        if kind not in job.kinds.split() or not treebank.endswith(kind):
            return None
        start, speed, megabytes = timing(lab, job, treebank, 1)
        return f"{1e3 * start:,.0f}; {f'{speed / 1e3:,.{speed < 1e4:d}f}' if speed else '–'}; {megabytes:.0f}"

    rows = ([f"`{job.text}`", *(cell(job, kind) for kind in KINDS)] for job in jobs if job.kinds)
    print_table(["Small input, ms; large, thousand words/s; peak MB", *KINDS.values()], rows)


def commands(lab: Lab, arguments: Namespace) -> None:
    def wanted(name: str) -> bool:
        return not arguments.job or any(name.startswith(start) for start in arguments.job)

    if wanted("compared"):
        print_compared(lab, arguments.udpipe)
    if wanted("memory"):
        print_memory(lab)
    if jobs := [job for job in JOBS if wanted(job.text)]:
        print_jobs(lab, jobs)

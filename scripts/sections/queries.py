"""`grep` and `edit`, beside treesearch-ud, udapi and pytregex."""

import os
import re
import sys
from argparse import Namespace
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from statistics import median

from harness import ENGLISH, GUM, Command, Lab, interleaved, print_table, repeat, run, same_bytes, turboparse

COPIES = 10
REQUEST = "pattern { V [upos=VERB]; V -[iobj]-> I; V -[obj]-> O }"
RULE = "pattern { e: V -[obj]-> O } commands { e.label = dobj }"
PATTERN = "VP < (VBN . (PP < (IN < by)))"
TREESEARCH = """
import sys, treesearch
query = 'MATCH { V [upos="VERB"]; I []; O []; V -[iobj]-> I; V -[obj]-> O; }'
print(sum(1 for _ in treesearch.search(sys.argv[1], query)))
"""
# A plain loop over small documents, which spares udapi its util.Eval and a whole file in memory.
UDAPI = """
import sys
from udapi import Document
from udapi.block.read.conllu import Conllu
from udapi.block.write.conllu import Conllu as Writer
reader, writer, total = Conllu(files=sys.argv[1], bundles_per_doc=500), Writer(), 0
while not reader.finished:
    reader.apply_on_document(document := Document())
    for node in document.nodes:
        if sys.argv[2] == "edit":
            if node.deprel == "obj":
                node.deprel = "dobj"
        elif node.deprel == "iobj" and node.parent.upos == "VERB":
            total += sum(child.deprel == "obj" for child in node.parent.children)
    if sys.argv[2] == "edit":
        writer.apply_on_document(document)
if sys.argv[2] != "edit":
    print(total)
"""
EVALUATED = (
    "start=self.total = 0",
    "node=if node.deprel == 'iobj' and node.parent.upos == 'VERB': "
    "self.total += [child.deprel for child in node.parent.children].count('obj')",
    "end=print(self.total)",
)


def copies(lab: Lab, treebank: str) -> tuple[Path, Path]:
    """One copy and many, without DEPS and empty nodes, which treesearch-ud cannot read.

    Line by line, since a child's peak memory starts from this process's.
    """
    one, many = (lab.scratch / f"{count}.{treebank}" for count in (1, COPIES))
    with lab.file(treebank, "train").open("rb") as lines, one.open("wb") as file:
        kept = (line for line in lines if not re.match(rb"\d+\.\d+\t", line))
        file.writelines(re.sub(rb"^(\d(?:[^\t]*\t){8})[^\t]*", rb"\1_", line) for line in kept)
    return one, repeat(one, COPIES, many)


def queries(lab: Lab, arguments: Namespace) -> None:
    conllu, trees = copies(lab, ENGLISH), copies(lab, GUM)
    jobs = {
        "Count a Grew request": (["grep", "--count", REQUEST], *conllu),
        "Count a Tregex pattern": (["grep", "--count", PATTERN], *trees),
        "Relabel every object": (["edit", "-e", RULE], *conllu),
    }
    header = ["Job", "-j 1, s", "-j 2, s", "Ratio", "Ratio after start-up", "Same bytes"]
    header += [f"-j {threads}, MB on 1 and {COPIES} copies" for threads in (1, 2)]
    print_table(header, [[name, *scaling(lab, *job)] for name, job in jobs.items()])
    beside_peers(lab, arguments, conllu[1], trees[1])


def scaling(lab: Lab, words: Sequence[str], one: Path, many: Path) -> list[object]:
    """Wall time, which needs two idle cores, and the peak memory of the largest process."""
    commands = {threads: turboparse(*words, "-j", str(threads), many) for threads in (1, 2)}
    commands[0] = turboparse(*words, os.devnull)  # for the start-up
    jobs = {key: lambda command=command: run(command).wall for key, command in commands.items()}
    alone, shared, start = interleaved(jobs, 3 * lab.rounds).values()
    outputs, peaks = [lab.scratch / f"answer-{threads}" for threads in (1, 2)], []
    for threads, output in enumerate(outputs, 1):
        costs = (run(turboparse(*words, "-j", str(threads), path), output=output) for path in (one, many))
        peaks.append(", ".join(f"{cost.megabytes:.0f}" for cost in costs))
    net = (alone - start) / (shared - start) if shared > start else None
    return [alone, shared, alone / shared, net, same_bytes(*outputs), *peaks]


def beside_peers(lab: Lab, arguments: Namespace, conllu: Path, trees: Path) -> None:
    python, count = sys.executable, turboparse("grep", "--count", REQUEST, conllu)
    udapy = [Path(python).with_name("udapy"), "-q", "read.Conllu"]
    pairs: dict[str, tuple[Command, Command]] = {
        "Count a Grew request; udapi, in a loop": (count, [python, "-c", UDAPI, conllu, "count"]),
        "Count a Grew request; udapi's command": (
            count,
            [*udapy, f"files={conllu}", "util.Eval", *EVALUATED],
        ),
        "Count a Tregex pattern; pytregex": (
            turboparse("grep", "--count", PATTERN, trees),
            [python, "-m", "pytregex", "pattern", PATTERN, "-C", trees],
        ),
        "Relabel every object; udapi, in a loop": (
            turboparse("edit", "-e", RULE, conllu),
            [python, "-c", UDAPI, conllu, "edit"],
        ),
    }
    if arguments.treesearch:
        pairs = {
            "Count a Grew request; treesearch-ud": (count, [arguments.treesearch, "-c", TREESEARCH, conllu])
        } | pairs

    def cpu(command: Command, side: int) -> float:
        """A short run is the median of five."""
        once = partial(run, command, output=lab.scratch / f"answer-{side}")
        first = once().cpu
        return first if first > 5 else median([first, *(once().cpu for _ in range(4))])

    rows = []
    for name, commands in pairs.items():
        jobs = {side: partial(cpu, command, side) for side, command in enumerate(commands)}
        ours, peer = interleaved(jobs, lab.rounds).values()
        outputs = ((lab.scratch / f"answer-{side}").read_bytes() for side in jobs)
        answers = {output.count(b"\tdobj\t") or int(output) for output in outputs}
        rows.append([name, ours, peer, f"{peer / ours:.1f}", "yes" if len(answers) == 1 else "NO"])
    print_table(["Job and peer", "Ours, s", "Peer, s", "Ratio", "Same count"], rows)

"""The models that networks.mk has trained. It must import nothing heavy: see harness.py."""

import re
from argparse import Namespace
from functools import partial
from pathlib import Path

from harness import ENGLISH, Lab, interleaved, note, peer_cpu, print_table, rate, run, turboparse
from sections.accuracy import raw_text

SCORES = {"conllu": "LAS", "mrg": "F1", "export": "F1", "sdp": "LF"}
UNSEEN = "en_gum.conllu"


def training_minutes(model: Path) -> int | None:
    """All that `time` has written to its log."""
    log = model.with_suffix(".log")
    times = re.findall(r"^(?:user|sys)\s+(\d+)m([\d.]+)s", log.read_text() if log.exists() else "", re.M)
    return round(sum(int(minutes) + float(seconds) / 60 for minutes, seconds in times)) or None


def networks(lab: Lab, arguments: Namespace) -> None:
    treebanks = {name.rsplit(".", 1)[0]: name for name in lab.all_of(*reversed(SCORES))}
    models = {
        path: treebanks[name]
        for path in sorted(arguments.networks.glob("*.*.model"))
        if (name := path.name.partition(".")[0]) in treebanks
    }
    if not models:
        return note(f"{arguments.networks} has no models; `make networks` trains them")

    def output(model: Path, treebank: str) -> Path:
        return lab.scratch / f"{model.stem}.{treebank}"

    def cpu(model: Path, treebank: str, text: Path, *options: str) -> float:
        return run(turboparse("parse", "-m", model, text, *options, "-o", output(model, treebank))).cpu

    def score(model: Path, treebank: str, text: Path | None = None, *options: str) -> float:
        if text:
            cpu(model, treebank, text, *options)
        return lab.score(treebank, output(model, treebank))[SCORES[treebank.rsplit(".", 1)[1]]]

    jobs = {}
    for model, treebank in models.items():
        words = lab.test_input(treebank, tags=False)
        jobs[model, "start"] = partial(cpu, model, treebank, lab.first_sentence(words))
        jobs[model] = partial(cpu, model, treebank, words)
    if arguments.udpipe and lab.has(ENGLISH):
        given = lab.test_input(ENGLISH, tags=False), lab.scratch / "udpipe"
        jobs["peer"] = partial(peer_cpu, "udpipe-tag-parse", arguments.udpipe, *given)
    times, rows = interleaved(jobs, lab.rounds), []
    for model, treebank in models.items():
        from_words, speed = (
            score(model, treebank),
            rate(lab.words(treebank), times[model] - times[model, "start"]),
        )
        text = treebank.endswith(".conllu") and raw_text(lab, treebank)
        is_english = treebank == ENGLISH and lab.has(UNSEEN)
        rows.append(
            [
                *model.stem.split("."),
                from_words,
                score(model, treebank, text, "--from", "text") if text else None,
                score(model, UNSEEN, lab.test_input(UNSEEN, tags=False)) if is_english else None,
                speed,
                speed * times["peer"] / lab.words(ENGLISH) if speed and "peer" in times else None,
                times[model, "start"],
                training_minutes(model),
                model.stat().st_size / 1e6,
            ]
        )
    header = ["Treebank", "Network", "From words", "From text", "On en_gum", "Words/s", "× UDPipe"]
    print_table([*header, "One sentence, s", "Training, CPU min", "MB"], rows)

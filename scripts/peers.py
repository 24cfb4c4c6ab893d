"""Other programs, from a CoNLL-U file to a CoNLL-U file. Each job prints its CPU seconds, net of start-up.

Usage: python scripts/peers.py udpipe-parse|udpipe-tag-parse|spacy MODEL INPUT OUTPUT
       python scripts/peers.py conllu INPUT OUTPUT
       python scripts/peers.py udpipe-train TRAIN DEV MODEL
"""

import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

Job = Callable[[str], str]


def udpipe(path: str, tag: bool) -> Job:
    from ufal.udpipe import Model, Pipeline, ProcessingError

    model = Model.load(path) or sys.exit(f"{path}: UDPipe cannot load this model")

    def process(text: str) -> str:
        error, tagger = ProcessingError(), Pipeline.DEFAULT if tag else Pipeline.NONE
        parsed = Pipeline(model, "conllu", tagger, Pipeline.DEFAULT, "conllu").process(text, error)
        return sys.exit(error.message) if error.occurred() else parsed

    return process


def train_udpipe(train: str, dev: str, path: str) -> None:
    """A parser alone. By default it would neither cross arcs nor read XPOS, which has the tags."""
    from ufal.udpipe import InputFormat, ProcessingError, Sentence, Trainer

    def sentences(name: str) -> list[Sentence]:
        reader, found = InputFormat.newConlluInputFormat(), []
        reader.setText(Path(name).read_text(encoding="utf-8"))
        while reader.nextSentence(sentence := Sentence(), error):
            found.append(sentence)
        return sys.exit(error.message) if error.occurred() else found

    error = ProcessingError()
    options = "embedding_xpostag=20;transition_system=swap;transition_oracle=static_lazy"
    model = Trainer.train(
        "morphodita_parsito", sentences(train), sentences(dev), "none", "none", options, error
    )
    if error.occurred():
        sys.exit(error.message)
    Path(path).write_bytes(model)


def spacy(path: str) -> Job:
    """From gold words and sentences, as the others. It predicts no lemmas or features."""
    from spacy import load
    from spacy.tokens import Doc

    nlp = load(path)

    def process(text: str) -> str:
        blocks = [[line.split("\t") for line in block.split("\n")] for block in text.strip().split("\n\n")]
        sentences = [[row for row in block if row[0].isdigit()] for block in blocks]
        docs = (
            Doc(nlp.vocab, [row[1] for row in rows], sent_starts=[row is rows[0] for row in rows])
            for rows in sentences
        )
        for rows, doc in zip(sentences, nlp.pipe(docs), strict=True):
            for row, token in zip(rows, doc, strict=True):
                is_root = token.head.i == token.i
                row[4] = token.tag_
                row[6:8] = ("0", "root") if is_root else (str(token.head.i + 1), token.dep_)
        return "".join("\n".join(map("\t".join, block)) + "\n\n" for block in blocks)

    return process


def conllu() -> Job:
    from conllu import parse

    return lambda text: "".join(sentence.serialize() for sentence in parse(text))


JOBS = {
    "udpipe-parse": partial(udpipe, tag=False),
    "udpipe-tag-parse": partial(udpipe, tag=True),
    "spacy": spacy,
    "conllu": conllu,
}


def main(name: str, *paths: str) -> None:
    if name == "udpipe-train":
        return train_udpipe(*paths)
    *model, source, target = paths
    job, text = JOBS[name](*model), Path(source).read_text(encoding="utf-8")
    job(text.split("\n\n", 1)[0] + "\n\n")  # Whatever the first sentence sets up counts as start-up.
    start = time.process_time()
    Path(target).write_text(job(Path(source).read_text(encoding="utf-8")), encoding="utf-8")
    print(time.process_time() - start)


if __name__ == "__main__":
    if len(sys.argv) < 4 or sys.argv[1] not in (*JOBS, "udpipe-train"):
        sys.exit(__doc__)
    main(*sys.argv[1:])

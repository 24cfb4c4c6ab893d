"""Store what a release writes, for tests/released: python scripts/store_release.py tests/data/released/NAME

Run it once, with the release itself and its extra `neural` installed. The folder gets a tiny model of every
kind but the encoder, rankers, encoded treebanks, and what each command of `runs.txt` made of them. The
treebank is random and model-labelled: with nothing to generalise, every template gets weights and every
decision is close, so a changed atom shows.
"""

import lzma
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

WORDS = {
    "NOUN": "gate Mühle blé λόγος дом 風車 co-op 3,5 McCoy NATO millkeeper gatekeeper waterwheelwright ש",
    "VERB": "creak öffn rêv wander Ask keep пиш 見",
    "ADJ": "old très X2 1st millish",
    "DET": "the a Le",
    "ADP": "in of à de",
    "PUNCT": '. , ! ( ) " “ ” - … [ ] 。 «',
}
FEATURES = {"s": "Case=Nom|Number=Plur", "en": "Case=Acc|Number=Sing", "ed": "Case=Nom|VerbForm=Fin", "": "_"}
LABELS = {
    "NOUN": "nsubj obj obl nmod nmod:poss",
    "VERB": "ccomp advcl conj",
    "ADJ": "amod xcomp",
    "DET": "det",
    "ADP": "case mark",
    "PUNCT": "punct",
}
GIVEN = "--tags given"
EVIDENCE = "--analyser analyses.tsv --tagged-text test.conllu --clusters paths --stack Other"
MODELS = {
    "pipeline": f"train.conllu {EVIDENCE}",
    "basic": f"train.conllu {GIVEN} --preset basic",
    "model2": f"train.conllu {GIVEN} --decoder model2 --supertags M2",
    "ad3": f"train.conllu {GIVEN} --decoder ad3 --preset full",
    "easy-first": f"train.conllu {GIVEN} --decoder easy-first",
    "delexicalised": "train.conllu --delexicalised",
    "trees": "train.mrg",
    "gaps": f"strict.conllu {GIVEN}",
    "pcfg": f"train.mrg --grammar pcfg {GIVEN}",
    "lexical": f"train.mrg --grammar lexical {GIVEN} --rare 3",
    "latent": "train.mrg --grammar latent --cycles 1 --grammars 2 --rare 3",
    "approximation": f"train.sdp --route tree {GIVEN}",
    "direct": f"train.sdp --route direct {GIVEN} --syntax basic.model.xz",
}
ENCODED = {
    "delta": "test.mrg",
    "strict": "train.export --scheme direct --strict --keep-functions --heads learn",
    "hall-nivre": "test.mrg --scheme hall-nivre",
    "official": "test.sdp --scheme official",
    "local": "test.sdp --scheme local",
    "dfs": "test.sdp --trim conservative",
    "radical": "test.sdp --trim radical",
}
RUNS = """
pipeline-text: parse -m pipeline.model.xz --from text --until tokenise < test.txt
pipeline: parse -m pipeline.model.xz --retag --nbest 2 test.conllu
basic: parse -m basic.model.xz --probabilities test.conllu
model2: parse -m model2.model.xz --nbest 2 test.conllu
ad3: parse -m ad3.model.xz --nbest 2 test.conllu
easy-first: parse -m easy-first.model.xz --nbest 2 test.conllu
delexicalised: parse -m delexicalised.model.xz --nbest 2 test.conllu
small: parse -m small.model.xz --retag --nbest 2 test.conllu
trees: parse -m trees.model.xz --retag --nbest 2 test.mrg
gaps: parse -m gaps.model.xz test.export --to export
pcfg: parse -m pcfg.model.xz --probabilities test.mrg
lexical: parse -m lexical.model.xz --nbest 2 test.mrg
latent: parse -m latent.model.xz --retag --nbest 2 test.mrg
approximation: parse -m approximation.model.xz test.sdp --to sdp
direct: parse -m direct.model.xz test.sdp --to sdp
arcs-ranker: rerank -m arcs.ranker.xz --guide test.mrg --nbest 2 ad3.out.xz
phrases-ranker: rerank -m phrases.ranker.xz --guide test.conllu --nbest 2 trees.out.xz
delta: decode-ctree delta.conllu.xz
strict: decode-ctree strict.conllu.xz
hall-nivre: decode-ctree hall-nivre.conllu.xz
official: decode-graph official.conllu.xz
local: decode-graph local.conllu.xz
dfs: decode-graph dfs.conllu.xz
radical: decode-graph radical.conllu.xz
""".lstrip()


def word(rng: random.Random) -> list[str]:
    """FORM to FEATS."""
    tag = rng.choices(list(WORDS), [5, 3, 2, 2, 2, 3])[0]
    stem = rng.choice(WORDS[tag].split())
    ending = rng.choice(list(FEATURES)) if tag in ("NOUN", "VERB", "ADJ") else ""
    if ending and rng.random() < 0.4:
        stem = rng.choice(["un", "ge", "Re", "über-"]) + "".join(rng.choices("bdkoué", k=3)) + stem
    if rng.random() < 0.1:
        stem += rng.choice(".-(") + rng.choice(WORDS[tag].split())
    form = rng.choice([str.upper, str.title, *[str] * 8])(stem + ending)
    tag = rng.choice(list(WORDS)[:5]) if tag != "PUNCT" and rng.random() < 0.25 else tag
    lemma = rng.choice([stem, stem, stem.lower(), stem + "e", form])
    return [form, lemma, tag, f"{tag[:3]}_{ending or 'x'}", FEATURES[ending]]


def projective_heads(rng: random.Random, size: int) -> list[int]:
    heads, loose = [0] * size, list(range(1, size + 1))
    while len(loose) > 1:
        left = rng.randrange(len(loose) - 1)
        child = loose.pop(left + (rng.random() < 0.4))
        heads[child - 1] = loose[left]
    return heads


def conllu(rng: random.Random, words: list[list[str]], heads: list[int], labels: list[str]) -> str:
    rows, covered = [], 0
    for number, (columns, head, label) in enumerate(zip(words, heads, labels, strict=True), 1):
        after = words[number] if number < len(words) else None
        misc = f"Other={columns[2][0] if rng.random() < 0.8 else 'Z'}"
        if after and number > covered and columns[2] != "PUNCT" and after[2] == "ADP" and rng.random() < 0.6:
            rows.append([f"{number}-{number + 1}", columns[0] + after[0], *"_" * 8])
            covered = number + 1
        elif after and number > covered and rng.random() < (0.6 if "PUNCT" in columns + after else 0.05):
            misc += "|SpaceAfter=No"
        rows.append([str(number), *columns, str(head), label, "_", misc])
    return "".join("\t".join(row) + "\n" for row in rows) + "\n"


def brackets(rng: random.Random, words: list[list[str]], heads: list[int]) -> str:
    def phrase(head: int) -> str:
        form, _, tag, packed, _ = words[head - 1]
        tag = packed if tag == "NOUN" else tag
        leaf = f"({tag} {form.replace('(', '-LRB-').replace(')', '-RRB-')})"
        members = [n for n, own in enumerate(heads, 1) if own == head or n == head]
        if len(members) == 1 and rng.random() < 0.7:
            return leaf
        text = f"({tag[0]}P {' '.join(leaf if n == head else phrase(n) for n in members)})"
        return f"(S {text})" if rng.random() < 0.15 else text

    return f"(ROOT {phrase(heads.index(0) + 1)})\n"


def sdp(rng: random.Random, words: list[list[str]], heads: list[int], number: int) -> str:
    edges = {
        (head, n): f"ARG{rng.randint(1, 3)}" for n, head in enumerate(heads, 1) if head and rng.random() < 0.8
    }
    edges |= {(heads[head - 1], n): "ARG1" for head, n in edges if heads[head - 1] and rng.random() < 0.2}
    predicates = sorted({head for head, _ in edges})
    rows = [
        [str(n), form, lemma, tag, "-+"[not head], "-+"[n in predicates], rng.choice(["_", "v:e", "n:x"])]
        + [edges.get((predicate, n), "_") for predicate in predicates]
        for n, ((form, lemma, tag, *_), head) in enumerate(zip(words, heads, strict=True), 1)
    ]
    return f"#{number}\n" + "".join("\t".join(row) + "\n" for row in rows) + "\n"


def write_treebank(split: str, size: int) -> None:
    rng, texts = random.Random(split), {"conllu": "", "mrg": "", "sdp": "#SDP 2015\n"}
    for number in range(1, size + 1):
        words = [word(rng) for _ in range(rng.choice([2, 5, 8, 11, 14, 17, 28]))]
        heads = projective_heads(rng, len(words))
        texts["mrg"] += brackets(rng, words, heads)
        texts["sdp"] += sdp(rng, words, heads, number)
        lifted = [heads[head - 1] or head if head and rng.random() < 0.1 else head for head in heads]
        labels = [
            rng.choice(LABELS[w[2]].split()) if h else "root" for w, h in zip(words, heads, strict=True)
        ]
        texts["conllu"] += conllu(rng, words, lifted, labels)
    for suffix, text in texts.items():
        Path(f"{split}.{suffix}").write_text(text, encoding="utf-8")
    turboparse(f"convert {split}.mrg --punctuation root -o {split}.export")


def turboparse(arguments: str) -> bytes:
    arguments, _, source = arguments.partition(" < ")
    command = [sys.executable, "-m", "turboparse", *arguments.split(), "-q"]
    given = Path(source).read_bytes() if source else b""
    return subprocess.run(command, input=given, check=True, stdout=subprocess.PIPE).stdout


def learn() -> None:
    write_treebank("train", 70)
    write_treebank("test", 40)
    write_treebank("more", 400)
    Path("test.txt").write_bytes(turboparse("convert more.conllu --to text").replace(b"\n", b" "))
    forms = [(form, tag) for tag, row in WORDS.items() for form in row.split()]
    Path("analyses.tsv").write_bytes("".join(f"{form}\t{form}+{tag}\n" for form, tag in forms).encode())
    Path("paths").write_bytes("".join(f"{37 * n:012b}\t{f}\t1\n" for n, (f, _) in enumerate(forms)).encode())
    for name, arguments in ENCODED.items():
        turboparse(f"encode {arguments} -o {name}.conllu")
    for name, arguments in MODELS.items():
        turboparse(f"train {arguments} --shrink 8 -o {name}.model.xz")
    turboparse("distil train.conllu --size small --epochs 2 -o small.model.xz")
    for name, model, gold, guide in (
        ("arcs", "delexicalised", "conllu", "mrg"),
        ("phrases", "pcfg", "mrg", "conllu"),
    ):
        turboparse(f"parse -m {model}.model.xz --nbest 8 train.{gold} -o lists.conllu")
        options = f"--train train.{gold} --guide train.{guide} --clusters paths"
        turboparse(f"rerank {options} lists.conllu -o {name}.ranker.xz")


def main(folder: Path) -> None:
    folder.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        learn()
        for name in ENCODED:
            Path(f"{name}.conllu.xz").write_bytes(lzma.compress(Path(f"{name}.conllu").read_bytes()))
        for name, arguments in (line.split(": ") for line in RUNS.splitlines()):
            Path(f"{name}.out.xz").write_bytes(lzma.compress(turboparse(arguments)))
        for path in [*Path().glob("*.xz"), *Path().glob("test.*")]:
            (folder / path).write_bytes(path.read_bytes())
    (folder / "runs.txt").write_text(RUNS, encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())

"""What unlabelled text adds on en_ewt, and a cross-lingual transfer."""

from pathlib import Path

from harness import DM, ENGLISH, GIVEN, GUM_UD, Lab, print_table, run, turboparse
from turboparse import formats
from turboparse.learn.loop import Trainer
from turboparse.models.pipeline.columns import with_columns
from turboparse.models.pipeline.inventory import WORD_COLUMNS, learn_inventory
from turboparse.models.tagger.component import Evidence
from turboparse.models.tagger.dictionaries import from_clusters, read_paths
from turboparse.models.tagger.training import TaggerOptions
from turboparse.models.training import TrainingOptions
from turboparse.models.training.tagging import learn_tags
from turboparse.models.training.treebanks import Treebank

TEXTS = (GUM_UD, DM)
SOURCE, TARGET = "fr_sequoia.conllu", "it_twittiro.conllu"


def made(path: Path, *arguments: str | Path) -> Path:
    """A command's output, which stays in the cache."""
    if not path.exists():
        run(turboparse(*arguments, "-o", path))
    return path


def tagged(lab: Lab, text: Path, prefix: Path, clusters: Path | None) -> dict[str, Path]:
    """The splits and the text with predicted tags, so that several parsers can share one tagger."""
    paths = {split: prefix.with_suffix(f".{split}.conllu") for split in ("text", "dev", "test", "train")}
    if not paths["train"].exists():
        train, dev, test = (
            list(formats.read(lab.file(ENGLISH, split)).sentences()) for split in ("train", "dev", "test")
        )
        evidence = Evidence(clusters=clusters and from_clusters(read_paths(str(clusters)).items()))
        options = TrainingOptions(tagger=TaggerOptions(evidence))
        learned, held_out = learn_tags(Treebank(train, [], None), learn_inventory(train), options, Trainer())
        for split, sentences in ("text", formats.read(text, "tokens")), ("dev", dev), ("test", test):
            bare = [with_columns(sentence, WORD_COLUMNS) for sentence in sentences]
            formats.write(
                learned["lemmatiser"].worker().lemmatise(learned["tagger"].worker().tag(bare)), paths[split]
            )
        formats.write(held_out.sentences, paths["train"])
    return paths


def unlabelled(lab: Lab, arguments: object) -> None:
    (folder := lab.cache / "unlabelled").mkdir(exist_ok=True)
    words = [
        made(folder / f"{name}.tok", "convert", lab.file(name, "train"), "--to", "tokens")
        for name in (*TEXTS, ENGLISH)
    ]
    text = made(folder / "text.tok", "convert", "--from", "tokens", *words[:-1])
    clusters = made(folder / "paths", "cluster", "--from", "tokens", *words)
    plain, rich = tagged(lab, text, folder / "plain", None), tagged(lab, text, folder / "rich", clusters)

    def trained(name: str, data: dict[str, Path], *more: str | Path) -> Path:
        return made(folder / f"{name}.model", "train", *GIVEN.split(), data["train"], *more)

    def parsed(model: Path, source: Path) -> Path:
        return made(model.with_suffix(f".{source.name}"), "parse", "-m", model, source)

    def rows():
        baseline = parsed(trained("baseline", plain), plain["test"])
        yield "Baseline", None, *scores(baseline, None)
        ours = trained("clusters", rich, "--clusters", clusters)
        clustered = parsed(ours, rich["test"])
        yield "Clusters", None, *scores(clustered, baseline)
        theirs = trained("easy-first", rich, "--decoder", "easy-first", "--epochs", "3")
        parses = [parsed(model, rich["text"]) for model in (ours, theirs)]
        chosen = made(folder / "selected.conllu", "select", *parses, "--treebank", rich["train"])
        system = parsed(trained("self-trained", rich, chosen, "--clusters", clusters), rich["test"])
        added = sum(map(len, formats.read(chosen)))
        yield "Self-training on filtered, agreed parses", added, *scores(system, clustered)

    def scores(system: Path, other: Path | None) -> list[object]:
        against = ["--against", other] if other else []
        found = lab.json(turboparse("eval", lab.file(ENGLISH, "test"), system, *against, "--json"))
        return [found["UPOS"], found["UAS"], found["LAS"], other and f"{found['LAS_p']:.3f}"]

    print_table(["Step", "Added words", "UPOS", "UAS", "LAS", "p"], rows())


def transfer(lab: Lab, arguments: object) -> None:
    source = lab.file(SOURCE, "train")

    def rows():
        for name, options in ("lexicalised", GIVEN), ("delexicalised", "--delexicalised"):
            model = made(lab.cache / f"transfer.{name}.model", "train", *options.split(), source)
            run(turboparse("parse", "-m", model, lab.test_input(TARGET)), output=lab.scratch / "system")
            found = lab.score(TARGET, lab.scratch / "system")
            yield f"`{options}`", found["UAS"], found["LAS"]

    print_table(["Options", "UAS", "LAS"], rows())

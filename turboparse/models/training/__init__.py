"""From a treebank of any kind to a model."""

import logging
import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from turboparse import __version__
from turboparse.errors import TurboparseError
from turboparse.formats import Reader, open_output
from turboparse.formats.pipes.output import is_device
from turboparse.learn.loop import Trainer
from turboparse.models.file import check_replaceable, to_bytes
from turboparse.models.lemmatiser.lexicon import abbreviations
from turboparse.models.model import COMPONENTS, Model
from turboparse.models.network.options import NetworkOptions
from turboparse.models.pipeline.inventory import Inventory, learn_inventory
from turboparse.models.spelling.component import learn_spelling
from turboparse.models.tokeniser.training import train_tokeniser
from turboparse.models.training.analysers import Course, choose_analyser
from turboparse.models.training.checkpoints import Checkpoints, remove_checkpoints
from turboparse.models.training.options import School, TrainingOptions
from turboparse.models.training.tagging import learn_tags
from turboparse.models.training.treebanks import Treebank, gather
from turboparse.treebank.sentence import LEMMA, UPOS, XPOS

__all__ = ["TrainingOptions", "train", "train_file"]

log = logging.getLogger("turboparse")


def train(
    reader: Reader,
    dev: Reader | None = None,
    options: TrainingOptions | None = None,
    trainer: Trainer | None = None,
    checkpoints: Path | None = None,
) -> Model:
    """With `checkpoints`, a folder, a second call does not repeat what the first has finished."""
    options, trainer = options or TrainingOptions(), trainer or Trainer()
    typed = gather(reader, dev, options.route, "tree" if options.network else "direct")
    learn_analyser = choose_analyser(typed, options)
    if checkpoints:
        kept = Checkpoints(checkpoints, _inputs(typed, options, trainer))
        trainer = replace(trainer, recall=kept.recall, file_for=kept.file_for)
    spelling = learn_spelling(typed.sentences)
    gold = replace(typed, sentences=spelling.read(typed.sentences), dev=spelling.read(typed.dev))
    inventory = _read_by_model(learn_inventory(gold.sentences), options)
    learned, tagged = learn_tags(gold, inventory, options, trainer)
    learned |= {"spelling": spelling} | learn_analyser(Course(gold, tagged, spelling, options, trainer))
    reduction = gold.encoding.to_json() if gold.encoding else None
    model = Model(_record(gold, options, trainer), inventory, reduction, learned)
    if "untagged" in model.can:
        text = options.school.paragraphs
        own = replace(trainer, recall=Trainer.recall) if text else trainer  # Checkpoints know no text.
        learned["tokeniser"] = train_tokeniser(
            typed.sentences, spelling, own, abbreviations(options.lexicon), text
        )
    return replace(model, components={name: learned[name] for name in COMPONENTS if name in learned})


def train_file(path: str | os.PathLike[str], learn: Callable[[Path | None], Model]) -> Model:
    """Save `learn(checkpoints)`. The file is opened first, and checkpoints lie beside it meanwhile."""
    check_replaceable(path := os.fspath(path))
    checkpoints = None if path == "-" or is_device(path) else Path(f"{path}.checkpoints")
    with open_output(path) as file:
        file.write(to_bytes(model := learn(checkpoints)))
    if checkpoints:
        remove_checkpoints(checkpoints)
    return model


def _read_by_model(inventory: Inventory, options: TrainingOptions) -> Inventory:
    if options.grammar and options.tags == "given":  # It finds the morphology of given tags itself.
        return replace(inventory, columns=[XPOS])
    if not options.parser.delexicalised:
        return inventory
    if not inventory.has_tags:
        raise TurboparseError("--delexicalised needs tags, and the training sentences have none")
    # Lemmas belong to one language, and so does XPOS.
    unread = {LEMMA, XPOS} if UPOS in inventory.columns else {LEMMA}
    columns = [column for column in inventory.columns if column not in unread]
    return Inventory(columns, inventory.by_upos, {} if XPOS in unread else inventory.by_xpos)


def _inputs(gold: Treebank, options: TrainingOptions, trainer: Trainer) -> Iterator[bytes]:
    # A grammar has no checkpoints. Those of networks are named for their lessons or their encoder's weights.
    network = options.network
    if isinstance(network, NetworkOptions):
        network = replace(network, encoder="")
    chosen = replace(options, tagged_text=(), school=School(), network=network)
    yield to_bytes([chosen, trainer.seed, trainer.shrink, len(gold.sentences)])
    yield from (sentence.block for sentence in gold.sentences + gold.dev)
    for graph in gold.graphs + gold.dev_graphs:
        yield str((graph.edges, graph.tops, graph.frames, graph.idle_predicates)).encode()


def _record(gold: Treebank, options: TrainingOptions, trainer: Trainer) -> dict[str, str]:
    """No path and no time, so that the same data gives the same bytes."""
    record: dict[str, object] = {"version": __version__, "sentences": len(gold.sentences)}
    record |= {"words": sum(map(len, gold.sentences)), "dev sentences": len(gold.dev), "seed": trainer.seed}
    if not (options.grammar or options.network):
        record |= {"epochs": options.parser.epochs, "rule": options.parser.rule}
    extras = {"supertags": options.supertags, "clustered words": len(options.parser.clusters or ())}
    extras["delexicalised"] = "yes" * options.parser.delexicalised
    record |= {key: value for key, value in extras.items() if value}
    return {key: str(value) for key, value in record.items()}

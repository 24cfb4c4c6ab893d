"""Learning the tagger and the lemmatiser, and the training sentences as an analyser will really meet them."""

import logging
from dataclasses import replace

from turboparse.errors import TurboparseError
from turboparse.learn.loop import Trainer
from turboparse.models.lemmatiser.training import LemmatiserTraining
from turboparse.models.pipeline.inventory import Inventory
from turboparse.models.tagger.component import has_hint
from turboparse.models.tagger.training import accuracies, tag_columns, train_on_columns
from turboparse.models.training.analysers import Components
from turboparse.models.training.options import TrainingOptions
from turboparse.models.training.treebanks import Treebank
from turboparse.treebank.sentence import LEMMA

log = logging.getLogger("turboparse")


def learn_tags(
    gold: Treebank, inventory: Inventory, options: TrainingOptions, trainer: Trainer
) -> tuple[Components, Treebank]:
    """The components, and the treebank as they would annotate it, had they not seen it."""
    if options.tags == "given":
        return {}, gold
    for name in options.tagger.evidence.hints:
        if not any(has_hint(sentence, name) for sentence in gold.sentences):
            raise TurboparseError(f"--stack {name}: the training data fills no such tag column or MISC item")
    if not inventory.has_tags:
        if options.tags:
            raise TurboparseError("the training sentences have no tags to predict; leave out --tags")
        log.warning("the training sentences have no tags, so the model will parse from words alone")
        return {}, gold
    if options.network:  # It tags by itself, and learns nothing from tags.
        if LEMMA not in inventory.columns:
            return {}, gold
        columns = tag_columns(gold.sentences)
        return {
            "lemmatiser": LemmatiserTraining(gold.sentences, columns, trainer, options.lexicon).lemmatiser
        }, gold
    training = train_on_columns(gold.sentences, gold.dev, options.tagger, trainer)
    tagger, predicted, tagged = training.tagger, training.held_out_labels(), []
    del training  # Its atoms are larger than all that follows.
    for sentence, labels in zip(gold.sentences, predicted, strict=True):
        values = map(list, zip(*(label.split("\t") for label in labels), strict=True))
        tagged.append(sentence.replace(dict(zip(tagger.columns, values, strict=True))))
    dev = tagger.worker().tag(gold.dev, retag=True)
    if LEMMA not in inventory.columns:
        if options.lexicon:
            log.warning("the training sentences have no lemmas, so --lexicon gives only abbreviations")
        return {"tagger": tagger}, replace(gold, sentences=tagged, dev=dev)
    lemmas = LemmatiserTraining(gold.sentences, tagger.columns, trainer, options.lexicon)
    if dev := lemmas.lemmatiser.worker().lemmatise(dev, replace=True):
        log.info("lemmatiser: dev %s", accuracies(gold.dev, dev, [LEMMA]))
    learned: Components = {"tagger": tagger, "lemmatiser": lemmas.lemmatiser}
    return learned, replace(gold, sentences=lemmas.held_out(tagged), dev=dev)

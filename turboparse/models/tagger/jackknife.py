"""Training sentences as the parser will really meet them."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

from turboparse.learn.loop import Trainer
from turboparse.models.lemmatiser.component import Lemmatiser
from turboparse.models.lemmatiser.training import LemmatiserTraining, has_lemmas
from turboparse.models.tagger.component import Tagger
from turboparse.models.tagger.training import TaggerOptions, accuracies, train_on_columns
from turboparse.treebank.sentence import LEMMA, Sentence

log = logging.getLogger("turboparse")


@dataclass
class Jackknifed:
    tagger: Tagger
    lemmatiser: Lemmatiser | None
    sentences: list[Sentence]  # with the tags and lemmas of models that have not seen them
    dev: list[Sentence]  # with those of the two above


def jackknife(
    sentences: Sequence[Sentence], dev: Sequence[Sentence], options: TaggerOptions, trainer: Trainer
) -> Jackknifed:
    """The final models come with the sentences, because most of the work is the same."""
    training = train_on_columns(sentences, dev, options, trainer)
    tagger = training.tagger
    tagged = []
    for sentence, labels in zip(sentences, training.held_out_labels(), strict=True):
        values = map(list, zip(*(label.split("\t") for label in labels), strict=True))
        tagged.append(sentence.replace(dict(zip(tagger.columns, values, strict=True))))
    tagged_dev = tagger.worker().tag(dev, retag=True)
    if not has_lemmas(sentences):
        return Jackknifed(tagger, None, tagged, tagged_dev)
    lemmas = LemmatiserTraining(sentences, options, trainer)
    tagged_dev = lemmas.lemmatiser.worker().lemmatise(tagged_dev, replace=True)
    if dev:
        log.info("lemmatiser: dev %s", accuracies(dev, tagged_dev, [LEMMA]))
    return Jackknifed(tagger, lemmas.lemmatiser, lemmas.held_out(tagged), tagged_dev)

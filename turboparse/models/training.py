"""From a treebank of any kind to a model."""

from collections.abc import Sequence

from turboparse.errors import TurboparseError
from turboparse.formats import Reader
from turboparse.learn.loop import Trainer
from turboparse.models.model import Model
from turboparse.models.parser.training import ParserOptions, train_parser
from turboparse.reduce import schemes
from turboparse.treebank.sentence import Sentence


def train(reader: Reader, dev: Reader | None, options: ParserOptions, trainer: Trainer) -> Model:
    items, dev_items = list(reader), list(dev or ())
    if not items:
        raise TurboparseError("there are no sentences to train on")
    if not isinstance(items[0], Sentence):
        items = list(schemes.choose(items, reader.format).encode_all(items))
    encoding = schemes.common_encoding(items)
    if dev_items and not isinstance(dev_items[0], Sentence):
        dev_items = list(encoding.encode_all(dev_items))
    return Model(train_parser(items, dev_items, options, trainer), {}, encoding and encoding.to_json())

"""What `info` says about a model."""

from typing import Any

from turboparse.models.file import FORMAT_VERSION, to_bytes
from turboparse.models.model import KINDS, Model
from turboparse.treebank.sentence import COLUMN_NAMES


def _names(columns: list[int]) -> list[str]:
    return [COLUMN_NAMES[column] for column in columns]


def describe(model: Model) -> dict[str, Any]:
    """Flat: each value is a text, a number or a list of texts."""
    facts: dict[str, Any] = {"predicts": KINDS[model.kind]}
    facts["accepts"] = ["text", "words"] * model.parses_words + ["tagged words"]
    facts["reads"] = ["FORM", *_names(model.inventory.columns)]
    if model.encoding:
        facts["encoding"] = model.encoding.comment
    if tagger := model.tagger:
        facts |= {"tagger columns": _names(tagger.columns), "tags": len(tagger.tagset.names)}
        if evidence := [name for name, given in vars(tagger.evidence).items() if given and name != "hints"]:
            facts["tagger dictionaries"] = evidence
        if tagger.evidence.hints:
            facts["stacked on"] = tagger.evidence.hints
    if parser := model.parser or (model.graph_parser and model.graph_parser.guide):
        facts |= {"decoder": parser.trees.decoder, "parts": list(parser.trees.templates)}
        facts["labels"] = len(parser.labeler.labels.names)
        facts["heads a word"] = round(parser.pruners[-1].heads_a_word, 2)
        facts["gold heads kept"] = round(100 * parser.pruners[-1].recall, 2)
    if model.graph_parser:
        facts["graph parts"] = list(model.graph_parser.graphs.templates)
        facts["labels"] = len(model.graph_parser.edges.menus.names) - 1
        if syntax := model.graph_parser.syntax:
            facts["syntax model reads"] = ["FORM", *_names([] if syntax.tagger else syntax.inventory.columns)]
    if model.grammar:
        grammar = model.grammar.grammar
        facts |= {"grammar": grammar.options.kind, "preterminals": grammar.options.preterminals}
        facts["rules"] = len(grammar.rules.steps)
        if grammar.product:
            facts |= {"cycles": grammar.options.cycles, "grammars": len(grammar.product)}
    facts |= {key: int(value) if value.isdecimal() else value for key, value in model.training.items()}
    for name, component in model.components().items():
        facts[f"{name.replace('_', ' ')} bytes"] = len(to_bytes(component))
    return facts | {"format": FORMAT_VERSION, "checksum": f"{model.checksum:08x}"}

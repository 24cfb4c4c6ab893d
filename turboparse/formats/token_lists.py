"""Sentences as the `conllu` package's TokenLists, and back."""

import gc
from collections.abc import Iterable, Mapping
from typing import Any

from conllu import Metadata, Token, TokenList
from conllu.exceptions import ParseException
from conllu.parser import DEFAULT_FIELD_PARSERS, DEFAULT_FIELDS, parse_comment_line
from conllu.serializer import serialize_field

from turboparse.errors import TurboparseError
from turboparse.treebank.notebook import Drawable
from turboparse.treebank.sentence import Sentence
from turboparse.treebank.words import items_in

REMEMBERED = 20_000  # values of one column


class DrawableTokenList(TokenList, Drawable):
    """What a model returns: a TokenList that draws itself in Jupyter."""


def from_tokens(tokens: Iterable[Mapping[str, Any]], metadata: Mapping[str, Any]) -> Sentence:
    lines = [f"# {key}" if value is None else f"# {key} = {value}" for key, value in metadata.items()]
    for number, token in enumerate(tokens, 1):
        if "form" not in token:
            raise TurboparseError(f"a token needs a form, but found {dict(token)!r}")
        fields = {"id": number, **token}
        lines.append("\t".join(serialize_field(fields.get(name)) for name in DEFAULT_FIELDS))
    return Sentence("\n".join([*lines, ""]).encode() or b"#\n")


def _parsed(name: str, text: str) -> Any:
    try:
        return DEFAULT_FIELD_PARSERS[name]([text], 0)
    except ParseException:
        return text


class _Parsed(dict[str, Any]):
    """One column's values by their text, since `conllu` takes longer over a field than we over its word."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __missing__(self, text: str) -> Any:
        if len(self) >= REMEMBERED:
            self.clear()
        self[text] = value = _parsed(self.name, text)
        return value


_ids, _xpos, _feats, _heads = map(_Parsed, ("id", "xpos", "feats", "head"))


def to_token_list(sentence: Sentence) -> TokenList:
    """Field by field, since `conllu.parse` also splits lines at two spaces, and MISC values at an `=`."""
    tokens = [
        Token(
            id=_ids[number],
            form=form,
            lemma=lemma,
            upos=upos,
            xpos=_xpos[xpos],
            feats=None if feats == "_" else _feats[feats].copy(),
            head=_heads[head],
            deprel=deprel,
            deps=None if deps == "_" else _parsed("deps", deps),
            misc=None if misc == "_" else items_in(misc),
        )
        for number, form, lemma, upos, xpos, feats, head, deprel, deps, misc in sentence.rows()
    ]
    return DrawableTokenList(
        tokens, Metadata(pair for line in sentence.comments() for pair in parse_comment_line(line))
    )


def to_token_lists(sentences: Iterable[Sentence]) -> list[TokenList]:
    """The collector pauses for one batch. These make no cycles, and its passes would double their cost."""
    if not gc.isenabled():
        return list(map(to_token_list, sentences))
    gc.disable()
    try:
        return list(map(to_token_list, sentences))
    finally:
        gc.enable()

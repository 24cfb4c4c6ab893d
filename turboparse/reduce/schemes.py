"""Where an encoding comes from: the user's options, a comment, or a treebank that is already encoded."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain

from turboparse.errors import TurboparseError
from turboparse.formats import FORMATS, Item, as_graph, as_sentence
from turboparse.formats.kinds import has_predicate_columns
from turboparse.reduce.encoding import COMMENT, RULES_COMMENT, Encoding, digest
from turboparse.reduce.escaping import unescape
from turboparse.reduce.graphs.encoding import GRAPH_SCHEMES, TRIMS, GraphEncoding
from turboparse.reduce.graphs.in_deps import DepsEncoding
from turboparse.reduce.trees.encoding import FLAGS, TreeEncoding
from turboparse.reduce.trees.skeleton import SCHEMES as TREE_SCHEMES
from turboparse.treebank.sentence import DEPS, HEAD, Sentence
from turboparse.treebank.tree import Tree

__all__ = [
    "GRAPH_SCHEMES",
    "TREE_SCHEMES",
    "TRIMS",
    "choose",
    "common_encoding",
    "encoding_of",
    "from_comment",
    "without_own_comments",
]

ALL_SCHEMES = (*TREE_SCHEMES, *GRAPH_SCHEMES, DepsEncoding.scheme)


def choose(
    items: Iterable[Item],
    format: str,
    *,
    scheme: str | None = None,
    heads: str | None = None,
    strict: bool = False,
    functions: bool = False,
    trim: str | None = None,
) -> Encoding:
    """The encoding for items of this format. It reads only as many as it needs: all, if it has to learn."""
    items = iter(items)
    first = next(items, None)
    if first is None:
        raise TurboparseError("there are no trees or graphs to encode")
    items = chain([first], items)
    if isinstance(first, Tree):
        if trim or scheme in GRAPH_SCHEMES:
            raise first.error(
                f"{'--trim' if trim else f'--scheme {scheme}'} is for graphs, but this is a tree"
            )
        return TreeEncoding.choose(items, format, scheme, heads, strict, functions)
    if as_sentence(first).comment(COMMENT) and encoding_of(as_sentence(first)):
        raise first.error("this is encoded already")
    if isinstance(first, Sentence) and not first.has(DEPS) and not has_predicate_columns(first):
        if not first.has(HEAD):
            raise first.error("there are no trees or graphs here to encode, only words")
        first.tree_heads()
    if heads not in (None, "auto") or strict or functions or scheme in TREE_SCHEMES:
        raise first.error(f"these options are for constituent trees, but the input is {format}")
    return GraphEncoding.choose(map(as_graph, items), format, scheme or "dfs", trim or "none")


@lru_cache(maxsize=64)
def from_comment(comment: str, rules: str = "") -> Encoding:
    """The inverse of `Encoding.comment`, and with `**` of `Encoding.to_json`."""
    scheme, *rest = comment.split() or [""]
    said = dict(word.partition("=")[::2] for word in rest)
    format = said.pop("format", "")
    encoding: Encoding | None = None
    if scheme in TREE_SCHEMES:
        top = said.pop("top", None)
        encoding = TreeEncoding(
            scheme=scheme,
            format=format or "brackets",
            rules=rules,
            heads=said.pop("heads", ""),
            top=top and unescape(top),
            **{flag: said.pop(flag, None) is not None for flag in FLAGS},
        )
    elif scheme == DepsEncoding.scheme:
        encoding = DepsEncoding(format=format or "sdp")
    elif scheme in GRAPH_SCHEMES and said.get("trim", "none") in TRIMS:
        encoding = GraphEncoding(
            scheme=scheme,
            format=format or "sdp",
            rules=rules,
            trim=said.pop("trim", "none"),
            cues=said.pop("cues", ""),
            frames=said.pop("frames", None) is not None,
        )
    if encoding is None or said or encoding.format not in FORMATS:
        raise TurboparseError(f"`{COMMENT} = {comment[:200]}` names no encoding that this version knows")
    return encoding


def encoding_of(sentence: Sentence) -> Encoding | None:
    """The encoding that the sentence's comment names, without its learned rules."""
    comment = sentence.comment(COMMENT)
    # Other tools write `# encoding = utf-8`.
    if comment is None or comment.partition(" ")[0] not in ALL_SCHEMES:
        return None
    try:
        return from_comment(comment)
    except TurboparseError as error:
        raise sentence.error(str(error)) from None


def without_own_comments(sentence: Sentence) -> Sentence:
    """The sentence with no word of an encoding, whether or not this version knows it in full."""
    if (sentence.comment(COMMENT) or "").partition(" ")[0] in ALL_SCHEMES:
        sentence = sentence.with_comment(COMMENT, None)
    return sentence if sentence.comment(RULES_COMMENT) is None else sentence.with_comment(RULES_COMMENT, None)


def common_encoding(sentences: Sequence[Sentence]) -> Encoding | None:
    """The encoding for a model of these sentences; None for plain dependency trees. A mixture is refused.

    It has the rules that the sentences carry and their usual wrapper, and allows gaps only if one occurs.
    """
    encodings = [encoding_of(sentence) for sentence in sentences]
    for sentence, encoding in zip(sentences, encodings, strict=True):
        if encoding != encodings[0]:
            this, that = (
                f"encoded as `{one.comment}`" if one else "not encoded" for one in (encoding, encodings[0])
            )
            raise sentence.error(
                f"{sentence.name()} is {this}, but {sentences[0].path or 'the data'} begins "
                f"{that}; give `train` the trees or graphs themselves, or encode all files by the same rules"
            )
    comments = Counter(encoding.comment for encoding in encodings if encoding)
    if not comments:
        return None
    usual = comments.most_common(1)[0][0]
    common = from_comment(usual, carried_rules(sentences, usual))
    if isinstance(common, TreeEncoding):
        allowed = (
            sentence
            for sentence, one in zip(sentences, encodings, strict=True)
            if getattr(one, "gaps", False)
        )
        return replace(common, gaps=any(map(common.spells_gap, allowed)))
    return common


def carried_rules(sentences: Iterable[Sentence], comment: str) -> str:
    """The rules that the comment names, or "" if no sentence carries them."""
    for sentence in sentences:
        if carried := sentence.comment(RULES_COMMENT):
            try:
                rules = json.loads(carried)
            except (ValueError, RecursionError):
                raise sentence.error(
                    f"the {RULES_COMMENT} comment is damaged; encode the file again"
                ) from None
            if isinstance(rules, str) and f"={digest(rules)}" in comment:
                return rules
    return ""

"""Any input as bare sentences: nothing of an old analysis may reach a model or its output."""

import logging
import re

from turboparse.decode.table import MAX_WORDS
from turboparse.formats import Item, as_sentence
from turboparse.formats.kinds import has_predicate_columns
from turboparse.formats.limits import check_words
from turboparse.formats.lists import LOG_PROBABILITY, RANK, SCORE, rank_of, score_of
from turboparse.models.pipeline.columns import (
    are_plain,
    filled_columns,
    gaps_in,
    with_given,
    with_last_comment,
)
from turboparse.models.pipeline.work import Work
from turboparse.treebank.normalise import strip_traces, traces
from turboparse.treebank.sentence import ANALYSIS_PREFIX, DEPREL, DEPS, HEAD, Sentence
from turboparse.treebank.tree import Tree

log = logging.getLogger("turboparse")

ENCODING = b"encoding"  # begins the keys of the comments that `encode` writes
OUR_COMMENTS = (ENCODING, SCORE.encode(), LOG_PROBABILITY.encode())
OUR_NUMBER = re.compile(r"-?(\d+\.\d{4}|inf)")


def has_words(item: Item) -> bool:
    """Only a tree can have none, and that gets a warning."""
    if isinstance(item, Tree) and all(traces(item)):
        reason = "only traces" if item.words else "no words"
        log.warning("%s", item.error(f"{item.name()} has {reason}, and is left out"))
        return False
    return True


def check_length(sentence: Sentence) -> None:
    check_words(len(sentence), sentence.path, sentence.line, MAX_WORDS)


def bare_sentence(item: Item) -> Sentence:
    """Without phrases, traces, graphs, predicates and the comments of a parse. The arcs are still there."""
    sentence = as_sentence(strip_traces(item) if isinstance(item, Tree) else item)
    if has_predicate_columns(sentence):
        from turboparse.formats.legacy import without_predicates

        sentence = without_predicates(sentence)
    if are_plain([sentence], OUR_COMMENTS):
        return sentence
    if ENCODING in sentence.block:
        from turboparse.reduce.schemes import without_own_comments

        sentence = without_own_comments(sentence)
    # A corpus may have a `score` or a `rank` of its own.
    stale = [key for key in (SCORE, LOG_PROBABILITY) if OUR_NUMBER.fullmatch(sentence.comment(key) or "")]
    if rank_of(sentence) is not None and (stale or score_of(sentence) is not None):
        stale += RANK, SCORE
    for key in stale:
        sentence = sentence.with_comment(key, None)
    return sentence


def without_arcs(sentence: Sentence) -> Sentence:
    blank = ["_"] * len(sentence)
    sentence = sentence.replace(dict.fromkeys((HEAD, DEPREL, DEPS), blank), keep_empty_nodes=False)
    if ANALYSIS_PREFIX.encode() not in sentence.block:
        return sentence
    from turboparse.reduce.misc import with_items

    return with_items(sentence, None)


def other_model(kind: str) -> str:
    """The remedy where the model does not fit this kind of analysis."""
    return "name another model with -m" + ", such as the English `en-trees`" * (kind == "tree")


class BareWords:
    """The first step."""

    def run(self, work: Work) -> None:
        plain = are_plain(work.items, OUR_COMMENTS)
        work.sentences = list(work.items if plain else map(bare_sentence, work.items))  # type: ignore[arg-type]
        if work.encoding and not plain:  # Another tool's comment with our key would hide ours.
            work.sentences = [
                one.with_comment("encoding", None) if ENCODING in one.block else one for one in work.sentences
            ]
        if not work.options.keep and any(
            map(gaps_in(HEAD).__and__, filled_columns(work.sentences, HEAD, HEAD))
        ):
            work.say_once(
                "some sentences have heads for only some words; without --keep, all heads are replaced"
            )


class KeptInput:
    """The step after `BareWords`: the given arcs must be of the model's kind, and given tags stay."""

    def run(self, work: Work) -> None:
        for item in work.items:
            if not isinstance(item, Sentence):
                raise item.error("--keep reads HEAD and DEPREL; `encode` writes trees and graphs that way")
            if ENCODING in item.block:
                from turboparse.reduce.schemes import encoding_of

                if (own := encoding_of(item)) and own != work.encoding:
                    ours = f"`{work.encoding.comment}`" if work.encoding else "plain dependencies"
                    cause = f"{item.name()} is encoded as `{own.comment}`, but the model predicts {ours}"
                    raise item.error(f"{cause}; encode it alike, or {other_model(own.kind)}")
            if work.options.until == "parse" and item.has(DEPS):
                work.say_once("--keep does not keep DEPS and empty nodes")
        if not work.options.retag:
            work.change_for_model(list(enumerate(work.sentences)), with_given)


def refuse_plain_arcs(work: Work) -> None:
    """Ordinary dependencies would decode to nonsense. Having no `# encoding`, they show by their labels."""
    if not work.encoding:
        return
    for item, kept in zip(map(as_sentence, work.items), work.kept, strict=True):
        if kept and kept.unseen and ENCODING not in item.block:
            cause = f"{item.name()} has the label {kept.labels[kept.unseen]}, which the model never saw"
            remedy = f"--keep needs arcs as `encode` writes them, with `# encoding = {work.encoding.comment}`"
            raise item.error(f"{cause}; {remedy}", kept.unseen)


class GivenArcs:
    """The first step, where the input's arcs stay."""

    def run(self, work: Work) -> None:
        work.sentences = list(map(as_sentence, work.items))


class NoArcs:
    """The last step, where no analyser overwrites the old arcs."""

    def run(self, work: Work) -> None:
        work.sentences = list(map(without_arcs, work.sentences))


class EncodingComment:
    """The last step, where the arcs of a dependency parser stand for trees or graphs."""

    def run(self, work: Work) -> None:
        assert work.encoding
        comment = f"# encoding = {work.encoding.comment}\n".encode()
        work.sentences = [with_last_comment(sentence, comment) for sentence in work.sentences]

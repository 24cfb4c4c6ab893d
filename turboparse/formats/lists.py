"""N-best lists in files: a sentence's candidates follow each other, with `rank` and `score` comments."""

import logging
import math
from collections.abc import Iterable, Iterator, Sequence

from turboparse.errors import InputError
from turboparse.formats.base import Batch, Fault, Item
from turboparse.formats.cursor import (
    Cursor,
    at_place,
    ends_before,
    identifier,
    sentence_name,
    text_differs,
    word_difference,
)
from turboparse.formats.kinds import as_sentence
from turboparse.formats.pipes.source import STDIN_NAME
from turboparse.formats.reader import Reader
from turboparse.treebank.normalise import strip_traces
from turboparse.treebank.passage import Passage
from turboparse.treebank.sentence import FORM, HEAD, Sentence
from turboparse.treebank.tree import Tree

RANK, SCORE, LOG_PROBABILITY = "rank", "score", "log_probability"
HEAD_COLUMNS_2009 = slice(8, 10)


def _comment(item: Item, key: str) -> str | None:
    if not isinstance(item, Tree):
        return as_sentence(item).comment(key)
    pairs = (comment.partition("=") for comment in item.comments)
    return next((value.strip() for name, _, value in pairs if name.strip() == key), None)


def rank_of(item: Item) -> int | None:
    text = _comment(item, RANK)
    return int(text) if text and text.isdecimal() and len(text) < 10 else None


def score_of(item: Item) -> float | None:
    try:
        score = float(_comment(item, SCORE) or "nan")
    except ValueError:
        return None
    return score if math.isfinite(score) else None


def has_lists(reader: Reader) -> bool:
    first = reader.peek()
    if first is None or isinstance(first, Passage):
        return False
    return rank_of(first) is not None and score_of(first) is not None


def with_score(sentence: Sentence, score: float) -> Sentence:
    return sentence.with_comment(SCORE, f"{score + 0.0:.4f}")


def with_rank(sentence: Sentence, rank: int, score: float) -> Sentence:
    return with_score(sentence.with_comment(RANK, str(rank)), score)


def without_rank(sentence: Sentence) -> Sentence:
    """A candidate as a parse like any other."""
    if rank_of(sentence) is None:
        return sentence
    return sentence.with_comment(RANK, None).with_comment(SCORE, None)


def shortfalls(candidates: Sequence[Item]) -> list[float]:
    """How far each candidate's score lies below the best. Without scores, the log of its rank stands in."""
    scores = [score for score in map(score_of, candidates) if score is not None] if candidates[1:] else []
    if len(scores) < len(candidates):
        return [math.log(rank) for rank in range(1, len(candidates) + 1)]
    best = max(scores, default=0)
    return [best - score for score in scores]


def words_of(item: Item) -> list[str]:
    """What the analyses of one sentence have in common. Other programs write a word's space as `_`."""
    words = strip_traces(item).words if isinstance(item, Tree) else as_sentence(item).column(FORM)
    return [word.replace(" ", "_") for word in words] if " " in "".join(words) else words


def parses(reader: Reader) -> Iterator[Item]:
    """A parser's output. Some leave gold in CoNLL-2009's HEAD, which must not pass for their answer."""
    for item in reader:
        if isinstance(item, Sentence) and item.native and item.native[0] == "conll09":
            heads, twins = item.native[2][HEAD_COLUMNS_2009]
            if heads != twins and set(twins) != {"_"} and list(heads) == item.column(HEAD):
                raise item.error("HEAD and PHEAD differ; blank whichever is not the parser's answer")
        yield item


def name_of(reader: Reader) -> str:
    path = next(iter(reader.paths), "the input")
    return STDIN_NAME if path == "-" else path


class _File:
    """A cursor that stands on the next item to be taken, and knows its words."""

    def __init__(self, name: str, items: Iterable[Item]) -> None:
        self.name, self.cursor = name, Cursor(items)
        self.advance()

    def advance(self) -> None:
        self.next = self.cursor.advance()
        self.words = [] if self.next is None else words_of(self.next)

    def take(self, words: list[str]) -> list[Item]:
        run = []
        while self.next is not None and self.words == words:
            run.append(self.next)
            self.advance()
        return run

    def mismatch(self, number: int, expected: Item) -> InputError:
        name = sentence_name(number, identifier(expected)) + at_place(expected)
        if self.next is None:
            return InputError(self.name, 0, ends_before("the file", name))
        how = word_difference(words_of(expected), self.words, "there", cut=40)
        return self.next.error(text_differs(name, how))


def _split(run: list[Item], sentences: int) -> list[list[Item]]:
    """Items with the same words, as lists. Without ranks, a list ends at a new id or a repeat."""
    ranks = list(map(rank_of, run))
    if len(run) == sentences and None in ranks:
        return [[item] for item in run]
    lists: list[list[Item]] = []
    for item, rank, previous in zip(run, ranks, [None, *ranks], strict=False):
        if rank is None or previous is None:
            starts = not lists or item == run[0] or identifier(item) != identifier(lists[-1][0])
        else:
            starts = rank <= previous
        if starts:
            lists.append([])
        lists[-1].append(item)
    return lists


def side_by_side(files: Iterable[tuple[str, Iterable[Item]]]) -> Iterator[list[list[Item]]]:
    """For each sentence, its candidates in each named file; none for a failed parse.

    Candidates without ranks count as one list only where another file has fewer items with their words.
    """
    opened, number = [_File(name, items) for name, items in files], 0
    while unfinished := [file for file in opened if file.next is not None]:
        leader = next((file for file in unfinished if file.words), unfinished[0])
        first, words = leader.next, leader.words
        assert first is not None
        if not words:
            raise first.error(f"no file has any words for sentence {number + 1}")
        runs = [file.take(words) for file in opened]
        if all(len(run) == 1 for run in runs):
            number += 1
            yield runs
            continue
        split = [_split(run, len(run)) for run in runs]
        sentences = min(filter(None, map(len, split)))
        for place, run in enumerate(runs):
            if len(split[place]) > sentences:
                split[place] = _split(run, sentences)
        longest = max(split, key=len)
        for file, lists in zip(opened, split, strict=True):
            while len(lists) < len(longest):
                if file.next is None or file.words:
                    raise file.mismatch(number + len(lists) + 1, longest[len(lists)][0])
                lists.append([])
                file.advance()
        number += len(longest)
        yield from map(list, zip(*split, strict=True))


def lists_by_rank(items: Iterable[Item]) -> Iterator[list[Item]]:
    """One file's lists. An item without a rank is a list of its own."""
    return (lists[0] for lists in side_by_side([("", items)]))


class FirstCandidates:
    """A filter of batches, in order, that leaves only the best candidate of each n-best list."""

    def __init__(self) -> None:
        self.previous: Item | None = None
        self.said = False

    def __call__(self, batch: Batch) -> Batch:
        """Faults stay."""
        return [entry for entry in batch if isinstance(entry, Fault) or not self._repeats(entry)]

    def _repeats(self, item: Item) -> bool:
        previous, self.previous = self.previous, item
        if previous is None or (isinstance(item, Sentence) and b"# rank" not in item.block):
            return False
        ranks_lower = (rank_of(item) or 0) > (rank_of(previous) or math.inf)
        repeats = ranks_lower and words_of(item) == words_of(previous)
        if repeats and not self.said:
            self.said = True
            note = "these are n-best lists, so only the first candidate of each sentence is read"
            logging.getLogger("turboparse").warning("%s: %s", item.path, note)
        return repeats

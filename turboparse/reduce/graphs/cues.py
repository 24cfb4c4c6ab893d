"""Conservative trimming: lemmas and tags that tell, without help from the labels, where a mark belongs.

A cue is an arc's label, its head's lemma or tag, and its dependent's tag. As text, each line holds a cue
and its marks, separated by tabs.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from turboparse.formats.kinds import tags
from turboparse.reduce.graphs.labels import Spelled, read_arcs, read_marks, write_marks
from turboparse.reduce.graphs.spanning import Edge
from turboparse.reduce.graphs.trimming import Mark, Walker, find_marks, is_square, marking_order
from turboparse.treebank.sentence import DEPREL, FORM, LEMMA, Sentence

# A mark is learned for a cue if right / (tried + DOUBT) reaches RELIABLE.
RELIABLE = 0.6
DOUBT = 1

Cues = dict[str, Sequence[Mark]]


def proposals(
    sentence: Sentence, spelled: Spelled, cues: Cues
) -> Iterator[tuple[int, str, Mark, Edge, Walker]]:
    """Each cued mark that would add an edge, with its word and cue. The caller adds those that it accepts."""
    cued = {
        word: found
        for word, own in cues_at(sentence, spelled)
        if (found := [cue for cue in own if cue in cues])
    }
    if not cued:
        return
    walker = Walker(spelled.edges)
    for word, square in marking_order(spelled.heads):
        for cue in cued.get(word, ()):
            for mark in cues[cue]:
                has_that_argument = mark[-1][0] == ">" and mark[-1] in walker.steps[word]
                if is_square(mark) != square or has_that_argument:
                    continue
                if edge := walker.follow(spelled.heads[word], word, mark):
                    yield word, cue, mark, edge, walker


def cues_at(sentence: Sentence, spelled: Spelled) -> Iterator[tuple[int, tuple[str, str]]]:
    lemmas = sentence.column(LEMMA if sentence.has(LEMMA) else FORM)
    word_tags, labels = tags(sentence), sentence.column(DEPREL)
    for word, head in spelled.heads.items():
        label, tag = labels[word - 1], word_tags[word - 1]
        yield (
            word,
            (f"{label}\tlemma={lemmas[head - 1]}\t{tag}", f"{label}\ttag={word_tags[head - 1]}\t{tag}"),
        )


def cued_marks(sentence: Sentence, cues: Cues) -> list[str]:
    """For each word, the marks that its cues call for."""
    marks: list[list[Mark]] = [[] for _ in range(len(sentence))]
    for word, _, mark, edge, walker in proposals(sentence, read_arcs(sentence), cues):
        marks[word - 1].append(mark)
        walker.add(edge)
    return [write_marks(own) if own else "" for own in marks]


def learn_cues(examples: Sequence[tuple[Sentence, set[Edge]]]) -> str:
    """From trimmed trees, each with all the edges of its graph."""
    spelled = [read_arcs(sentence) for sentence, _ in examples]
    seen: defaultdict[str, Counter[Mark]] = defaultdict(Counter)
    for (sentence, edges), arcs in zip(examples, spelled, strict=True):
        if marks := find_marks(arcs.heads, arcs.edges, edges.difference(arcs.edges)):
            for word, own in cues_at(sentence, arcs):
                for cue in own if word in marks else ():
                    seen[cue].update(marks[word])
    candidates: Cues = {cue: [mark for mark, count in seen[cue].most_common() if count > 1] for cue in seen}
    tried: Counter[tuple[str, Mark]] = Counter()
    right: Counter[tuple[str, Mark]] = Counter()
    for (sentence, edges), arcs in zip(examples, spelled, strict=True):
        for _, cue, mark, edge, walker in proposals(sentence, arcs, candidates):
            tried[cue, mark] += 1
            if edge in edges:
                right[cue, mark] += 1
                walker.add(edge)
    reliability = {key: right[key] / (tried[key] + DOUBT) for key in right}
    learned = defaultdict(list)
    for cue, mark in sorted(reliability, key=lambda key: (key[0], -reliability[key], key[1])):
        if reliability[cue, mark] >= RELIABLE:
            learned[cue].append(mark)
    return "".join(f"{cue}\t{write_marks(marks)}\n" for cue, marks in learned.items())


def read_cues(text: str) -> Cues:
    return {cue: read_marks(marks) for cue, _, marks in (line.rpartition("\t") for line in text.split("\n"))}

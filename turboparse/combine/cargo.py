"""What rides in MISC beside an encoded blend: the voters' unary chains, tops and frames, by vote again."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

from turboparse.errors import InputError
from turboparse.reduce.encoding import Encoding
from turboparse.reduce.graphs.encoding import FRAME, IDLE, RESTORE, TOP
from turboparse.reduce.misc import is_stamped, item_values, with_items
from turboparse.reduce.trees.encoding import TreeEncoding
from turboparse.treebank.labels import arcs_of
from turboparse.treebank.sentence import Sentence

Voters = Sequence[tuple[Sentence, float]]
Keys = list[tuple[Hashable, Hashable]]  # by node or word: a narrow key and a broad one


def _has_own_cargo(sentence: Sentence) -> bool:
    """Cargo that was made for other arcs may be gold's, left in place by another parser."""
    try:
        return is_stamped(sentence, "items")
    except InputError:
        return False


def _node_keys(encoding: TreeEncoding, sentence: Sentence) -> Keys:
    """Each node by its words and category, with and without its parent's category."""
    skeleton, count = encoding.skeleton(sentence), len(sentence)
    labels, parents = [*[""] * count, *skeleton.labels[count:], ""], skeleton.parents
    yields = [1 << word for word in range(count)] + [0] * (len(labels) - count)
    keys: Keys = []
    for node, parent in enumerate(parents):
        yields[parent] |= yields[node]
        keys.append(((yields[node], labels[node], labels[parent]), (yields[node], labels[node])))
    return keys


def _winners(wanted: Keys, ballots: list[tuple[Keys, list[str], float]]) -> list[str]:
    """For each pair of keys, the value with the most votes under its narrow key, or else its broad one."""
    votes: defaultdict[Hashable, defaultdict[str, float]] = defaultdict(lambda: defaultdict(float))
    contested = {
        key for keys, values, _ in ballots for (_, key), value in zip(keys, values, strict=True) if value
    }
    for keys, values, weight in ballots:
        for (narrow, broad), value in zip(keys, values, strict=True):
            if broad in contested:
                votes[narrow][value] += weight
                votes[broad][value] += weight
    tallies = (votes.get(narrow) or votes.get(broad) for narrow, broad in wanted)
    return [max(tally, key=tally.__getitem__) if tally else "" for tally in tallies]


def _word_keys(sentence: Sentence) -> Keys:
    return [(arc, arc[0]) for arc in enumerate(arcs_of(sentence))]


def with_cargo(blend: Sentence, voters: Voters, encoding: Encoding) -> Sentence:
    voters = [voter for voter in voters if _has_own_cargo(voter[0])]
    if not voters:
        return with_items(blend, None)
    if isinstance(encoding, TreeEncoding):
        ballots = [
            (_node_keys(encoding, one), encoding.skeleton(one).chains(), weight) for one, weight in voters
        ]
        return encoding.skeleton(blend).with_chains(_winners(_node_keys(encoding, blend), ballots))
    wanted, keys, items = _word_keys(blend), [_word_keys(one) for one, _ in voters], {}
    for layer in TOP, IDLE, FRAME, RESTORE:
        ballots = [
            (own, item_values(one, layer), weight) for own, (one, weight) in zip(keys, voters, strict=True)
        ]
        # A mark that restores an edge means something only beside the arc that it was made for.
        items[layer] = _winners([(arc, None) for arc, _ in wanted] if layer == RESTORE else wanted, ballots)
    return with_items(blend, items)

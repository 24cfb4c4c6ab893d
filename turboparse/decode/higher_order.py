"""The decoders over parts, for scores that come as full arrays.

Each array is indexed by the words of its part, as `PartScores` lists them. In a chain of siblings, the start
marker is the head itself. To score the ends of chains too, give the last axis n+3 entries in place of n+1:
entry n+1 ends a right chain and entry -1 a left one. -inf forbids a part. Scores are read as float32.
"""

from collections.abc import Mapping
from functools import partial
from typing import Any, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from turboparse.decode.batches import each, padded_trees
from turboparse.decode.decoder import Decoder
from turboparse.decode.first_order import NoTreeError, arc_matrix
from turboparse.decode.parts import ROLES, PartKind, Parts, mask
from turboparse.decode.table import DECODERS, MAX_CHART_WORDS, decoders_of

Heads = NDArray[np.intp]
Lengths = ArrayLike | None  # for a padded batch, each sentence's number of words

# A chart's steps are estimated from its arcs. For a k-best list it keeps them all in memory.
MAX_STEPS = 2e9
MAX_KEPT_STEPS = 5e7


class PartScores(TypedDict, total=False):
    siblings: ArrayLike  # [head, inner sibling, modifier]
    grandparents: ArrayLike  # [grandparent, head, modifier]
    grand_siblings: ArrayLike  # [grandparent, head, inner sibling, modifier]
    tri_siblings: ArrayLike  # [head, innermost sibling, inner sibling, modifier]
    any_siblings: ArrayLike  # [head, modifier, a modifier to its right]
    head_bigrams: ArrayLike  # [head, modifier, head of the word before the modifier]


KINDS = {name: PartKind[name.removesuffix("s").upper()] for name in PartScores.__annotations__}
# The parser's own AD3 drops arcs by a margin, which presumes the scale of its scores.
SPECS = decoders_of("decode") | {"ad3": DECODERS["ad3-certify"]}
CHAIN_KINDS = {PartKind.SIBLING, PartKind.GRAND_SIBLING, PartKind.TRI_SIBLING}


def sibling(
    scores: ArrayLike, single_root: bool = True, *, lengths: Lengths = None, **parts: Unpack[PartScores]
) -> Heads:
    """The best projective tree under arcs and `siblings` (McDonald and Pereira 2006)."""
    return best_tree("sibling", scores, single_root, parts, lengths)


def carreras(
    scores: ArrayLike, single_root: bool = True, *, lengths: Lengths = None, **parts: Unpack[PartScores]
) -> Heads:
    """The best projective tree under arcs, `siblings`, and the `grandparents` of outermost modifiers."""
    return best_tree("carreras", scores, single_root, parts, lengths)


def model0(
    scores: ArrayLike, single_root: bool = True, *, lengths: Lengths = None, **parts: Unpack[PartScores]
) -> Heads:
    """The best projective tree under arcs and `grandparents` (Koo and Collins 2010)."""
    return best_tree("model0", scores, single_root, parts, lengths)


def model1(
    scores: ArrayLike, single_root: bool = True, *, lengths: Lengths = None, **parts: Unpack[PartScores]
) -> Heads:
    """The best projective tree under arcs, `siblings`, `grandparents` and `grand_siblings`."""
    return best_tree("model1", scores, single_root, parts, lengths)


def model2(
    scores: ArrayLike, single_root: bool = True, *, lengths: Lengths = None, **parts: Unpack[PartScores]
) -> Heads:
    """Like `model1` with `tri_siblings`, but only outermost modifiers see their grandparent."""
    return best_tree("model2", scores, single_root, parts, lengths)


def hill_climb(
    scores: ArrayLike, single_root: bool = True, *, lengths: Lengths = None, **parts: Unpack[PartScores]
) -> Heads:
    """A tree, perhaps with crossing arcs, that no change of one head improves. Takes every kind of part."""
    return best_tree("climb", scores, single_root, parts, lengths)


def ad3(
    scores: ArrayLike, single_root: bool = True, *, lengths: Lengths = None, **parts: Unpack[PartScores]
) -> Heads:
    """A tree, perhaps with crossing arcs, that is the best if the relaxation is tight. Takes every part."""
    return best_tree("ad3", scores, single_root, parts, lengths)


def k_best(
    name: str,
    scores: ArrayLike,
    k: int,
    single_root: bool = True,
    *,
    lengths: Lengths = None,
    **parts: Unpack[PartScores],
) -> list[Any]:
    """Up to k distinct pairs (score, tree) of the named decoder, best first. For a batch, a list of those."""
    if k < 1:
        raise ValueError(f"k must be at least 1, not {k}")
    if lengths is not None:
        return each(partial(k_best, name, k=k, single_root=single_root), scores, lengths, parts)
    decoder, listed, _ = prepare(name, scores, single_root, parts, MAX_KEPT_STEPS)
    found = decoder.k_best(listed, k)
    if not found:
        raise NoTreeError
    return [(score, np.array(heads, dtype=np.intp)) for score, heads in found]


def best_tree(
    name: str, scores: ArrayLike, single_root: bool, arrays: Mapping[str, Any], lengths: Lengths = None
) -> Heads:
    if lengths is not None:
        return padded_trees(
            lambda one, **own: best_tree(name, one, single_root, own), scores, lengths, arrays
        )
    decoder, parts, part_scores = prepare(name, scores, single_root, arrays, MAX_STEPS)
    _, heads = decoder.best(parts)
    # Hill climbing can end on a forbidden part when it finds no way off it.
    if not heads or np.isneginf(part_scores[decoder.parts_of(parts, heads)]).any():
        raise NoTreeError
    return np.array(heads, dtype=np.intp)


def prepare(
    name: str, scores: ArrayLike, single_root: bool, arrays: Mapping[str, Any], max_steps: float
) -> tuple[Decoder, Parts, NDArray[np.float32]]:
    if name not in SPECS:
        raise ValueError(f"there is no decoder {name!r}; choose from {', '.join(SPECS)}")
    spec = SPECS[name]
    supported = [keyword for keyword, kind in KINDS.items() if spec.supports >> kind & 1]
    if unknown := sorted(arrays.keys() - supported):
        raise ValueError(f"{name} does not score {unknown[0]}, only {', '.join(['arcs', *supported])}")
    arcs = as_float32(arc_matrix(scores, spec.max_words))
    n = len(arcs) - 1
    by_kind = {KINDS[key]: checked(key, array, n) for key, array in arrays.items()}
    allowed = arcs > -np.inf
    if spec.projective or (by_kind and n <= MAX_CHART_WORDS):
        count = int(allowed.sum())
        has_grandparents = by_kind.keys() & {PartKind.GRANDPARENT, PartKind.GRAND_SIBLING}
        if count * (count if has_grandparents else n) > max_steps:
            raise ValueError(f"{count:,} arcs on {n:,} words are too many for {name}; forbid some with -inf")
    parts = Parts([np.flatnonzero(heads).tolist() for heads in allowed.T[1:]], mask(by_kind))
    by_kind[PartKind.ARC] = arcs
    gathered = {kind: gather(parts, kind, by_kind[kind]) for kind in sorted(by_kind)}
    for kind, values in gathered.items():  # Cells that stand for no part may hold anything.
        if not (values < np.inf).all():
            keyword = "scores" if kind == PartKind.ARC else f"{kind.name.lower()}s"
            raise ValueError(
                f"{keyword} holds NaN or a number too large for float32; only -inf has a meaning"
            )
    part_scores = np.concatenate(list(gathered.values()))
    parts.set_scores(part_scores.tolist())
    decoder = spec.make()
    decoder.single_root = single_root
    return decoder, parts, part_scores


def as_float32(scores: ArrayLike) -> NDArray[np.float32]:
    with np.errstate(over="ignore"):
        return np.asarray(scores, dtype=np.float32)


def checked(keyword: str, scores: ArrayLike, n: int) -> NDArray[np.float32]:
    array, shapes = as_float32(scores), [(n + 1,) * ROLES[KINDS[keyword]]]
    if KINDS[keyword] in CHAIN_KINDS:
        shapes.append((*shapes[0][:-1], n + 3))
    if array.shape not in shapes:
        wanted = " or ".join(map(str, shapes))
        raise ValueError(f"for {n} words, {keyword} needs the shape {wanted}, not {array.shape}")
    return array


def gather(parts: Parts, kind: PartKind, array: NDArray[np.float32]) -> NDArray[np.float32]:
    words = np.frombuffer(parts.packed(kind), dtype=np.intc).reshape(-1, 4).T[: ROLES[kind]]
    if array.shape[-1] == parts.n + 3:
        return np.asarray(array[tuple(words)])
    is_end = (words[-1] < 0) | (words[-1] > parts.n)
    return np.where(is_end, np.float32(0), array[tuple(words.clip(0, parts.n))])

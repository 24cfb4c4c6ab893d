import math
import random
from collections import Counter
from itertools import combinations, pairwise

import numpy as np
import pytest

from tests.models.toy import run
from turboparse.combine import clusters
from turboparse.combine.exchange import Classes

WORDS, FREE = 14, 6


def likelihood(text, classes):
    pairs = Counter(pairwise(classes[word] for word in text))
    totals = Counter(classes[word] for word in text[1:])
    return sum(n * math.log(n) for n in pairs.values()) - 2 * sum(n * math.log(n) for n in totals.values())


@pytest.mark.parametrize("seed", range(5))
def test_fuzz_no_move_and_no_other_merge_is_better(seed):
    text = [WORDS, *random.Random(seed).choices(range(WORDS + 1), k=150), WORDS]
    bigrams = Counter(pairwise(text))
    start = [*(word % FREE for word in range(WORDS)), FREE]
    model = Classes(start, FREE, *np.array(list(bigrams), np.int32).T, np.array(list(bigrams.values())))
    while model.exchange():
        pass
    classes = model.by_word()
    for word in range(WORDS):
        for other in range(FREE if classes.count(classes[word]) > 1 else 0):
            moved = [*classes[:word], other, *classes[word + 1 :]]
            assert likelihood(text, moved) <= likelihood(text, classes) + 1e-5
    for pair in model.merges():
        pairs = combinations(sorted(set(classes) - {FREE}), 2)
        merged = {(a, b): [a if c == b else c for c in classes] for a, b in pairs}
        classes = merged[pair]
        assert likelihood(text, classes) == pytest.approx(max(likelihood(text, c) for c in merged.values()))


def test_word_classes_are_found_whatever_the_chunks(monkeypatch):
    rng, kinds = random.Random(0), [["the", "The", "a"], ["cat", "dog", "hen"], ["ran", "sat"], ["12", "34"]]
    text = [list(map(rng.choice, kinds)) for _ in range(200)] + [["once"]]
    entries = clusters.induce_clusters(text, 4)
    paths = {entry.form: entry.path for entry in entries}
    assert [len({paths[form] for form in kind}) for kind in kinds] == [1] * 4
    assert len(set(paths.values())) == 4 and "once" not in paths
    assert sum(entry.tokens for entry in entries) == 800
    monkeypatch.setattr(clusters, "CHUNK_WORDS", 7)
    assert clusters.induce_clusters(text, 4) == entries


@pytest.mark.parametrize(("text", "status", "output"), [("", 1, ""), ("a b", 1, ""), ("a a", 0, "0\ta\t2\n")])
def test_tiny_texts(tmp_path, text, status, output):
    (tmp_path / "text").write_text(text)
    assert run("cluster", "--from", "tokens", tmp_path / "text", status=status).stdout == output

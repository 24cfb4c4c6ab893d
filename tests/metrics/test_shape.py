from random import Random

from tests.metrics.samples import ancestors, random_heads
from turboparse.metrics.shape import crossing_arcs, top_down


def test_crossing_arcs_follow_their_definition():
    random = Random(0)
    for _ in range(500):
        heads = random_heads(random, random.randint(1, 10))
        expected = [
            word
            for word, head in enumerate(heads, 1)
            if any(
                head not in ancestors(heads, other) for other in range(min(word, head) + 1, max(word, head))
            )
        ]
        assert crossing_arcs(heads, top_down(heads)) == expected

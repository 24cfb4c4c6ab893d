from collections import Counter
from math import sqrt

import pytest

from turboparse.metrics.counts import History, Ratio
from turboparse.metrics.significance import paired_bootstrap

ACCURACY = Ratio("accuracy", ("right",), ("all",))


def outcomes(rights):
    return History(Counter(right=right, all=1) for right in rights)


def contrast(system, other, **options):
    return paired_bootstrap(outcomes(system), outcomes(other), [ACCURACY], **options)["accuracy"]


def test_agrees_with_the_normal_approximation():
    # Of 1,000 sentences the system alone has 60 right, the other alone 40.
    found = contrast([1] * 60 + [0] * 40 + [1, 0] * 450, [0] * 60 + [1] * 40 + [1, 0] * 450)
    error = 100 * sqrt((0.1 - 0.02**2) / 1000)
    assert found.difference == pytest.approx((2, 2 - 1.96 * error, 2 + 1.96 * error), abs=0.15)
    assert found.system == pytest.approx((51, 47.9, 54.1), abs=0.2)
    assert found.p == pytest.approx(0.051, abs=0.01)


def test_a_system_does_not_differ_from_itself():
    found = contrast([1, 0] * 20, [1, 0] * 20, samples=200)
    assert (found.difference, found.p) == ((0, 0, 0), 1)


def test_the_seed_decides_and_the_order_of_systems_does_not():
    first, second = [1, 0, 1] * 30, [1, 0] * 45
    runs = [contrast(first, second, samples=200, seed=seed) for seed in (1, 1, 2)]
    assert runs[0] == runs[1] != runs[2]
    assert contrast(second, first, samples=200).p == runs[0].p


def test_a_ratio_of_nothing_has_no_result():
    assert paired_bootstrap(History([Counter()]), outcomes([1]), [ACCURACY], samples=100) == {}


def test_a_count_that_first_occurs_late_is_zero_before():
    late = History([Counter(all=1)] * 3 + [Counter(all=1, right=1)])
    assert paired_bootstrap(late, outcomes([0, 0, 0, 1]), [ACCURACY], samples=100)["accuracy"].p == 1
    assert late.totals == {"all": 4, "right": 1}

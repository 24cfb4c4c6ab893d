"""What `eval` does with its files."""

import logging
import os
from collections.abc import Sequence

from turboparse.errors import InputError, TurboparseError
from turboparse.formats import Reader
from turboparse.formats.lists import has_lists, lists_by_rank, name_of
from turboparse.metrics.constituency import ConstituentScorer
from turboparse.metrics.evalb import ParameterScorer
from turboparse.metrics.evalb_layout import evalb_report
from turboparse.metrics.files import Settings, prepare
from turboparse.metrics.oracle import Oracle
from turboparse.metrics.parameters import Dialect, read_parameters
from turboparse.metrics.punctuation import Rule
from turboparse.metrics.report import Report, evaluate


def evaluation(
    readers: Sequence[Reader],
    *,
    punct: Rule | None = None,
    keep_functions: bool = False,
    prm: str | os.PathLike[str] | None = None,
    prm_dialect: Dialect | None = None,
    evalb: bool = False,
    graphs: bool = False,
    breakdown: bool = False,
    oracle: bool = False,
    samples: int = 10_000,
    seed: int = 1,
) -> Report:
    """The readers are of gold, the system, and perhaps another system to test it against."""
    if prm_dialect and not prm:
        raise TurboparseError("--prm-dialect needs --prm")
    if evalb and (breakdown or readers[2:]):
        raise TurboparseError("EVALB's layout has no place for --breakdown or --against")
    if punct not in (None, "tag", "form", "none"):
        raise TurboparseError(f"--punct must be one of tag, form, none, not {punct!r}")
    parameters = read_parameters(os.fspath(prm), prm_dialect) if prm else None
    ranked = [bool(readers[0].format) and has_lists(reader) for reader in readers]
    if ranked[0]:
        raise InputError(name_of(readers[0]), 0, "gold is an n-best list; name the gold file first")
    scorer, streams = prepare(readers, Settings(punct, keep_functions, parameters, graphs))
    if ranked[2:] == [True]:
        streams[2] = (candidates[0] for candidates in lists_by_rank(streams[2]))
    if lists := Oracle(scorer) if oracle or ranked[1] else None:
        streams[:2] = lists.watch((name_of(readers[0]), streams[0]), (name_of(readers[1]), streams[1]))
    if not evalb:
        report = evaluate(scorer, *streams, details=breakdown, samples=samples, seed=seed)
        report.sections += [lists.section()] if lists else []
    elif isinstance(scorer, ConstituentScorer | ParameterScorer):
        report = evalb_report(scorer, *streams)
    else:
        raise TurboparseError("--evalb is for constituent trees")
    for warning in report.warnings:
        logging.getLogger("turboparse").warning(warning)
    return report

"""The faults within the columns of a CoNLL-U sentence, and those against the inventories of UD 2."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache, partial

from turboparse.metrics import ud
from turboparse.metrics.alignment import first_difference
from turboparse.treebank.sentence import DEPS, FEATS, UPOS, Sentence
from turboparse.treebank.shape import Inspection

FEATURE = re.compile(r"[^=]+=.+")
UD_FEATURE = re.compile(r"[A-Z][A-Za-z0-9]*(\[[a-z0-9]+\])?=[A-Z0-9][A-Za-z0-9]*(,[A-Z0-9][A-Za-z0-9]*)*")
UD_RELATION = re.compile(r"[a-z]+(:[a-z]+)?")


def check_content(sentence: Sentence, inspection: Inspection, universal: bool) -> None:
    # Older treebanks keep their own morphology, such as 3.Sg, when they are converted.
    if universal or "=" in "".join(sentence.column(FEATS)) or ud.TAGS.issuperset(sentence.column(UPOS)):
        inspection.check_values(FEATS, _FEATURE_FAULTS[universal])
    inspection.check_root_labels()
    inspection.findings.extend(_text_faults(sentence, inspection, universal))
    if universal:
        inspection.check_rows(_WORD_FAULTS)
        inspection.check_values(DEPS, _ENHANCED_FAULTS)
        for key in "sent_id", "text":
            if not sentence.comment(key):
                inspection.findings.append((0, f"UD needs a comment `# {key} = …`"))


def _feature_faults(universal: bool, value: str) -> Iterator[str]:
    features = value.split("|")
    for feature in features:
        if not FEATURE.fullmatch(feature):
            yield f"FEATS has {feature[:40]!r}, expected Name=Value"
        elif universal and not UD_FEATURE.fullmatch(feature):
            yield f"FEATS has {feature[:40]!r}, but UD's names and values are capitalised letters and digits"
    names = Counter(feature.partition("=")[0] for feature in features if "=" in feature)
    for name in (name for name, count in names.items() if count > 1):
        yield f"FEATS has {name[:40]} twice; join its values with a comma"
    if universal and features != sorted(features, key=str.lower):
        yield "FEATS is not in alphabetical order"


def _word_faults(is_word: bool, is_root: bool, tag: str, relation: str) -> Iterator[str]:
    if tag not in ud.TAGS and (is_word or tag != "_"):
        yield f"UPOS is {tag[:40]!r}, which is not a tag of UD"
    if is_word and not (UD_RELATION.fullmatch(relation) and ud.without_subtype(relation) in ud.RELATIONS):
        yield f"DEPREL is {relation[:40]!r}, which is not a relation of UD"
    elif is_root and ud.without_subtype(relation) != "root":
        yield f"HEAD is 0, so DEPREL must be root and not {relation[:40]}"


def _enhanced_faults(deps: str) -> Iterator[str]:
    for arc in deps.split("|"):
        if (label := arc.partition(":")[2]) and label.partition(":")[0] not in ud.ENHANCED_RELATIONS:
            yield f"DEPS has {label[:40]!r}, which is not a relation of UD"


def _remembered(faults: Callable[..., Iterator[str]]) -> Callable[..., tuple[str, ...]]:
    return lru_cache(maxsize=1 << 13)(lambda *values: tuple(faults(*values)))


_FEATURE_FAULTS = [_remembered(partial(_feature_faults, universal)) for universal in (False, True)]
_WORD_FAULTS, _ENHANCED_FAULTS = _remembered(_word_faults), _remembered(_enhanced_faults)


def _text_faults(sentence: Sentence, inspection: Inspection, universal: bool) -> Iterator[tuple[int, str]]:
    """Only UD demands that the spaces agree too."""
    text, spaced = sentence.comment("text"), inspection.spaced_tokens()
    if text is None or text == spaced.rstrip():
        return
    for space in ("", " ") if universal else ("",):
        said, spelt = space.join(text.split()), space.join(spaced.split())
        if said != spelt:
            ours, theirs = first_difference(said, spelt)
            source = "the words and their SpaceAfter give" if space else "the words, spaces aside, give"
            lines = sentence.block.decode().split("\n")
            line = next(n for n, row in enumerate(lines) if row[1:].partition("=")[0].strip() == "text")
            yield line, f"`# text` has {ours!r} but {source} {theirs!r}"
            return

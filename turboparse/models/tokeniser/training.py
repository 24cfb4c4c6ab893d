"""Training the tokeniser on the text that a treebank's tokens and spacing spell out."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from os.path import commonprefix

import numpy as np

from turboparse.atoms.edits import Mode, lowered, pack
from turboparse.atoms.spelling import form_hash
from turboparse.learn.loop import Recipe, Trainer, table_bits
from turboparse.models.spelling.component import Spelling
from turboparse.models.tokeniser.component import EDITION, Tokeniser
from turboparse.models.tokeniser.lexicon import SEEN, Counts, Lexicon, count_places
from turboparse.models.tokeniser.search import (
    ENDS_SENTENCE,
    ENDS_TOKEN,
    SCRIPT,
    Examples,
    Kind,
    Segmenter,
    kind_of,
    script_of,
)
from turboparse.models.tokeniser.spacing import UNSPACED_SCRIPTS, Token, Tokens, running_text, spelt_out
from turboparse.models.tokeniser.templates import LATTICE_TEMPLATES, TEMPLATES
from turboparse.score.weights import Weights
from turboparse.treebank.passage import Passage
from turboparse.treebank.sentence import FORM, Sentence

OFTEN = 3  # what was seen less may be an accident
PRODUCTIVE = 3  # an expansion applies to new words once it was seen with this many stems
TELLING_STEM = 3  # letters; a shorter stem may use a script, but is no evidence for it
OPENS_OFTEN = 0.002  # of all sentences
MAIN_SCRIPT = 0.1  # of all tokens
FOLDS = 10
SENTENCES_A_PASSAGE = 4
MOST_TEXT = 20_000_000  # characters
STARTS_PARAGRAPH = re.compile(rb"\n# ?new(par|doc)\b")

Script = tuple[Mode, str, str, str, str]
Fused = tuple[str, tuple[str, ...]]  # a token and its words, in lower case


def _inner_boundaries(sentences: Tokens) -> tuple[list[str], list[str]]:
    """The scripts that are written without spaces, and the onsets of tokens within other scripts' words."""
    places = Counter(
        (left.form[-1], right.form[0], left.spaced)
        for tokens in sentences
        for left, right in pairwise(tokens)
    )
    starts: Counter[str] = Counter()
    balance: Counter[str] = Counter()
    joined = set()
    for (before, after, spaced), count in places.items():
        if after.isalpha() and (before.isalpha() or kind_of(before) == Kind.MARK):
            starts[script_of(after)] += count
            balance[script_of(after)] += -count if spaced else 10 * count
            if not spaced:
                joined.add((before, after))
    # Latin letters amid Chinese have no spaces around them, and yet their words are whole.
    least = MAIN_SCRIPT * starts.total()
    unspaced = {script for script in +balance if script in UNSPACED_SCRIPTS or starts[script] >= least}
    if unspaced & {"CJK", "KATAKANA"}:
        unspaced |= {"IDEOGRAPHIC", "KATAKANA-HIRAGANA"}  # 々 and ー, which begin no word
    joined = {pair for pair in joined if unspaced.isdisjoint(map(script_of, pair))}
    onsets = {
        lowered(spelt_out(tokens[place : place + 3]).split()[0][:3])
        for tokens in sentences
        for place, token in enumerate(tokens[:-1], 1)
        if not token.spaced and (token.form[-1], tokens[place].form[0]) in joined
    }
    return sorted(unspaced), sorted(onsets)


def _bridges(sentences: Tokens, unspaced: list[str]) -> list[int]:
    spaced = (token.form.split() for tokens in sentences for token in tokens if " " in token.form)
    pairs = Counter(
        16 * kind_of(left[-1], unspaced) + kind_of(right[0], unspaced)
        for parts in spaced
        for left, right in pairwise(parts)
    )
    return sorted(pair for pair, count in pairs.items() if count >= OFTEN)


def _expansions(form: str, words: tuple[str, ...]) -> Iterator[tuple[Script, str]]:
    """Each way to see one of the words as a stem that stands in the token, and that stem."""
    for place, word in enumerate(words):
        start = form.find(word[:3]) if place else 0
        stem = commonprefix([form[start:], word])
        if start >= 0 and stem[:1].isalpha() and stem != form:
            before = "".join(f"{other}\t" for other in words[:place])
            after = "\t".join([word[len(stem) :], *words[place + 1 :]])
            yield (Mode.KEPT, form[:start], form[start + len(stem) :], before, after), stem


def _key(token: Token) -> Fused:
    return lowered(token.form), tuple(map(lowered, token.words))


def _scripts(sentences: Tokens) -> dict[Fused, Script]:
    """The most general script for each multiword token."""
    fused = dict.fromkeys(_key(token) for tokens in sentences for token in tokens if token.words)
    stems = defaultdict(set)
    for key in fused:
        for script, stem in _expansions(*key):
            if len(stem) >= TELLING_STEM:
                stems[script].add(stem)
    scripts: dict[Fused, Script] = {}
    for form, words in fused:
        # What precedes an ending need not be a word, as in 747's.
        ending: Script = Mode.KEPT, "", form.removeprefix(words[0]), "", "\t".join(["", *words[1:]])
        options = [script for script, _ in _expansions(form, words)] + [ending] * (
            0 < len(ending[2]) < len(form)
        )
        general = [script for script in options if len(stems[script]) >= PRODUCTIVE]
        whole: Script = Mode.ABSENT, "", form, "", "\t".join(words)
        scripts[form, words] = max(general, key=lambda script: len(stems[script]), default=whole)
    return scripts


def _passages(sentences: Sequence[Sentence]) -> Iterator[range]:
    """Runs of sentences within paragraphs. They overlap by one, so that each sentence's end is in one."""
    starts = [number for number, one in enumerate(sentences) if STARTS_PARAGRAPH.search(b"\n" + one.block)]
    for start, end in pairwise(sorted({0, *starts, len(sentences)})):
        for first in range(start, max(end - 1, start + 1), SENTENCES_A_PASSAGE):
            yield range(first, min(first + SENTENCES_A_PASSAGE + 1, end))


def _examples(sentences: Sequence[Sentence], tokens: Tokens, scripts: dict[Fused, int]) -> Examples:
    examples = Examples()
    for passage in _passages(sentences):
        text = "".join([spelt_out(tokens[number]) for number in passage])
        marks, last = [0] * len(text), -1
        for number in passage:
            for token in tokens[number]:
                last += len(token.form)
                marks[last] = ENDS_TOKEN + SCRIPT * (scripts[_key(token)] + 1) if token.words else ENDS_TOKEN
                last += token.spaced
            marks[last - token.spaced] += ENDS_SENTENCE
        examples.add(text, marks, passage[len(passage) // 2] * FOLDS // len(tokens))
    return examples


def _openers(sentences: Tokens) -> list[int]:
    counts = Counter(form_hash(tokens[0].form) for tokens in sentences)
    return [form for form, count in counts.items() if count >= max(OFTEN, OPENS_OFTEN * len(sentences))]


def _abbreviations(sentences: Tokens) -> set[str]:
    """Words with a full stop that the treebank never parts from them, and that never end its sentences."""
    seen = Counter(token.form for tokens in sentences for token in tokens if token.form[-1] == ".")
    found = {form for form, count in seen.items() if count > 1 and form[0].isalpha() and not form.isupper()}
    for tokens in sentences:
        found.discard(tokens[-1].form)
        found -= {left.form + "." for left, right in pairwise(tokens) if right.form == "."}
    return found | {form.capitalize() for form in found if form.islower() and len(form) > 2}


def _read(paragraphs: Iterable[str], tokeniser: Tokeniser, spelling: Spelling) -> Iterator[list[str]]:
    """Each sentence's forms in the model's spelling, as far as MOST_TEXT."""
    room = MOST_TEXT
    for paragraph in paragraphs:
        if (text := spelling.worker().text(paragraph[:room])[0]).strip():
            yield from (one.column(FORM) for one in tokeniser.worker().tokenise([Passage(text)]))
        if (room := room - len(paragraph)) <= 0:
            return


def train_tokeniser(
    sentences: Sequence[Sentence],
    spelling: Spelling,
    trainer: Trainer,
    abbreviations: Iterable[str] = (),
    text: Iterable[str] = (),
) -> Tokeniser:
    """The sentences are as they were typed.

    `text` is raw paragraphs, of which the first MOST_TEXT characters are read. A first tokeniser splits
    them, to count how often each word has a capital, and begins or ends a sentence.
    """
    sentences, tokens = running_text(sentences, spelling)
    unspaced, onsets = _inner_boundaries(tokens)
    scripts = _scripts(tokens)
    numbers = {script: number for number, script in enumerate(dict.fromkeys(scripts.values()))}
    examples = _examples(sentences, tokens, {key: numbers[script] for key, script in scripts.items()})
    cuts = [-(-fold * len(tokens) // FOLDS) for fold in range(FOLDS + 1)]
    lexicon = Lexicon([tokens[start:end] for start, end in pairwise(cuts)], unspaced)
    blank = Tokeniser(
        unspaced,
        onsets,
        _bridges(tokens, unspaced),
        pack(numbers),
        lexicon=np.zeros((0, 2), np.uint32),
        templates=TEMPLATES | LATTICE_TEMPLATES if unspaced else TEMPLATES,
        weights=Weights.zeros(8),
        spelling=replace(spelling, lemmas={}),
        abbreviations=sorted(_abbreviations(tokens).union(abbreviations)),
        openers=_openers(tokens),
        edition=EDITION,
    )
    size = sum(map(len, tokens))
    epochs = min(max(400_000 // max(size, 1), 4), 8)
    recipe = Recipe(table_bits(8 * size, 14, 19), epochs, rate=0.3, dropout=0.3)

    def fit(name: str, counts: Counts) -> Tokeniser:
        keys, (*by_fold, whole) = lexicon.tables(counts)
        examples.use_lexicons(keys, by_fold)
        weights = trainer.fit(name, lambda: Segmenter(blank, examples), range(len(examples)), recipe)
        return replace(blank, lexicon=np.stack([keys, whole], 1), weights=weights)

    tokeniser = fit("tokeniser", count_places([]))
    counts = count_places(_read(text, tokeniser, spelling))
    return fit("tokeniser, with text", counts) if counts[SEEN] else tokeniser

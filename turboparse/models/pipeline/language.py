"""Whether a text is English, for when nobody chose the English model."""

from collections import Counter
from typing import Any

from turboparse.treebank.sentence import FORM, Sentence

SAMPLE_WORDS = 300  # from the start of each file
LEAST_UNKNOWN = 4
# Common in English and in hardly any other language. Each outweighs several unknown words.
TELLING = "the and of that with this you your have has are were which from they what how when or not it"
TELLING_WEIGHT = 4
END_OF_LATIN = "\u0370"
HEADLINE = 12  # words; a longer sentence in capitals is more than names
ENDINGS = ("ed", "ing", "ly", "ness", "ous", "ies")
REMEDIES = {
    "sentence": "make one with `turboparse get LANGUAGE` or `train` and name it with -m, "
    "or insist with `-m en`",
    "tree": "`train` one on constituent trees and name it with -m, or insist with `-m en-trees`",
}


class LanguageJudge:
    """Names, numbers and code are unknown in any language, so it counts only words of small letters."""

    def __init__(self, spelling: Any, tokeniser: Any, kind: str, first: Sentence) -> None:
        self.remedy = REMEDIES[kind]
        self.read, self.knows, self.telling = spelling.read, tokeniser.knows, TELLING.split()
        self.unknown: set[str] = set()  # A line such as `lol lol lol lol` is no evidence of a language.
        self.known = self.weight = 0
        self.letters: Counter[bool] = Counter()  # by whether they are Latin

    def see(self, sentence: Sentence) -> bool:
        forms = self.read([sentence])[0].column(FORM)
        text = "".join(forms)
        self.letters.update(letter < END_OF_LATIN for letter in text if letter.isalpha())
        for form in map(str.lower, forms) if text.isupper() and len(forms) > HEADLINE else forms:
            self.weight += TELLING_WEIGHT * (form.lower() in self.telling)
            is_word = form.isalpha() and len(form) > 1 if form.isascii() else form[0].isalpha()
            if is_word and form == form.lower():
                if self.knows(form) or (form.isascii() and form.endswith(ENDINGS)):
                    self.known += 1
                else:
                    self.unknown.add(form)
        return self.known + len(self.unknown) >= SAMPLE_WORDS

    def doubts(self) -> bool:
        if self.letters[False] > max(LEAST_UNKNOWN, 2 * self.letters[True]):
            return True
        return len(self.unknown) >= self.weight + max(LEAST_UNKNOWN, self.known * 0.6)

    def decide(self, first: Sentence) -> None:
        raise first.error(f"this does not look like English, and no model was named; {self.remedy}")

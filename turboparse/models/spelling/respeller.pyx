"""Text and words in a model's spelling: the table's replacements, longest first, and then NFC.

Every double quote then becomes “ or ”. Its place decides which, since languages disagree on the shapes.
"""

cimport cython
from cpython.unicode cimport PyUnicode_4BYTE_KIND, PyUnicode_FromKindAndData
from cython.operator cimport dereference
from libc.stdint cimport uint32_t
from libc.string cimport strchr
from libcpp.utility cimport pair

from turboparse.atoms.characters cimport decode
from turboparse.treebank.fields cimport same
from turboparse.treebank.rewrites cimport Rewrites, hold, rewritten
from turboparse.treebank.sentence cimport COLUMNS, FORM, LEMMA, Sentence, field, is_blank, rewrite

from unicodedata import category, is_normalized, normalize

# Traits of a character. A MARK may compose with what it follows; what is UNSTABLE changes even alone.
cdef enum:
    MET = 1
    STARTS_KEY = 2
    MARK = 4
    UNSTABLE = 8
    NOT_ASCII = 16

cdef enum Look:
    NO_QUOTE, NEUTRAL, OPENING, CLOSING

cdef enum:
    PLANE = 1 << 16  # characters past the first plane are met afresh each time
    REMEMBERED = 1 << 17  # words; then the cache starts afresh
    FIRST_UNSPACED = 0x2e80

LOOKS = {'"': NEUTRAL, "“": OPENING, "”": CLOSING}
cdef Field OPENING_QUOTE = Field(b"\xe2\x80\x9c", 3), CLOSING_QUOTE = Field(b"\xe2\x80\x9d", 3)  # “ ”


cdef inline bint is_among(Field word, const char* marks) noexcept nogil:
    return word.size == 1 and strchr(marks, word.text[0]) != NULL


cdef Py_UCS4 directed(Py_UCS4 before, Py_UCS4 quote, Py_UCS4 after, Py_UCS4 previous_quote):
    """In running text a quote leans on what it encloses."""
    cdef bint free_before = before.isspace() or before in "([{—"
    cdef bint free_after = after.isspace() or after in ".,;:!?)]—"
    if free_before != free_after:
        return "“" if free_before else "”"
    cdef bint in_word = before.isalnum() and after.isalnum() and max(<int>before, <int>after) < FIRST_UNSPACED
    if quote != '"' or in_word:
        return quote
    return "”" if previous_quote == "“" else "“"


@cython.final
cdef class Respeller:
    """For one thread."""

    def __init__(self, str replacements not None, dict in_words not None, dict lemmas=None):
        self.by_first, self.in_words = {}, str.maketrans(in_words)
        self.traits.resize(PLANE)
        for line in replacements.split("\n"):
            key, value = line.split("\t")
            self.by_first.setdefault(key[:1], []).append((key, value))
        for key, value in (lemmas or {}).items():
            self.lemmas[key.encode()] = value.encode()
        for character in range(0x80):
            self.traits_of(character)
        written = [*in_words.values(), *(lemmas or {}).values()]
        if "" in self.by_first or "" in written or any([mark in "".join(written) for mark in "\t\n"]):
            raise ValueError("the spelling has an empty text, a tab or a line break")

    cdef int traits_of(self, unsigned character) except -1 nogil:
        cdef int found = self.traits[character] if character < PLANE else 0
        if not found:
            with gil:
                text = chr(character)
                is_mark = category(text)[0] == "M" or "\u1160" <= text <= "\u11ff" or text in "\uff9e\uff9f"
                found = MET | MARK * is_mark | UNSTABLE * (not is_normalized("NFC", text))
                found |= STARTS_KEY * (text in self.by_first or text in LOOKS or character in self.in_words)
            if character < PLANE:
                self.traits[character] = found
        return found

    cdef str respell(self, str text, vector[int]& origins):
        """Character v of the result comes from text[origins[v]:origins[v + 1]].

        Where one character becomes several, they share an origin. What is deleted joins the character
        before it, or after white space the next.
        """
        cdef vector[Py_UCS4] result
        cdef int at = 0, size = len(text), end, start = 0, following
        cdef int doubtful = STARTS_KEY if is_normalized("NFC", text) else STARTS_KEY | UNSTABLE | MARK
        cdef Py_UCS4 character
        cdef str cluster
        origins.clear()
        while at < size:
            character, end, cluster = text[at], at + 1, None
            following = self.traits_of(text[end]) & MARK if end < size else 0
            if (self.traits_of(character) | following) & doubtful:
                cluster, end = replacement(self.by_first, text, at)
                while end < size and self.traits_of(text[end]) & MARK and not character.isspace():
                    marks, end = replacement(self.by_first, text, end)
                    cluster += marks
            if cluster is None or cluster == text[at:end] == normalize("NFC", cluster):
                for at in range(at, end):
                    origins.push_back(at if text[at].isspace() else min(start, at))
                    result.push_back(text[at])
                    start = at + 1
            else:
                for character in normalize("NFC", cluster):
                    origins.push_back(at if character.isspace() else start)
                    result.push_back(character)
                start = end if cluster or not (result.empty() or result.back().isspace()) else start
            at = end
        origins.push_back(size)
        return PyUnicode_FromKindAndData(PyUnicode_4BYTE_KIND, result.data(), result.size())

    cdef str running_text(self, str text, vector[int]& origins):
        """For a tokeniser. A hyphen between spaces is a dash, and text that would vanish stays as it is."""
        cdef vector[Py_UCS4] result
        cdef Py_UCS4 character, quote = 0
        cdef size_t at
        respelled = self.respell(text, origins)
        if not respelled.strip():
            origins = list(range(len(text) + 1))
            return text
        for character in f" {respelled} ":
            result.push_back(character)
        for at in range(1, result.size() - 1):
            if result[at] in '"“”':
                result[at] = quote = directed(result[at - 1], result[at], result[at + 1], quote)
            elif result[at] == "-" and result[at - 1].isspace() and result[at + 1].isspace():
                result[at] = "—"
        return PyUnicode_FromKindAndData(PyUnicode_4BYTE_KIND, result.data() + 1, result.size() - 2)

    def text(self, str text not None):
        """Running text in the model's spelling, and the `origins` of `respell`."""
        cdef vector[int] origins
        return self.running_text(text, origins), origins

    def word(self, str word not None):
        return self.entry(word)[1:].decode()

    cdef bytes entry(self, str word):
        """For `known`: the word's Look in one byte, and its respelling."""
        cdef vector[int] origins
        respelled = self.respell(word, origins).strip(" ") or word
        return (chr(LOOKS.get(respelled, NO_QUOTE)) + respelled.translate(self.in_words)).encode()

    cdef int look_up(self, Field* word) except -1 nogil:
        """Point the word at its respelling, and return its Look."""
        cdef string value
        cdef int at, traits = 0
        cdef uint32_t letter
        for at in range(word.size):
            letter = <unsigned char>word.text[at]
            traits |= self.traits[letter] if letter < 0x80 else NOT_ASCII
        if traits & NOT_ASCII:
            decode(word[0], self.letters)
            traits = 0
            for letter in self.letters:
                traits |= self.traits_of(letter)
        if traits <= MET:
            return NO_QUOTE
        self.key.assign(word.text, word.size)
        found = self.known.find(self.key)
        if found == self.known.end():
            with gil:
                value = self.entry(self.key.decode())
            found = self.known.insert(pair[string, string](self.key, value)).first
        word[0] = Field(dereference(found).second.data() + 1, dereference(found).second.size() - 1)
        return dereference(found).second[0]

    cdef bint read(self, const Words* words) except -1 nogil:
        """Fill `forms` and `given_lemmas`, and return whether any may differ from the sentence's."""
        cdef bint changed = False, quotes = False
        cdef int word
        if self.known.size() > REMEMBERED:
            self.known.clear()
        self.forms.resize(words.count)
        self.given_lemmas.resize(words.count)
        self.looks.resize(words.count)
        for word in range(words.count):
            self.forms[word], self.given_lemmas[word] = field(words, word, FORM), field(words, word, LEMMA)
            self.looks[word] = self.look_up(&self.forms[word])
            quotes |= self.looks[word] != NO_QUOTE
            self.look_up(&self.given_lemmas[word])
        if quotes:
            self.direct_quotes()
            return True
        for word in range(words.count):
            if self.forms[word].text != field(words, word, FORM).text:
                changed |= not same(self.forms[word], field(words, word, FORM))
            if self.given_lemmas[word].text != field(words, word, LEMMA).text:
                changed |= not same(self.given_lemmas[word], field(words, word, LEMMA))
        return changed

    cdef bint are_nested(self) noexcept nogil:
        """Whether the quotes, as they look, pair up like brackets."""
        cdef int depth = 0, look
        for look in self.looks:
            depth += (look == OPENING) - (look == CLOSING)
            if depth < 0 or look == NEUTRAL:
                return False
        return depth == 0

    cdef void direct_quotes(self) noexcept nogil:
        """Words have no spacing, so the neighbours decide, then the number of quotes, and last the look."""
        cdef int count = self.looks.size(), left = 0, word
        cdef bint nested = self.are_nested(), opens = False
        for word in range(count):
            left += self.looks[word] != NO_QUOTE
        for word in range(count):
            if self.looks[word] == NO_QUOTE:
                continue
            if nested:
                opens = self.looks[word] == OPENING
            elif word == 0 or word == count - 1:
                opens = word == 0
            elif is_among(self.forms[word + 1], ".,;:!?)") or is_among(self.forms[word - 1], "([:"):
                opens = not is_among(self.forms[word + 1], ".,;:!?)")
            elif opens or left % 2 == 0:
                opens = not opens
            else:
                opens = self.looks[word] != CLOSING and not is_among(
                    self.forms[word - 1], ".!?" if self.looks[word] == OPENING else ".!?,")
            self.forms[word], left = OPENING_QUOTE if opens else CLOSING_QUOTE, left - 1

    def changes(self, sentences):
        """The place of each sentence that the model spells otherwise, and that sentence as it sees it."""
        cdef Rewrites batch
        cdef list held = hold(batch, sentences)
        cdef size_t n
        with nogil:
            for n in range(batch.inputs.size()):
                if self.read(batch.inputs[n]):
                    write(batch.inputs[n], self.forms, self.given_lemmas, batch.blocks[n], batch.starts[n])
        results = rewritten(batch, held)
        return [(n, results[n]) for n in range(batch.blocks.size()) if not batch.blocks[n].empty()]

    def restore(self, Sentence result not None, Sentence original not None):
        """With the original's forms and lemmas. A predicted lemma is written as in the treebank."""
        cdef int count = result.words.count, word
        cdef Field form, lemma
        cdef string block
        cdef vector[int] starts
        if original.words.count != count:
            raise ValueError("the sentences differ in length")
        self.forms.resize(count)
        self.given_lemmas.resize(count)
        for word in range(count):
            form, lemma = field(&original.words, word, FORM), field(&original.words, word, LEMMA)
            if is_blank(lemma):
                lemma = field(&result.words, word, LEMMA)
                if not same(form, field(&result.words, word, FORM)) or lemma.text[0] == c'"':
                    self.key.assign(form.text, form.size).append(b"\t").append(lemma.text, lemma.size)
                    found = self.lemmas.find(self.key)
                    if found == self.lemmas.end():
                        found = self.lemmas.find(self.key.assign(lemma.text, lemma.size))
                    if found != self.lemmas.end():
                        lemma = Field(dereference(found).second.data(), dereference(found).second.size())
            self.forms[word], self.given_lemmas[word] = form, lemma
        write(&result.words, self.forms, self.given_lemmas, block, starts)
        return result.derive(block, starts)


cdef tuple replacement(dict by_first, str text, int at):
    """What stands for the longest key at this place, or else the character itself; and where that ends."""
    cdef str key
    found, end = text[at], at
    for key, value in by_first.get(found, ()):
        if at + len(key) > end and text.startswith(key, at):
            found, end = value, at + len(key)
    return found, max(end, at + 1)


cdef int write(const Words* words, vector[Field]& forms, vector[Field]& lemmas, string& block,
               vector[int]& starts) except -1 nogil:
    cdef const Field* columns[COLUMNS]
    cdef int column
    for column in range(COLUMNS):
        columns[column] = forms.data() if column == FORM else lemmas.data() if column == LEMMA else NULL
    return rewrite(words, columns, True, block, starts)

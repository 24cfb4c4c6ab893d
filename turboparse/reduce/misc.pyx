"""What rides in MISC beside the arcs, and the stamp that ties it to those arcs."""

from libc.stdint cimport uint32_t
from libcpp.string cimport string
from libcpp.vector cimport vector

from turboparse.treebank.fields cimport append_other_items, as_misc, find_item, starts_with
from turboparse.treebank.texts cimport append_text
from turboparse.treebank.sentence cimport COLUMNS, DEPREL, HEAD, MISC, Field, Sentence, Words, field, rewrite

from turboparse.treebank.sentence import ANALYSIS_PREFIX

cdef string PREFIX = ANALYSIS_PREFIX.encode()
cdef string STAMP = PREFIX + <string>b"Arcs="
cdef string PROBABILITY = PREFIX + <string>b"Prob="
cdef const char* HEX = b"0123456789abcdef"


cdef int append_checksum(const Words* words, string& digits) except -1 nogil:
    """FNV-1a over every HEAD and DEPREL, in eight hexadecimal digits."""
    cdef uint32_t state = 2166136261U
    cdef Field head
    cdef int word, i
    for word in range(words.count):
        head = field(words, word, HEAD)
        # DEPREL follows HEAD, so one run covers both and their tabs.
        for i in range(head.size + field(words, word, DEPREL).size + 2):
            state = (state ^ <unsigned char>head.text[i]) * 16777619U
    for i in range(8):
        digits.push_back(HEX[state >> 4 * i & 15])


cdef int write_items(
    const Words* words, const string* items, bint keep_probabilities, string& block, vector[int]& starts
) except -1 nogil:
    """Rewrite the sentence with items[word] and a stamp in place of the old analysis in MISC.

    Each item is followed by a bar. With NULL for items, only remove the old analysis.
    """
    cdef vector[string] texts = vector[string](words.count)
    cdef vector[Field] misc = vector[Field](words.count)
    cdef const Field* columns[COLUMNS]
    cdef Field probability
    cdef int word, column
    for word in range(words.count):
        append_other_items(field(words, word, MISC), PREFIX, texts[word])
        if items != NULL:
            texts[word].append(items[word])
            if word == 0:
                append_checksum(words, texts[word].append(STAMP))
                texts[word].push_back(c"|")
        if keep_probabilities:
            probability = find_item(words, word, PROBABILITY.c_str())
            if probability.size >= 0:
                texts[word].append(PROBABILITY).append(probability.text, probability.size).push_back(c"|")
        misc[word] = as_misc(texts[word])
    for column in range(COLUMNS):
        columns[column] = misc.data() if column == MISC else NULL
    rewrite(words, columns, True, block, starts)


def with_items(Sentence sentence not None, items, bint keep_probabilities=False):
    """A copy with {key: a value a word, "" for none} and a stamp in place of its old analysis in MISC.

    None removes the analysis and adds no stamp. Values must be escaped.
    `keep_probabilities` is for arcs that the parser has just written.
    """
    cdef vector[string] joined = vector[string](sentence.words.count)
    cdef string block, start
    cdef vector[int] starts
    cdef int word
    for key, values in (items or {}).items():
        start, text = f"{ANALYSIS_PREFIX}{key}=".encode(), "".join(values)
        if len(values) != len(sentence) or "|" in text or "\t" in text or "\n" in text:
            raise ValueError(f"{key} needs one value a word, without |, tabs or line breaks")
        for word, value in zip(range(sentence.words.count), values) if text else ():
            if value:
                append_text(joined[word].append(start), value)
                joined[word].push_back(c"|")
    write_items(&sentence.words, <string*>NULL if items is None else joined.data(), keep_probabilities,
                block, starts)
    return sentence.derive(block, starts)


def item_values(Sentence sentence not None, str key):
    """Each word's value for this key, "" for none."""
    cdef bytes start = f"{ANALYSIS_PREFIX}{key}=".encode()
    cdef Field value
    cdef int word
    values = []
    for word in range(sentence.words.count):
        value = find_item(&sentence.words, word, start)
        values.append(value.text[:value.size].decode() if value.size > 0 else "")
    return values


def is_stamped(Sentence sentence not None, str cargo):
    """Whether MISC holds an analysis. One that was made for other arcs is refused."""
    cdef Field stamp = find_item(&sentence.words, 0, STAMP.c_str())
    cdef int word
    cdef string digits
    append_checksum(&sentence.words, digits)
    if stamp.size == <int>digits.size() and starts_with(stamp, digits.data(), stamp.size):
        return True
    for word in range(sentence.words.count):
        if find_item(&sentence.words, word, PREFIX.c_str()).size >= 0:
            raise sentence.error(
                f"the {cargo} in MISC were made for other heads and labels than {sentence.name()} has now; "
                "give a model with -m to predict them afresh"
            )
    return False

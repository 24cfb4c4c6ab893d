# The lines of a sentence with its ranges and empty nodes, which `Words` leaves out.
from libcpp.vector cimport vector

from turboparse.treebank.fields cimport next_part
from turboparse.treebank.sentence cimport COLUMNS, ID, Field, Words, field
from turboparse.treebank.texts cimport contains, next_line, number

cdef enum RowKind:
    WORD, RANGE, EMPTY_NODE

cdef struct Row:
    Field[<int>COLUMNS] fields
    RowKind kind
    int line  # within the sentence, from 0
    int first, last  # the numbers in its ID
    bint is_token  # whether it is a range, or a word that none covers


cdef inline int read_rows(const Words* words, vector[Row]& rows) except -1 nogil:
    cdef Field rest = Field(words.text, words.size), text
    cdef int column, word = 0, covered = 0
    cdef Row row
    rows.reserve(words.count + 4)
    row.line = -1
    while rest.size:
        text = next_line(&rest)
        row.line += 1
        if text.text[0] == c"#":
            continue
        if word < words.count and text.text == field(words, word, ID).text:
            for column in range(COLUMNS):
                row.fields[column] = field(words, word, column)
            word += 1
            row.kind, row.first, row.last = WORD, word, word
        else:
            for column in range(COLUMNS):
                row.fields[column] = next_part(&text, c"\t")
            text = row.fields[<int>ID]
            row.kind = RANGE if contains(text, c"-") else EMPTY_NODE
            row.first = number(next_part(&text, c"-" if row.kind == RANGE else c"."))
            row.last = number(text)
        row.is_token = row.kind != EMPTY_NODE and row.last > covered
        if row.is_token:
            covered = row.last
        rows.push_back(row)

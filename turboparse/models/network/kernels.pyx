"""What networks do for every word at parse time, without the GIL."""

cimport cython
from cpython.object cimport PyObject
from libc.math cimport fabs
from libc.stdint cimport int8_t, int32_t, uint8_t, uint32_t
from libc.string cimport memcpy
from libcpp.algorithm cimport fill, sort, unique
from libcpp.pair cimport pair
from libcpp.string cimport string
from libcpp.vector cimport vector

from turboparse.atoms.spelling cimport AFFIXES, Spelling, spell
from turboparse.decode.decoder cimport INFEASIBLE, OPTIMAL, Decoder
from turboparse.decode.parts cimport GRANDPARENT, SIBLING, Parts
from turboparse.learn.softmax cimport normalise
from turboparse.score.hashing cimport combine, hash_bytes
from turboparse.score.lookup cimport Lookup
from turboparse.treebank.parse_writer cimport ParseWriter, fresh_misc, name_labels, write_parse
from turboparse.treebank.sentence cimport (
    COLUMNS, FEATS, FORM, UPOS, Field, Sentence, Words, field, is_blank, rewrite,
)

import numpy as np

from turboparse.decode.parts import PartKind
from turboparse.decode.table import CHART_ROOM
from turboparse.models.network.heads import DISTANCES, FACTORS, LENGTHS, distance_classes
from turboparse.score.lookup import text_hash
from turboparse.treebank.sentence import ANALYSIS_PREFIX


cdef extern from "network_loops.h" nogil:
    enum:
        FLOAT_BLOCK
        FLOAT_ROWS
        MIDDLE
    cdef cppclass OnLines[Value]:
        pass
    cdef struct Dense:
        int inputs, outputs
        const int8_t* weights
        const int32_t* starts
        const float* scales
        const float* biases
    ctypedef void (*Product)(const Dense*, const uint8_t* values, int rows, int32_t* sums) noexcept nogil
    cdef struct NamedProduct:
        const char* name
        Product product
    vector[NamedProduct] usable_products() except +
    void fetch(const void* start, long bytes)
    float round_row(const float* row, int width, bint normalise, uint8_t* rounded)
    void add_sums(const Dense* matrix, const int32_t* sums, float step, float* out)
    void add_gates(
        const Dense* inputs, const int32_t* sums, float step, const Dense* memory, const int32_t* memory_sums,
        float* out)
    void advance_cells(float* gates, int width, float* cells, uint8_t* state, float* output)
    void gelu(float* row, int width)
    void add_embedding(const int8_t* row, float scale, int width, float* out)
    void add_product(
        const float* rows, int count, int inputs, const float* matrix, long stride, int outputs, float* out)
    int place_of_largest(const float* values, int count)
    cdef struct Tags:
        int count, columns
        const int* sizes
        const int* pieces
        const int32_t* values
    void choose_tags(const Tags* tags, const float* scores, const int32_t* given, int32_t* best)


ctypedef vector[float, OnLines[float]] Floats
ctypedef vector[int32_t, OnLines[int32_t]] Sums


cdef cppclass Run:
    """A batch of sentences. Arrays have a row for each word of one sentence after another."""
    vector[const Words*] words
    vector[long] first_rows  # and, at the end, the number of all


cdef int line_up(Run& run, list sentences, long rows=-1) except -1:
    run.first_rows.push_back(0)
    for sentence in sentences:
        run.words.push_back(&(<Sentence?>sentence).words)
        run.first_rows.push_back(run.first_rows.back() + run.words.back().count)
    if 0 <= rows != run.first_rows.back():
        raise ValueError("each word needs its vector")


include "../pipeline/bounds.pxi"
include "keys.pxi"
include "products.pxi"
include "recurrence.pxi"
include "tagging.pxi"
include "scoring.pxi"
include "spines.pxi"
include "trees.pxi"

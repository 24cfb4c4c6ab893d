// The inner loops of a grammar's chart, by symbol and width. A row holds all starts, then SPAN_LANES zeros.
#pragma once

#include "dispatch.h"

enum { SPAN_LANES = 8 };
typedef double Spans __attribute__((vector_size(32), aligned(8), may_alias));

// The spans of one width, split after `first` to `last` words. rows[w] is where width w begins.
struct Splits {
    const long* rows;
    int width, count, first, last;
};

// A rule, as its children see it: where its parent's values begin, and its probability.
struct Use {
    long parent;
    double weight;
};

INLINE Spans* spans(const double* values) { return (Spans*)values; }

// out[i] += weight * values[i]
FOR_EACH_CPU static void add_spans(double* out, const double* values, double weight, int count) {
    for (int i = 0; i < count; i += 4) *spans(out + i) += weight * *spans(values + i);
}

// parent[i, width] += weight * sum over k of left[i, k] * right[i + k, width - k], for each use.
FOR_EACH_CPU static void join_spans(double* parents, const Use* uses, int use_count, const double* left,
                                    const double* right, const Splits* at) {
    for (int i = 0; i < at->count; i += SPAN_LANES) {
        Spans low = {}, high = {};
        for (int k = at->first; k <= at->last; k++) {
            const Spans *l = spans(left + at->rows[k] + i), *r = spans(right + at->rows[at->width - k] + i + k);
            low += l[0] * r[0];
            high += l[1] * r[1];
        }
        for (int use = 0; use < use_count; use++) {
            Spans* out = spans(parents + uses[use].parent + i);
            out[0] += uses[use].weight * low;
            out[1] += uses[use].weight * high;
        }
    }
}

// The derivative of join_spans: passes the parents' outside values on to both children.
FOR_EACH_CPU static void split_spans(const double* parents, const Use* uses, int use_count, const double* left,
                                     const double* right, double* left_out, double* right_out, const Splits* at) {
    for (int i = 0; i < at->count; i += SPAN_LANES) {
        Spans low = {}, high = {};
        for (int use = 0; use < use_count; use++) {
            const Spans* out = spans(parents + uses[use].parent + i);
            low += uses[use].weight * out[0];
            high += uses[use].weight * out[1];
        }
        for (int k = at->first; k <= at->last; k++) {
            long l = at->rows[k] + i, r = at->rows[at->width - k] + i + k;
            spans(left_out + l)[0] += low * spans(right + r)[0];
            spans(left_out + l)[1] += high * spans(right + r)[1];
            spans(right_out + r)[0] += low * spans(left + l)[0];
            spans(right_out + r)[1] += high * spans(left + l)[1];
        }
    }
}

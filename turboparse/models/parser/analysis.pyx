"""A parsed batch as sentences again: the new analysis in, every trace of the old one out."""

cimport cython
from libcpp.string cimport string
from libcpp.vector cimport vector

from turboparse.atoms.batch cimport Batch, Example
from turboparse.treebank.parse_writer cimport ParseWriter, fresh_misc, name_labels, write_parse
from turboparse.treebank.sentence cimport Field, Sentence

from turboparse.treebank.sentence import ANALYSIS_PREFIX

include "confidence.pxi"

UNCALIBRATED = [float(cue == ODDS) for cue in range(CUES)]  # the weights that take the pruner's word

cdef string PREFIX = ANALYSIS_PREFIX.encode()


def judged_heads(Batch batch not None, numbers, predicted):
    """For the words of these parsed training sentences: their cues as C floats, and which heads are right."""
    cdef const Example* example
    cdef vector[float] cues
    cdef size_t first
    cdef int m
    right, sources = [], tag_sources(len(batch), predicted, JACKKNIFED)
    for number in numbers:
        if not 0 <= number < len(batch):
            raise IndexError(f"there is no sentence {number}")
        example, first = &batch.examples[number], cues.size()
        if not example.candidates.start.size() or example.gold_heads.size() != example.found.size():
            raise ValueError("the sentences must be pruned, and have gold heads")
        cues.resize(first + example.n * CUES)
        list_cues(example, sources[number], &cues[first])
        for m in range(1, example.n + 1):
            right.append(example.found[m] == example.gold_heads[m])
    return (<char*>cues.data())[:cues.size() * sizeof(float)], right


@cython.final
cdef class AnalysisWriter:
    cdef Batch batch
    cdef vector[string] labels, blocks
    cdef vector[vector[int]] starts
    cdef ParseWriter writer
    cdef vector[float] calibration, cues, chances
    cdef vector[int] sources  # of each sentence's tags

    def __init__(self, Batch batch not None, labels, calibration=None):
        """Without `calibration`, a head's probability is the last pruner's."""
        if calibration is not None:
            if len(calibration) != CUES or not all([-1e3 < weight < 1e3 for weight in calibration]):
                raise ValueError("the calibration does not fit the parser")
            self.calibration = calibration
        self.batch = batch
        self.labels = [label.encode() for label in labels]

    cdef const float* weigh(self, size_t number) except NULL nogil:
        """The probability of each word's head."""
        cdef const Example* example = &self.batch.examples[number]
        cdef int m
        self.chances.resize(example.n)
        if not self.calibration.empty():
            self.cues.resize(example.n * CUES)
            list_cues(example, self.sources[number], self.cues.data())
        for m in range(example.n):
            self.chances[m] = (pruner_chance(example, m + 1, False) if self.calibration.empty()
                               else confidence(&self.cues[m * CUES], self.calibration.data()))
        return self.chances.data()

    cdef int write(self, size_t number, bint probabilities) except -1 nogil:
        cdef const Example* example = &self.batch.examples[number]
        cdef const float* chances = self.weigh(number) if probabilities else NULL
        cdef const Field* misc = fresh_misc(self.writer, example.source, PREFIX, chances)
        name_labels(self.writer, example.n, example.labels.data(), self.labels)
        write_parse(self.writer, example.source, example.found.data(), misc, self.blocks[number],
                    self.starts[number])

    def run(self, bint probabilities=False, predicted=None):
        """The batch's sentences with the trees and labels found. `predicted` is as for `tag_sources`."""
        cdef size_t count = len(self.batch), number
        if probabilities:
            self.sources = tag_sources(count, predicted, PREDICTED)
        if self.starts.size() < count:
            self.blocks.resize(count)
            self.starts.resize(count)
        with nogil:
            for number in range(count):
                self.write(number, probabilities)
        return [
            (<Sentence>self.batch.sentences[number]).derive(self.blocks[number], self.starts[number])
            for number in range(count)
        ]

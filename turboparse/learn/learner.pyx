"""Averaged online learning over minibatches, with the same result on any number of threads.

Threads first share out a batch's examples, against weights that stand still. Then each applies all the
batch's gradients, in order, to its own stripes of the table.
"""

cimport cython
from libc.math cimport sqrtf
from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memset
from libcpp.atomic cimport atomic
from libcpp.vector cimport vector

from turboparse.learn.task cimport Lesson, Task
from turboparse.score.hashing cimport mix64
from turboparse.score.weights cimport Change, Gradient, Weights

import numpy as np

from turboparse.score.weights import allocate


cdef extern from "barrier.h" nogil:
    cdef cppclass Barrier:
        bint wait(int threads)
        void abandon()

cdef extern from * nogil:
    void __builtin_prefetch(const void*, int)

cdef enum Rule:
    PERCEPTRON, MIRA, ADAGRAD

cdef enum:
    STRIPE_BITS = 6  # threads never write to the same cache line
    LOOKAHEAD = 48

RULES = {"perceptron": PERCEPTRON, "mira": MIRA, "adagrad": ADAGRAD}

cdef struct History:
    float squares  # the sum of squared gradients
    float lag  # the sum of step * change: the mean weight is weight - lag / steps


cdef int merge(Gradient& gradient, vector[int]& places) except -1 nogil:
    """Sum the changes to each weight, in order of first mention."""
    cdef int bits = 6, count = gradient.size(), distinct = 0, i
    cdef Change* changes = gradient.data()
    cdef uint32_t at, index
    cdef float amount
    while 1 << bits < 4 * <long>count and bits < 30:
        bits += 1
    places.resize(max(places.size(), <size_t>1 << bits))
    cdef int* place = places.data()  # from 1
    memset(place, 0, sizeof(int) << bits)
    for i in range(count):
        index, amount = changes[i].index, changes[i].amount
        at = index * 0x9e3779b1U >> 32 - bits
        while place[at] and changes[place[at] - 1].index != index:
            at = (at + 1) & ((1 << bits) - 1)
        if place[at]:
            changes[place[at] - 1].amount += amount
        else:
            changes[distinct].index, changes[distinct].amount = index, amount
            distinct += 1
            place[at] = distinct
    gradient.resize(distinct)


cdef float squared_norm(const Gradient& gradient) noexcept nogil:
    cdef double norm = 0
    cdef size_t i
    for i in range(gradient.size()):
        norm += gradient[i].amount * gradient[i].amount
    return norm


@cython.final
cdef class Learner:
    cdef Weights weights
    cdef object history_array
    cdef float* values
    cdef History* history
    cdef Rule rule
    cdef float rate
    cdef Lesson lesson
    cdef int batch, threads
    cdef long steps
    cdef vector[Gradient] shares  # [place in the batch * threads + the thread that applies it]
    cdef atomic[int] claimed
    cdef Barrier barrier
    cdef object failure

    def __init__(self, int bits, str rule, float rate, float dropout, int batch, int threads, uint64_t seed):
        """`rate` is AdaGrad's learning rate, or MIRA's cap on a step."""
        self.weights = Weights.zeros(bits)
        self.history_array = allocate(2 * self.weights.array.size, np.float32)
        self.values = <float*><size_t>self.weights.array.ctypes.data
        self.history = <History*><size_t>self.history_array.ctypes.data
        self.rule, self.rate, self.batch, self.threads = RULES[rule], rate, batch, threads
        self.lesson = Lesson(&self.weights.table, self.rule != PERCEPTRON, dropout, seed)
        self.shares.resize(batch * threads)
        self.claimed.store(0)

    def run(self, Task task, int thread, list examples):
        """Learn from these examples. Every thread must make this call, each with its own task.

        If one fails, all raise its error, then and in any later call.
        """
        try:
            self._run(task, thread, examples)
        except BaseException as error:
            self.abandon(error)
        if self.failure is not None:
            raise self.failure

    def abandon(self, error):
        """Make every `run` raise this error, and wait for no other thread."""
        self.failure = self.failure or error
        self.barrier.abandon()

    def _run(self, Task task not None, int thread, list examples):
        cdef vector[int] order = examples
        cdef Gradient gradient
        cdef vector[int] places
        cdef int start = 0, size, place
        cdef long step = self.steps
        with nogil:
            while start < <int>order.size():
                size = min(self.batch, <int>order.size() - start)
                place = self.claimed.fetch_add(1)
                while place < size:
                    self.study(task, order[start + place], place, step, gradient, places)
                    place = self.claimed.fetch_add(1)
                if not self.barrier.wait(self.threads):
                    break
                for place in range(size):
                    self.apply(self.shares[place * self.threads + thread], step)
                start, step = start + size, step + 1
                if thread == 0:
                    self.claimed.store(0)
                    self.steps = step
                if not self.barrier.wait(self.threads):
                    break

    cdef int study(self, Task task, int example, int place, long step, Gradient& gradient,
                   vector[int]& places) except -1 nogil:
        cdef Lesson lesson = self.lesson
        cdef Gradient* shares = &self.shares[place * self.threads]
        cdef Change* change
        cdef size_t i
        cdef float loss, norm, size = 1
        cdef int thread
        lesson.seed = mix64(mix64(lesson.seed + step) + example)
        gradient.clear()
        loss = task.learn(example, &lesson, gradient)
        merge(gradient, places)
        if self.rule == MIRA:
            norm = squared_norm(gradient)
            size = min(self.rate, loss / norm) if loss > 0 and norm > 0 else 0
        for thread in range(self.threads):
            shares[thread].clear()
        for i in range(gradient.size()):
            change = &gradient[i]  # A copy made field by field would stall the processor.
            if size and not -1e-4 < change.amount < 1e-4:
                thread = (change.index >> STRIPE_BITS & 0xfff) * self.threads >> 12
                shares[thread].push_back(change[0])
                shares[thread].back().amount = size * change.amount

    cdef void apply(self, const Gradient& changes, float step) noexcept nogil:
        cdef size_t i
        cdef History* history
        cdef float amount
        for i in range(changes.size()):
            if i + LOOKAHEAD < changes.size():
                __builtin_prefetch(self.history + changes[i + LOOKAHEAD].index, 1)
                __builtin_prefetch(self.values + changes[i + LOOKAHEAD].index, 1)
            history, amount = self.history + changes[i].index, changes[i].amount
            if self.rule == ADAGRAD:
                history.squares += amount * amount
                amount *= self.rate / sqrtf(history.squares + <float>1)
            self.values[changes[i].index] += amount
            history.lag += step * amount

    def average(self):
        """The mean of the weights over all steps so far."""
        lag = self.history_array[1::2] / np.float32(max(self.steps, 1))
        return np.subtract(self.weights.array, lag, out=lag)

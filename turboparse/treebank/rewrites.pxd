# A batch of sentences that a kernel reads, and gives to `rewrite`, without the GIL.
from libcpp.string cimport string
from libcpp.vector cimport vector

from turboparse.treebank.sentence cimport Sentence, Words


cdef cppclass Rewrites:
    vector[const Words*] inputs
    vector[string] blocks  # empty for a sentence that stays as it is
    vector[vector[int]] starts


cdef inline list hold(Rewrites& batch, sentences):
    """Fill a new batch. Its inputs live as long as the list that this returns."""
    cdef list held = list(sentences)
    for sentence in held:
        batch.inputs.push_back(&(<Sentence?>sentence).words)
    batch.blocks.resize(len(held))
    batch.starts.resize(len(held))
    return held


cdef inline list rewritten(Rewrites& batch, list held):
    cdef list results = list(held)
    cdef size_t n
    for n in range(batch.blocks.size()):
        if not batch.blocks[n].empty():
            results[n] = (<Sentence>held[n]).derive(batch.blocks[n], batch.starts[n])
    return results

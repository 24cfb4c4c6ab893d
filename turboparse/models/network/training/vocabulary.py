"""Which forms, shapes, affixes and tags get a row of the small network's table."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from turboparse.models.network.encoder import Encoder
from turboparse.models.network.kernels import FORM_KEY, SHAPE_KEY, TAG_KEYS, word_keys
from turboparse.models.network.stored import EMBEDDINGS
from turboparse.models.network.tags import JointTags
from turboparse.treebank.sentence import FORM, Sentence

LEAST_TYPES = 3  # a shape or an affix of fewer forms tells no more than they do
AFFIX_SHARE = 0.2  # of the table
MEANING = 256  # the most dimensions of a teacher's embeddings that are read


@dataclass
class Vocabulary:
    keys: NDArray[np.uint32]  # ascending
    counts: NDArray[np.float64]  # of the forms' rows
    meanings: NDArray[np.float32]  # likewise, from the teacher

    def rows(self, sentences: list[Sentence]) -> NDArray[np.int32]:
        """[word, key]; -1 where there is none."""
        keys = word_keys(sentences)
        rows = self.keys.searchsorted(keys).clip(max=len(self.keys) - 1)
        return np.where(self.keys[rows] == keys, rows, -1).astype(np.int32)


def learn_vocabulary(forms: Counter[str], tags: JointTags, most: int, teacher: Encoder | None) -> Vocabulary:
    names, counts = zip(*forms.most_common(), strict=True)
    keys = word_keys([Sentence.from_columns({FORM: [name]}) for name in names])
    # Case and digits are folded, so a key stands for its commonest spelling.
    own, commonest, owners = np.unique(keys[:, FORM_KEY], return_index=True, return_inverse=True)
    totals = np.bincount(owners, counts)
    chosen = np.lexsort((commonest, -totals))[: int((1 - AFFIX_SHARE) * most)]
    chosen = chosen[totals[chosen] >= (1 if teacher else 2)]
    affixes, types = np.unique(keys[:, SHAPE_KEY:TAG_KEYS], return_counts=True)
    ranked = np.argsort(-types, kind="stable")[: int(AFFIX_SHARE * most)]
    values = [
        dict(zip(tags.fields, ([value] for value in name.split("\t")), strict=True)) for name in tags.names
    ]
    given = word_keys([Sentence.from_columns({FORM: ["_"], **row}) for row in values])[:, TAG_KEYS:]
    every = np.concatenate(
        [keys[0], own[chosen], affixes[ranked[types[ranked] >= LEAST_TYPES]], given.ravel()]
    )
    every = np.unique(every[every != 0])
    rows = every.searchsorted(own[chosen])
    known = _meanings([names[place] for place in commonest[chosen]], teacher) if teacher else np.zeros((1, 1))
    found = Vocabulary(every, np.zeros(len(every)), np.zeros((len(every), known.shape[1]), np.float32))
    found.counts[rows], found.meanings[rows] = totals[chosen], known
    return found


def _meanings(forms: list[str], teacher: Encoder) -> NDArray[np.float32]:
    """The principal components of the mean of each form's pieces, with a variance of about 1."""
    cutter, embeddings = teacher.worker(), teacher.matrices[EMBEDDINGS]
    means = np.array([embeddings.rows(cutter.pieces_of(form)).mean(0) for form in forms])
    means -= means.mean(0)
    components = means @ np.linalg.eigh(means.T @ means)[1][:, -MEANING:]
    scaled: NDArray[np.float32] = components / (components.std() + 1e-9)
    return scaled

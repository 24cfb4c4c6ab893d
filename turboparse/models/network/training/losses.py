"""What the heads learn from a batch of vectors, whichever network made them."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import torch
from numpy.typing import NDArray

from turboparse.decode.decoder import Status
from turboparse.decode.parts import PartKind, Parts, mask
from turboparse.decode.table import DECODERS
from turboparse.models.network.heads import DISTANCES, FACTORS, Heads, distance_classes
from turboparse.models.network.modules import picked
from turboparse.models.network.tags import JointTags
from turboparse.models.network.training.beliefs import Beliefs, Gold

FACTOR = 32  # the width of each stretch for higher-order parts
FORBIDDEN = -1e4
RIVALS = 3  # heads a word, among which the higher-order parts learn to choose
# On sentences that it has seen, a network is far too sure of its arcs to leave the other parts any work.
TEMPERING = 0.25
MOST_WORDS = 150  # a longer sentence teaches the higher-order parts nothing


def widths_for(tags: JointTags, arc: int, label: int, kinds: Sequence[PartKind] = ()) -> dict[str, int]:
    widths = {
        "tag": tags.width,
        "arc_modifier": arc,
        "arc_head": arc,
        "label_modifier": label,
        "label_head": label,
    }
    return widths | {name: FACTOR for kind in kinds for name in FACTORS[kind]}


def _cross_entropy(log_chances: torch.Tensor, beliefs: Beliefs) -> torch.Tensor:
    values = torch.from_numpy(beliefs.values.clip(0).astype(np.int64)).to(log_chances.device)
    shares = torch.from_numpy(beliefs.shares * (beliefs.values >= 0)).to(log_chances)
    return -(log_chances.gather(1, values) * shares).sum()


def _words_of(parts: Parts, kind: PartKind) -> NDArray[np.intp]:
    """A row for each part. The root's vector also stands for the end of a chain of siblings."""
    words = np.frombuffer(parts.packed(kind), np.intc).reshape(-1, 4).astype(np.intp)
    return np.where((words > 0) & (words <= parts.n), words, 0)


class Losses(torch.nn.Module):
    def __init__(
        self, widths: dict[str, int], tags: JointTags, labels: int, decoder: str, kinds: Sequence[PartKind]
    ) -> None:
        super().__init__()
        shapes = {
            "root": (sum(widths.values()),),
            "distance": (DISTANCES,),
            "label_distance": (DISTANCES, labels),
        }
        shapes |= dict.fromkeys(
            ("label_modifier", "label_head", "label_product"), (widths["label_head"], labels)
        )
        self.weights = torch.nn.ParameterDict({name: torch.zeros(shape) for name, shape in shapes.items()})
        torch.nn.init.normal_(self.weights["root"], std=0.3)
        self.heads, self.kinds, self.decoder = Heads(widths, self.weights), kinds, DECODERS[decoder].make()
        self.incidence: torch.Tensor
        self.register_buffer("incidence", torch.from_numpy(tags.incidence))

    def stored(self) -> Heads:
        return Heads(
            self.heads.widths,
            {name: value.detach().cpu().numpy().copy() for name, value in self.weights.items()},
        )

    def forward(self, vectors: torch.Tensor, gold: Gold, sizes: Sequence[int]) -> torch.Tensor:
        """The sum over the words. `vectors` and `gold` have those of one sentence after another."""
        (tags, heads, labels), tree, device = gold, gold.tree.astype(np.int64), vectors.device
        places, firsts = np.arange(max(sizes) + 1), np.cumsum(sizes) - sizes
        owners = np.repeat(range(len(sizes)), sizes)
        words = np.arange(len(owners)) + 1 - firsts[owners]
        # The root's vector also pads.
        rows = np.where((places > 0) & (places <= np.array(sizes)[:, None]), firsts[:, None] + places, 0)
        rooted, widths = torch.cat([self.weights["root"][None], vectors]), self.heads.widths
        stretches = dict(zip(widths, rooted.split([*widths.values()], 1), strict=True))
        own = {name: stretch[1:] for name, stretch in stretches.items()}
        padded = {name: picked(stretches[name], rows) for name in ("arc_modifier", "arc_head")}
        arcs = self.heads.arc_scores(padded, padded, distance_classes(places, places[:, None]))
        arcs = picked(arcs, owners * len(places) + words)
        impossible = (places == words[:, None]) | (places > np.repeat(sizes, sizes)[:, None])
        arcs = arcs.masked_fill(torch.from_numpy(impossible).to(device), FORBIDDEN).log_softmax(-1)
        of_heads = {"label_head": picked(stretches["label_head"], rows[owners, tree])}
        relations = self.heads.label_scores(own, of_heads, distance_classes(tree, words))
        loss = _cross_entropy(arcs, heads) + _cross_entropy(relations.log_softmax(-1), labels)
        if self.incidence.numel():
            loss = loss + _cross_entropy(
                self.heads.tag_scores(own, self.incidence).float().log_softmax(-1), tags
            )
        if self.kinds:
            tables = np.split(arcs.detach().cpu().numpy(), firsts[1:])
            loss = loss + self._hinge(picked(rooted, rows), tables, np.split(tree, firsts[1:]))
        return loss

    def _hinge(
        self, padded: torch.Tensor, tables: list[NDArray[np.float32]], trees: list[NDArray[np.int64]]
    ) -> torch.Tensor:
        """The higher-order parts of the best rival, where each wrong arc has a bonus, against gold's."""
        vectors, loss = padded.detach().cpu().numpy(), padded.new_zeros(())
        chosen: dict[PartKind, list[tuple[NDArray[np.intp], NDArray[np.float32]]]] = {
            kind: [] for kind in self.kinds
        }
        for number, (table, tree) in enumerate(zip(tables, trees, strict=True)):
            if not 1 < len(table) <= MOST_WORDS:
                continue
            likely = np.argsort(-table, axis=1)[:, : min(RIVALS, len(table))].tolist()
            candidates = [{*own, head} for own, head in zip(likely, tree.tolist(), strict=True)]
            parts = Parts(list(map(sorted, candidates)), mask(self.kinds))
            arcs, *higher = (_words_of(parts, kind) for kind in (PartKind.ARC, *self.kinds))
            heads, words = arcs.T[:2]
            scores = [TEMPERING * table[words - 1, heads] + (heads != tree[words - 1])]
            scores += map(partial(self.heads.higher_scores, vectors[number]), self.kinds, higher)
            parts.set_scores(np.concatenate(scores).tolist())
            status, rival = self.decoder.best(parts)
            if status == Status.INFEASIBLE:
                continue
            balance = np.zeros(len(parts), np.float32)
            np.add.at(balance, self.decoder.parts_of(parts, rival), 1)
            np.add.at(balance, self.decoder.parts_of(parts, [-1, *tree.tolist()]), -1)
            # A projective decoder cannot find a gold tree that crosses, so that would gain without end.
            if balance @ np.concatenate(scores) <= 0:
                continue
            shares = np.split(balance, np.cumsum(list(map(len, scores)))[:-1])
            for kind, rows, own in zip(self.kinds, higher, shares[1:], strict=True):
                chosen[kind].append((rows[own != 0] + number * padded.shape[1], own[own != 0]))
        for kind, found in chosen.items():
            if found:
                rows, amounts = map(np.concatenate, zip(*found, strict=True))
                exact = self.heads.higher_scores(padded.flatten(0, 1), kind, rows)
                loss = loss + TEMPERING * exact @ torch.from_numpy(amounts).to(padded.device)
        return loss

"""Graphs to dependency trees and back."""

import logging
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from turboparse.errors import TurboparseError
from turboparse.formats import Item, as_graph
from turboparse.reduce.encoding import COMMENT, RULES_COMMENT, Encoding, digest, log
from turboparse.reduce.escaping import escape, unescape
from turboparse.reduce.graphs.cues import Cues, cued_marks, learn_cues, read_cues
from turboparse.reduce.graphs.labels import read_arcs, read_marks, write_labels
from turboparse.reduce.graphs.spanning import APPROXIMATIONS, Edge, complete
from turboparse.reduce.graphs.trimming import find_marks, restore, trim
from turboparse.reduce.misc import is_stamped, item_values, with_items
from turboparse.treebank.graph import Graph
from turboparse.treebank.sentence import DEPREL, DEPS, HEAD, Sentence
from turboparse.treebank.tree import Tree

GRAPH_SCHEMES = tuple(APPROXIMATIONS)
TRIMS = ("none", "radical", "conservative")
# Keys in MISC: what a model predicts for each word once the arcs are known, and the marks that cues call for.
TOP, IDLE, FRAME, RESTORE = "Top", "Idle", "Frame", "Restore"
YES = "Yes"


def _edges_and_roots(sentence: Sentence) -> tuple[list[Edge], list[int]]:
    heads, kept, marks, roots = read_arcs(sentence)
    if RESTORE.encode() in sentence.block:
        for word, value in enumerate(item_values(sentence, RESTORE), 1):
            if value:
                marks.setdefault(word, []).extend(read_marks(value))
    return restore(heads, kept, marks), roots


@dataclass(frozen=True, kw_only=True)
class GraphEncoding(Encoding):
    kind = "graph"
    trim: str = "none"
    cues: str = ""  # the digest of `rules`, if any were learned
    frames: bool = field(default=False, compare=False)  # whether the graphs have a column of frames

    @staticmethod
    def choose(graphs: Iterable[Graph], format: str, scheme: str, trim: str) -> "GraphEncoding":
        encoding = GraphEncoding(scheme=scheme, format=format, trim=trim)
        if trim != "conservative":
            return encoding
        rules = learn_cues([(encoding.approximate(graph), set(graph.edges)) for graph in graphs])
        return replace(encoding, rules=rules, cues=rules and digest(rules))

    def settings(self) -> dict[str, str | bool | None]:
        return {"trim": self.trim != "none" and self.trim, "cues": self.cues or None, "frames": self.frames}

    @cached_property
    def cue_table(self) -> Cues:
        if self.cues and not self.rules:
            raise TurboparseError(
                "the cues are missing: `encode` puts them in a comment of its first sentence; keep it"
            )
        return read_cues(self.rules)

    def approximate(self, graph: Graph) -> Sentence:
        """The graph's words with the tree in HEAD and DEPREL, and no other trace of the graph."""
        edges = [edge for edge in graph.edges if edge[0] != edge[1]]
        forest = APPROXIMATIONS[self.scheme](edges if self.trim == "none" else trim(edges), graph.tops)
        arcs = complete(forest, len(graph), graph.tops)
        marks = {}
        if self.trim == "radical":
            kept = [edge for _, edge in arcs if edge]
            heads = {word: head for word, (head, edge) in enumerate(arcs, 1) if edge}
            marks = find_marks(heads, kept, set(edges).difference(kept))
        columns = {
            HEAD: [f"{head}" for head, _ in arcs],
            DEPREL: write_labels(arcs, marks),
            DEPS: ["_"] * len(arcs),
        }
        words = graph.sentence.replace(columns, keep_empty_nodes=False)
        return Sentence(words.block, words.path, words.line) if words.native else words

    def encode(self, item: Item, tally: Counter[str] | None = None) -> Sentence:
        if isinstance(item, Tree):
            raise item.error("this is a constituent tree among graphs; encode the two kinds apart")
        graph = as_graph(item)
        tags = {TOP: [""] * len(graph), IDLE: [""] * len(graph)}
        for layer, words in (TOP, graph.tops), (IDLE, graph.idle_predicates):
            for word in words:
                tags[layer][word - 1] = YES
        if graph.frames is not None:
            tags[FRAME] = ["" if frame == "_" else frame for frame in graph.frames]
        comment = self.comment_with(frames=FRAME in tags)
        sentence = self.with_word_tags(self.approximate(graph), tags).with_comment(COMMENT, comment)
        if tally is not None:
            edges, decoded = set(graph.edges), set(_edges_and_roots(sentence)[0])
            tally["with syntax"] += graph.sentence.has(HEAD)
            tally["edges"] += len(edges)
            tally["lost"] += len(edges - decoded)
            tally["spurious"] += len(decoded - edges)
        return sentence

    def report_encoded(self, tally: Counter[str], level: int = logging.WARNING) -> None:
        if tally["with syntax"]:
            log.log(level, "the approximating trees take the place of the syntactic ones")
        share = 100 * tally["lost"] / max(tally["edges"], 1)
        note = f"{tally['lost']:,} of {tally['edges']:,} edges ({share:.2f}%) will not come back"
        if tally["spurious"]:
            note += f", and cues will add {tally['spurious']:,} wrong ones"
        # Lost annotation is worth saying even under -q.
        (log.warning if tally["lost"] else log.info)(f"{self.scheme}, trimming {self.trim}: {note}")

    def word_tags(self, sentence: Sentence) -> dict[str, list[str]]:
        """What a model should learn besides the arcs: by layer, a value for each word, "" for none."""
        if not is_stamped(sentence, "tops and frames"):
            raise sentence.error("MISC has lost the tops and frames; train on what `encode` wrote")
        layers = (TOP, IDLE, FRAME) if self.frames else (TOP, IDLE)
        return {
            layer: [value and unescape(value) for value in item_values(sentence, layer)] for layer in layers
        }

    def with_word_tags(
        self, sentence: Sentence, tags: Mapping[str, Sequence[str]], keep_probabilities: bool = False
    ) -> Sentence:
        """Put these tags and the marks that cues call for, stamped, in place of the old analysis in MISC."""
        items = {layer: [value and escape(value) for value in values] for layer, values in tags.items()}
        if self.cues:
            items[RESTORE] = cued_marks(sentence, self.cue_table)
        return with_items(sentence, items, keep_probabilities)

    def decode(self, sentence: Sentence, tally: Counter[str] | None = None) -> Graph:
        stamped = is_stamped(sentence, "tops and frames")
        edges, roots = _edges_and_roots(sentence)
        edges.sort()
        tops, idle = (
            [word for word, value in enumerate(item_values(sentence, layer), 1) if value]
            for layer in (TOP, IDLE)
        )
        if idle:
            idle = sorted(set(idle).difference(source for source, _, _ in edges))
        frames = [unescape(value or "_") for value in item_values(sentence, FRAME)]
        if tally is not None:
            tally["graphs"] += 1
            tally["without tags"] += not stamped
        plain = with_items(sentence, None).with_comment(COMMENT, None)
        if RULES_COMMENT.encode() in plain.block:
            plain = plain.with_comment(RULES_COMMENT, None)
        # DEPS is valid only beside some tree; elsewhere ours would pass for syntax.
        if self.format not in ("conllu", "conllup"):
            plain = plain.replace(dict.fromkeys((HEAD, DEPREL), ["_"] * len(plain)))
        has_frames = self.frames or any(frame != "_" for frame in frames)
        return Graph(plain, edges, tops if stamped else roots, frames if has_frames else None, idle)

    def report_decoded(self, tally: Counter[str]) -> None:
        if tally["without tags"]:
            log.warning(
                f"{tally['without tags']:,} of {tally['graphs']:,} graphs have their root as the top, and no "
                "frames or cued edges, since MISC holds none; -m MODEL predicts them"
            )

"""Describe a treebank: its size, its inventories and the shapes of its trees or graphs."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from graphlib import CycleError, TopologicalSorter
from itertools import accumulate, groupby
from operator import lt
from typing import Any

from turboparse.formats import Item, as_graph, as_sentence
from turboparse.formats.kinds import tags
from turboparse.formats.lists import lists_by_rank, rank_of, score_of
from turboparse.metrics.counting import Inventory, add
from turboparse.metrics.tables import CONTROLS, table
from turboparse.tools.cycles import count_components, shortest_cycles
from turboparse.treebank.graph import Graph
from turboparse.treebank.normalise import category, strip_traces
from turboparse.treebank.sentence import DEPREL, FEATS, FORM, HEAD, LEMMA, UPOS, XPOS, Sentence
from turboparse.treebank.shape import count_other_rows, crossing_arcs, gap_structure, top_down
from turboparse.treebank.tree import Tree

# Each count, in the order of the report, with the count that it is a share of.
COUNTS = {
    "sentences": None,
    "further_candidates": None,
    "words": None,
    "multiword_tokens": None,
    "empty_nodes": None,
    "traces": None,
    "trees_without_words": "sentences",
    "parsed_sentences": "sentences",
    "sentences_with_several_roots": "parsed_sentences",
    "arcs": None,
    "arcs_with_head_first": "arcs",
    "crossing_arcs": "arcs",
    "sentences_with_crossing_arcs": "parsed_sentences",
    "phrases": None,
    "unary_phrases": "phrases",
    "discontinuous_phrases": "phrases",
    "discontinuous_trees": "parsed_sentences",
    "secondary_edges": None,
    "ill_nested_sentences": "parsed_sentences",
    "edges": None,
    "tops": None,
    "singletons": "words",
    "nodes": "words",
    "reentrant_nodes": "nodes",
    "roots_that_are_not_tops": "nodes",
    "graphs_without_top": "sentences",
    "fragmented_graphs": "sentences",
    "graphs_with_directed_cycles": "sentences",
    "graphs_with_undirected_cycles": "sentences",
    "undirected_cycles": None,
}
COLUMNS = {"forms": FORM, "lemmas": LEMMA, "UPOS": UPOS, "XPOS": XPOS, "features": FEATS, "labels": DEPREL}
SIZES_ONLY = ("forms", "lemmas")  # inventories too large to list
IN_FULL = ("gap_degrees", "cycle_lengths")
COMMONEST = 8


class Statistics:
    """Of sentences, trees or graphs. Memory grows only with the inventories."""

    def __init__(self, items: Iterable[Item] = (), as_graphs: bool = False) -> None:
        self.counts: Counter[str] = Counter(sentences=0, words=0)
        self.lengths: Counter[int] = Counter()
        self.inventories: dict[str, Counter[str]] = defaultdict(Counter)
        self._columns = {name: Inventory(column) for name, column in COLUMNS.items()}
        for item in self._best_candidates(items):
            if as_graphs or isinstance(item, Graph):
                self._add_graph(as_graph(item))
            elif isinstance(item, Tree):
                self._add_tree(item)
            else:
                self._add_sentence(as_sentence(item))
        self._take_columns()

    def _best_candidates(self, items: Iterable[Item]) -> Iterator[Item]:
        for ranked, run in groupby(
            items, lambda item: rank_of(item) is not None and score_of(item) is not None
        ):
            if not ranked:
                yield from run
                continue
            for best, *others in lists_by_rank(run):
                self.counts["further_candidates"] += len(others)
                yield best

    def _count(self, **counts: int) -> None:
        add(self.counts, counts)

    def _add_words(self, length: int, **inventories: Iterable[str] | None) -> None:
        self._count(sentences=1, words=length)
        self.lengths[length] += 1
        self._add_values(inventories)

    def _add_values(self, inventories: Mapping[str, Iterable[str] | None]) -> None:
        for name, values in inventories.items():
            self.inventories[name].update(values or ())

    def _take_columns(self) -> None:
        for name, column in self._columns.items():
            for values, count in column.items():
                for value in values.split("|") if name == "features" else (values,):
                    self.inventories[name][value] += count
        for name in self.inventories.keys() - {"forms", "cycle_tags"}:
            del self.inventories[name][""], self.inventories[name]["_"]

    def _add_gaps(self, gaps: list[int], ill_nested: bool) -> None:
        self._count(parsed_sentences=1, ill_nested_sentences=int(ill_nested))
        self.inventories["gap_degrees"][str(max(gaps))] += 1

    def _add_sentence(self, sentence: Sentence) -> None:
        self._add_words(len(sentence))
        if "features" not in self.inventories:  # They take their places in the report.
            self._add_values(dict.fromkeys(COLUMNS))
        for column in self._columns.values():
            column.add(sentence)
        ranges, empty_nodes = count_other_rows(sentence)
        self._count(multiword_tokens=ranges, empty_nodes=empty_nodes, parsed_sentences=0)
        if not sentence.has(HEAD):
            return
        heads = sentence.tree_heads()
        crossing, roots, words = len(crossing_arcs(heads)), heads.count(0), range(1, len(heads) + 1)
        self._count(
            arcs=len(heads),
            arcs_with_head_first=sum(map(lt, heads, words)) - roots,
            crossing_arcs=crossing,
            sentences_with_crossing_arcs=int(crossing > 0),
            sentences_with_several_roots=int(roots > 1),
        )
        self._add_gaps(
            *(gap_structure([-1, *heads], reversed(top_down(heads)), words) if crossing else ([0], False))
        )

    def _add_tree(self, raw: Tree) -> None:
        tree = strip_traces(raw)
        size = len(tree)
        phrases = range(size, len(tree.labels) - tree.has_wrapper())
        labels = tree.labels[size : phrases.stop]
        self._add_words(
            size,
            forms=tree.words,
            lemmas=tree.lemmas,
            tags=tree.labels[:size],
            morphology=tree.morphology,
            categories=map(category, labels),
            labels=labels,
            edge_labels=tree.edges,
        )
        self._count(traces=len(raw) - size, trees_without_words=int(not size))
        if size:
            gaps, ill_nested = gap_structure(tree.parents, range(len(tree.parents)), range(size))
            children = Counter(tree.parents)
            self._add_gaps(gaps, ill_nested)
            self._count(
                phrases=len(phrases),
                unary_phrases=[*map(children.get, phrases)].count(1),
                discontinuous_phrases=len(gaps) - gaps.count(0),
                discontinuous_trees=int(any(gaps)),
                secondary_edges=len(tree.secondary),
            )

    def _add_graph(self, graph: Graph) -> None:
        word_tags, column = tags(graph.sentence), graph.sentence.column
        labels = (label for _, _, label in graph.edges)
        self._add_words(
            len(graph),
            forms=column(FORM),
            lemmas=column(LEMMA),
            tags=word_tags,
            labels=labels,
            frames=graph.frames,
        )
        edges = [edge[:2] for edge in graph.edges]
        nodes = {*graph.tops, *(node for edge in edges for node in edge)}
        incoming = Counter(target for _, target in edges)
        components = count_components(nodes, edges)
        cycles = len(edges) - len(nodes) + components
        self._count(
            edges=len(edges),
            tops=len(graph.tops),
            nodes=len(nodes),
            singletons=len(graph) - len(nodes),
            reentrant_nodes=sum(count > 1 for count in incoming.values()),
            roots_that_are_not_tops=len(nodes.difference(incoming, graph.tops)),
            graphs_without_top=int(not graph.tops),
            fragmented_graphs=int(components > 1),
            graphs_with_directed_cycles=int(cycles > 0 and _has_directed_cycle(edges)),
            graphs_with_undirected_cycles=int(cycles > 0),
            undirected_cycles=cycles,
        )
        found = shortest_cycles(edges) if cycles else []
        if found is None:
            self.inventories["cycle_lengths"]["not measured"] += cycles
        for cycle in found or ():
            self.inventories["cycle_lengths"][str(len(cycle))] += 1
            self.inventories["cycle_tags"][" ".join(sorted(word_tags[node - 1] for node in cycle))] += 1

    def _length_summary(self) -> dict[str, float]:
        lengths, total = sorted(self.lengths), self.counts["sentences"]
        if not total:
            return {}
        reached = list(zip(lengths, accumulate(self.lengths[length] for length in lengths), strict=True))
        median, most = (
            next(length for length, seen in reached if seen >= share * total) for share in (0.5, 0.95)
        )
        mean = self.counts["words"] / total
        return {
            "min": lengths[0],
            "median": median,
            "mean": mean,
            "95th_percentile": most,
            "max": lengths[-1],
        }

    def _shares(self) -> Iterator[tuple[str, int, float | None]]:
        for name, whole in COUNTS.items():
            if name in self.counts:
                count = self.counts[name]
                yield name, count, 100 * count / self.counts[whole] if whole and self.counts[whole] else None

    def _ranked(self) -> Iterator[tuple[str, list[tuple[str, int]]]]:
        for name, inventory in self.inventories.items():
            if name in IN_FULL:
                yield name, sorted(inventory.items(), key=lambda entry: (len(entry[0]), entry[0]))
            elif inventory and name in SIZES_ONLY:
                yield name, list(inventory.items())
            elif inventory:
                yield name, sorted(inventory.items(), key=lambda entry: (-entry[1], entry[0]))

    def values(self) -> dict[str, Any]:
        values: dict[str, Any] = {}
        for name, count, share in self._shares():
            values |= {name: count} if share is None else {name: count, f"{name}_percent": share}
        values |= {f"length_{name}": value for name, value in self._length_summary().items()}
        return values | {
            name: len(ranked) if name in SIZES_ONLY else dict(ranked) for name, ranked in self._ranked()
        }

    def text(self) -> str:
        counts = [
            [
                _title(name),
                f"{count:,}",
                "" if share is None else f"{share:.2f}% of {_title(COUNTS[name] or '').lower()}",
            ]
            for name, count, share in self._shares()
        ]
        blocks = [table(counts[0], counts[1:], left=(0, 2))]
        if lengths := self._length_summary():
            figures = (f"{name.replace('_', ' ')} {round(value, 1)}" for name, value in lengths.items())
            blocks.append(f"Words a sentence: {', '.join(figures)}")
            inventories = []
            for name, ranked in self._ranked():
                shown = ranked if name in IN_FULL else [] if name in SIZES_ONLY else ranked[:COMMONEST]
                listed = [f"{value} ({count:,})" for value, count in shown] + ["…"] * (
                    0 < len(shown) < len(ranked)
                )
                inventories.append([_title(name), f"{len(ranked):,}", "  ".join(listed).translate(CONTROLS)])
            blocks.append(table(["Inventory", "Size", "Values"], inventories, left=(0, 2)))
        return "\n\n".join(blocks) + "\n"


def _title(name: str) -> str:
    return name[:1].upper() + name[1:].replace("_", " ").replace("ll nested", "ll-nested")


def _has_directed_cycle(edges: list[tuple[int, int]]) -> bool:
    sorter: TopologicalSorter[int] = TopologicalSorter()
    for source, target in edges:
        sorter.add(target, source)
    try:
        sorter.prepare()
    except CycleError:
        return True
    return False

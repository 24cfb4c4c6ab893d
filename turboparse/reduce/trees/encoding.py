"""Constituent trees to dependency trees and back."""

import logging
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from turboparse.errors import TurboparseError
from turboparse.formats import Item, as_tree
from turboparse.formats.kinds import words_of_tree
from turboparse.formats.marks import over_phrases
from turboparse.reduce.encoding import COMMENT, Encoding, digest, log, without_encoding
from turboparse.reduce.escaping import escape
from turboparse.reduce.misc import is_stamped, item_values, with_items
from turboparse.reduce.trees.head_choice import choose_heads
from turboparse.reduce.trees.head_tables import TABLES
from turboparse.reduce.trees.heads import HeadRules
from turboparse.reduce.trees.secondary import SECONDARY, read_secondary, write_secondary
from turboparse.reduce.trees.skeleton import CHAINS, REPAIRS, WRAPPER, HeadedTree, Skeleton, assemble
from turboparse.treebank.normalise import strip_functions, strip_traces
from turboparse.treebank.sentence import DEPREL, FORM, HEAD, Sentence
from turboparse.treebank.tree import Tree

FLAGS = ("strict", "functions", "gaps", "lemmas", "morph", "packed")
EDGE_LABEL = re.compile(r"@[^+]*")


def holds_gaps(format: str) -> bool:
    return format not in ("brackets", "psd")


def without_edges(chain: str) -> str:
    return EDGE_LABEL.sub("", chain).lstrip("+")


def require_tree(item: Item) -> Tree:
    if not isinstance(item, Tree):
        raise item.error("this is not a constituent tree")
    return item


@dataclass(frozen=True, kw_only=True)
class TreeEncoding(Encoding):
    kind = "tree"
    heads: str = ""  # the name of a built-in table, or the digest of `rules`
    strict: bool = False  # one order for each modifier, as in a binarised tree
    functions: bool = False  # categories keep their function tags, and a model learns edge labels
    gaps: bool = field(default=False, compare=False)  # whether decoding may yield discontinuous phrases
    # Whether the treebank has these columns, even if they are empty.
    lemmas: bool = field(default=False, compare=False)
    morph: bool = field(default=False, compare=False)
    packed: bool = field(default=False, compare=False)  # whether brackets have them within the tags
    top: str | None = field(default=WRAPPER, compare=False)  # the wrapper's label; None for no wrapper

    @staticmethod
    def choose(
        items: Iterable[Item],
        format: str,
        scheme: str | None,
        heads: str | None,
        strict: bool,
        functions: bool,
    ) -> "TreeEncoding":
        if strict and scheme == "hall-nivre":
            raise TurboparseError("hall-nivre labels hold no order; use --strict with delta or direct")
        name, rules = choose_heads(map(strip_traces, map(require_tree, items)), heads)
        if scheme is None:
            scheme = "direct" if holds_gaps(format) else "delta"
            log.info(f"labels: {scheme}, the default for {format}")
        return TreeEncoding(
            scheme=scheme,
            format="export" if format == "alpino" else format,
            rules="" if name else rules.text,
            heads=name or digest(rules.text),
            strict=strict,
            functions=functions,
            gaps=holds_gaps(format),
        )

    def settings(self) -> dict[str, str | bool | None]:
        flags = {flag: getattr(self, flag) for flag in FLAGS}
        return {"heads": self.heads or None, **flags, "top": self.top and escape(self.top)}

    @cached_property
    def head_rules(self) -> HeadRules:
        if not self.rules and self.heads not in TABLES:
            raise TurboparseError(
                "the head rules are missing: `encode` puts them in a comment of its first sentence; "
                "keep that sentence, or encode every file with `--heads FILE`"
            )
        return HeadRules(self.rules or TABLES[self.heads])

    @property
    def spells_unaries(self) -> bool:
        """Whether the labels themselves hold the unary phrases."""
        return self.scheme == "hall-nivre"

    def encode(self, item: Item, tally: Counter[str] | None = None) -> Sentence | None:
        tally = Counter() if tally is None else tally
        original = require_tree(item)
        tally["trees"] += 1
        traceless = strip_traces(original)
        if traceless is not original:
            tally["traces"] += len(original) - len(traceless)
        if not traceless.words:
            reason = "only traces" if original.words else "no words"
            log.warning(original.error(f"{original.name()} has {reason}, and is left out"))
            return None
        tree = traceless if self.functions else strip_functions(traceless)
        tally["functions"] += tree is not traceless
        headed = HeadedTree(tree, self.head_rules)
        if self.spells_unaries:
            relations = headed.spine_labels()
        else:
            relations = headed.ordered_labels(delta=self.scheme == "delta", strict=self.strict)
        sentence = words_of_tree(tree, {HEAD: headed.heads(), DEPREL: relations})
        items = {CHAINS: headed.chains(unaries=not self.spells_unaries)}
        if tree.secondary:
            items[SECONDARY] = write_secondary(tree)
        if not self.spells_unaries or any(map(any, items.values())):
            sentence = with_items(sentence, items)
        gaps = self.gaps or not tree.is_continuous()
        lemmas, morph = tree.lemmas is not None, tree.morphology is not None
        comment = self.comment_with(top=headed.top, gaps=gaps, lemmas=lemmas, morph=morph, packed=tree.packed)
        return sentence.with_comment(COMMENT, comment)

    def report_encoded(self, tally: Counter[str], level: int = logging.WARNING) -> None:
        if tally["traces"]:
            log.log(level, f"traces removed, with the phrases that they emptied: {tally['traces']:,}")
        if tally["functions"]:
            share = f"{tally['functions']:,} of {tally['trees']:,} trees"
            log.log(level, f"function tags removed from {share}; --keep-functions keeps them")

    def skeleton(self, sentence: Sentence) -> Skeleton:
        return Skeleton(sentence, self.scheme, self.gaps)

    def gold_chains(self, skeleton: Skeleton) -> list[str]:
        """What a model should learn to put above each node; edge labels only with `functions`."""
        if not is_stamped(skeleton.sentence, "unary chains") and not self.spells_unaries:
            raise skeleton.sentence.error("MISC has lost the unary chains; train on what `encode` wrote")
        chains = skeleton.chains()
        return chains if self.functions else list(map(without_edges, chains))

    def spells_gap(self, sentence: Sentence) -> bool:
        skeleton = Skeleton(sentence, self.scheme, True)
        return not Tree(sentence.column(FORM), skeleton.labels, skeleton.parents).is_continuous()

    def decode(self, sentence: Sentence, tally: Counter[str] | None = None) -> Tree:
        stamped = is_stamped(sentence, "unary chains")
        skeleton = self.skeleton(sentence)
        tree = as_tree(sentence)
        if self.lemmas and tree.lemmas is None:
            tree.lemmas = [""] * len(tree)
        if self.morph and tree.morphology is None:
            tree.morphology = [""] * len(tree)
        tree.comments, tree.packed = without_encoding(tree.comments), self.packed
        tree.labels, tree.parents, tree.edges = assemble(skeleton, tree.labels[:-1], self.top)
        tree.comments = [over_phrases(comment, len(tree), len(tree.labels)) for comment in tree.comments]
        if SECONDARY.encode() in sentence.block:
            tree.secondary = read_secondary(tree, item_values(sentence, SECONDARY))
        if tally is not None:
            tally["trees"] += 1
            tally["without chains"] += not stamped and not self.spells_unaries
            if repairs := skeleton.repairs:
                tally.update(repairs, repaired=1)
        return tree

    def report_decoded(self, tally: Counter[str]) -> None:
        if tally["repaired"]:
            kinds = "; ".join(f"{kind}: {tally[kind]:,}" for kind in REPAIRS if tally[kind])
            log.info(f"repaired {tally['repaired']:,} of {tally['trees']:,} trees ({kinds})")
        if tally["crossing arcs"] and not self.heads and not self.gaps:  # Only --scheme gives no heads.
            log.warning(
                f"{self.format} cannot hold gaps; if the treebank has them, choose a format with --to"
            )
        if tally["without chains"]:
            share = f"{tally['without chains']:,} of {tally['trees']:,} trees"
            log.warning(f"{share} lack unary phrases, since MISC holds none; -m MODEL predicts them")

"""What `edit` does between reading and writing."""

import logging
from collections import Counter
from functools import partial
from itertools import compress
from threading import Lock
from typing import Any

from turboparse.formats import Item, Reader
from turboparse.formats.base import Batch, LeftOut
from turboparse.formats.objects import ItemReader
from turboparse.formats.pipes.work import Work
from turboparse.query import streams
from turboparse.query.matcher import Refusal
from turboparse.query.pattern import Viewer, name_of, refused
from turboparse.query.rules import Run
from turboparse.query.syntax import Text
from turboparse.treebank.tree import Tree, Verbatim

log = logging.getLogger("turboparse")


class Rewriting:
    """A function over batches. With `verbatim`, trees that no rule touches keep their layout."""

    def __init__(self, text: Text, graphs: bool = False) -> None:
        self.text, self.viewer, self.verbatim = text, Viewer(text.is_grew(), graphs), False
        self.draft: Any
        if self.viewer.is_grew:
            from turboparse.query.grew_rules import compile_rules
            from turboparse.query.sentence_draft import SentenceDraft

            self.draft, (self.rules, self.plan) = SentenceDraft, compile_rules(text, self.viewer)
        else:
            from turboparse.query.tree_draft import TreeDraft
            from turboparse.query.tsurgeon import compile_script

            self.draft, (self.rules, self.plan) = TreeDraft, compile_script(text, self.viewer)
        self.counts = Counter({rule.name: 0 for rule in self.rules})
        self._lock = Lock()

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker compiles the rules again."""
        state = {"viewer": self.viewer, "verbatim": self.verbatim, "counts": self.counts}
        return Rewriting, (self.text, self.viewer.graphs), state

    def work(self) -> Work:
        return Work(self, self.counts, self.viewer.documents)

    def __call__(self, items: list[Item]) -> Batch:
        sources, places = self.viewer.sources(items), range(len(items))
        touched: set[int] = set()
        for rule in self.rules:
            touched.update(compress(places, self.viewer.counts(rule.pattern, items, sources, 1)))
        batch: Batch = list(items)
        applied: list[str] = []
        for at in sorted(touched):
            item = items[at]
            try:
                run = Run(partial(self.draft, item, self.viewer))
                if run.follow(self.plan) and run.applied:
                    batch[at] = run.result() or LeftOut.of(item)
                    applied += [rule.name for rule, _ in run.applied]
            except Refusal as refusal:
                raise refused(item, refusal) from None
        for at in places if not self.viewer.is_grew else ():
            if isinstance(batch[at], LeftOut):
                log.warning("%s", items[at].error(f"the rules leave nothing of {name_of(items[at])}"))
            elif self.verbatim and batch[at] is (tree := items[at]) and isinstance(tree, Tree):
                batch[at] = Verbatim.of(tree)
        with self._lock:  # Not before, since a batch that fails is tried again.
            self.counts.update(applied)
        return batch

    def report(self) -> None:
        for name, count in self.counts.items():
            log.info("%s: %d application%s", name, count, "s" * (count != 1))


class Edited(ItemReader):
    """`counts` has each rule's applications in what has been read so far."""

    def __init__(self, rewriting: Rewriting, reader: Reader, threads: int) -> None:
        super().__init__(streams.items(rewriting.work(), reader, threads), reader.format)
        self.counts = rewriting.counts

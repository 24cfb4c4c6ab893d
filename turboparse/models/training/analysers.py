"""Learning each kind of analyser, with the components that go with it."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from turboparse.atoms.lexicon import Lexicon
from turboparse.errors import TurboparseError
from turboparse.learn.loop import Trainer
from turboparse.models.network import require
from turboparse.models.network.options import NetworkOptions, StudentOptions
from turboparse.models.parser.component import DependencyParser
from turboparse.models.parser.gold import check_labels
from turboparse.models.parser.stages import Supertags
from turboparse.models.parser.training import train_parser
from turboparse.models.pipeline.component import Component
from turboparse.models.restore.unary_training import train_unaries
from turboparse.models.spelling.component import Spelling
from turboparse.models.tagger.supertags import train_supertagger
from turboparse.models.training.options import TrainingOptions
from turboparse.models.training.treebanks import Treebank
from turboparse.reduce.graphs.encoding import GraphEncoding
from turboparse.reduce.trees.encoding import TreeEncoding
from turboparse.treebank.sentence import DEPREL, Sentence

Components = dict[str, Component[Any]]


class Course(NamedTuple):
    """What an analyser learns from, all in the model's spelling."""

    gold: Treebank
    tagged: Treebank  # as the tagger would annotate it, had it not seen it; `gold` itself without a tagger
    spelling: Spelling
    options: TrainingOptions
    trainer: Trainer


def choose_analyser(gold: Treebank, options: TrainingOptions) -> Callable[[Course], Components]:
    """Whatever it would refuse is refused here, before the long work."""
    if options.syntax and not gold.graphs:
        raise TurboparseError("--syntax is for graphs, with `--route direct`")
    if options.grammar:
        if not isinstance(gold.encoding, TreeEncoding):
            raise gold.sentences[0].error("--grammar needs constituent trees, which this is not")
        gold.encoding.head_rules  # noqa: B018 (raises if they were lost)
        return _learn_grammar
    if gold.graphs:
        if options.supertags or options.parser.delexicalised:
            raise TurboparseError("for graphs, --supertags and --delexicalised need `--route tree`")
        return _learn_graphs
    check_labels(label for sentence in gold.sentences for label in sentence.column(DEPREL))
    if options.network:
        # PyTorch reads this on import. Its idle threads would spin on cores that the 8-bit products need,
        # and make training ten times slower beside any other program.
        os.environ.setdefault("GOMP_SPINCOUNT", "10000")
    if isinstance(options.network, StudentOptions):
        require("torch", job="distilling")
        from turboparse.models.network.modules import device_named
        from turboparse.models.training.teaching import Teaching

        device_named(options.network.device)
        teaching = Teaching(
            options.school.teacher, gold.encoding, options.network.device, options.school.paragraphs
        )
        return partial(_learn_student, teaching, gold.dev)
    if options.network:
        require("torch", "transformers", "onnx", "onnxruntime")
        from turboparse.models.network.modules import device_named
        from turboparse.models.network.training.pretrained import fetch

        device_named(options.network.device)
        return partial(_learn_network, fetch(options.network.encoder))
    return _learn_arcs


def _learn_arcs(course: Course) -> Components:
    gold, tagged, _, options, trainer = course
    learned: Components = {}
    gold_tagged: Sequence[Sentence] = () if tagged is gold else gold.sentences
    supertags: tuple[Supertags, Supertags] = None, None
    if options.supertags:
        supertagger, predicted = train_supertagger(
            tagged.sentences, options.supertags, options.tagger, trainer
        )
        learned["supertagger"], supertags = supertagger, (predicted, supertagger.worker().labels(tagged.dev))
    wide = isinstance(gold.encoding, TreeEncoding)  # A wrong head costs several brackets.
    parser = train_parser(tagged.sentences, tagged.dev, options.parser, trainer, gold_tagged, wide, supertags)
    learned["parser"] = parser.recast(DependencyParser)
    return learned | _learn_restoring([*tagged.sentences, *gold_tagged], tagged.dev, course, parser.lexicon)


def _learn_network(source: Any, course: Course) -> Components:
    from turboparse.models.network.training.fine_tuning import fine_tune

    gold, _, _, options, trainer = course
    assert isinstance(options.network, NetworkOptions)
    encoder, parser = fine_tune(source, gold.sentences, gold.dev, options.network, trainer)
    return {"encoder": encoder, **_after_network(encoder, parser, course)}


def _learn_student(teaching: Any, typed_dev: list[Sentence], course: Course) -> Components:
    from turboparse.models.network.training.distilling import Distilling
    from turboparse.models.network.training.loop import using
    from turboparse.models.network.training.syllabus import Syllabus

    gold, _, spelling, options, trainer = course
    student, school = options.network, options.school
    assert isinstance(student, StudentOptions)
    syllabus = Syllabus(gold.sentences, gold.dev, student.decoder_for)
    encoder: Any = school.teacher and school.teacher.components.get("encoder")
    with TemporaryDirectory() as scratch, using(trainer, student.device):
        folder = Path(school.answers or (trainer.file_for("lessons") or Path(scratch, "lessons")).parent)
        lessons = (
            teaching.lessons(school.text, [*(typed_dev or syllabus.dev), *school.excluded], folder, trainer)
            if school.text
            else ()
        )
        network, parser = Distilling(syllabus, lessons, spelling, encoder, student, trainer).run()
    return {"small_network": network, **_after_network(network, parser, course)}


def _after_network(network: Any, parser: Any, course: Course) -> Components:
    gold, encoding = course.gold, course.gold.encoding
    if isinstance(encoding, TreeEncoding) and not (encoding.strict or encoding.spells_unaries):
        parser = replace(parser, scheme=encoding.scheme)
    return {
        "network": parser,
        **_learn_restoring(gold.sentences, gold.dev, course, hinted=network.tags.unaries),
    }


def _learn_restoring(
    sentences: Sequence[Sentence],
    dev: Sequence[Sentence],
    course: Course,
    lexicon: Lexicon | None = None,
    hinted: bool = False,
) -> Components:
    """What the arcs of the encoding cannot carry."""
    if isinstance(encoding := course.gold.encoding, TreeEncoding):
        return {"unaries": train_unaries(sentences, dev, encoding, course.trainer, lexicon, hinted)}
    if isinstance(encoding, GraphEncoding):
        from turboparse.models.restore.tag_training import train_graph_tags

        return {"graph_tags": train_graph_tags(sentences, dev, encoding, course.trainer, lexicon)}
    return {}


def _learn_graphs(course: Course) -> Components:
    from turboparse.models.graphs.training import train_graph_parser

    gold, tagged, _, options, trainer = course
    graphs, dev = (
        [replace(graph, sentence=sentence) for graph, sentence in zip(*split, strict=True)]
        for split in ((gold.graphs, tagged.sentences), (gold.dev_graphs, tagged.dev))
    )
    return {"graph_parser": train_graph_parser(graphs, dev, options.parser, trainer, options.syntax)}


def _learn_grammar(course: Course) -> Components:
    from turboparse.models.grammar.component import GrammarAnalyser
    from turboparse.models.grammar.training import train_grammar

    gold, tagged, spelling, options, trainer = course
    encoding = gold.encoding
    assert options.grammar and isinstance(encoding, TreeEncoding)
    grammar = train_grammar(
        map(encoding.decode, gold.sentences),
        list(map(encoding.decode, gold.dev)),
        replace(options.grammar, seed=trainer.seed, functions=encoding.functions),
        trainer.threads,
        trainer.progress,
        heads=encoding.head_rules,
        predicted=None if tagged is gold else tagged.sentences,
        dev_predicted=None if tagged is gold else tagged.dev,
        tagged_text=(spelling.read([sentence])[0] for sentence in options.tagged_text),
    )
    return {"grammar": GrammarAnalyser(grammar)}

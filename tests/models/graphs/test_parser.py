from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from tests.models.graphs.samples import analysis, graph_bank
from tests.reduce.samples import graph_of, random_graph
from turboparse.errors import TurboparseError
from turboparse.learn.loop import Trainer
from turboparse.models.file import read_file, to_bytes, write_file
from turboparse.models.graphs.guide import train_guide
from turboparse.models.graphs.parser import GraphParser
from turboparse.models.graphs.training import train_graph_parser
from turboparse.models.model import Model
from turboparse.models.parser.component import DependencyParser
from turboparse.models.parser.stages import ParserWorker
from turboparse.models.parser.training import ParserOptions, train_parser
from turboparse.models.pipeline.inventory import learn_inventory
from turboparse.treebank.labels import unique_labels
from turboparse.treebank.sentence import DEPREL, DEPS, FORM, HEAD, MISC, XPOS, Sentence


def train(graphs, dev=(), threads=1, **options):
    return train_graph_parser(graphs, dev, ParserOptions(**options), Trainer(threads=threads))


def words(graphs):
    return [graph.sentence for graph in graphs]


def chain_tree(sentence, label):
    count = len(sentence)
    return sentence.replace({HEAD: list(map(str, range(count))), DEPREL: [label] * count})


@pytest.fixture(scope="module")
def parser():
    return train(graph_bank() * 20, graph_bank())


def test_the_training_graphs_come_back_through_a_file(parser, tmp_path):
    write_file(parser, tmp_path / "model")
    found = read_file(GraphParser, tmp_path / "model").worker().parse(words(graph_bank()))
    assert found == graph_bank()


def test_the_basic_preset_is_first_order():
    basic = train(graph_bank() * 20, preset="basic")
    assert "sibling" not in basic.graphs.templates
    assert basic.worker().parse(words(graph_bank())) == graph_bank()


def test_an_analysis_in_the_input_is_ignored_and_replaced(parser):
    planted = [
        chain_tree(one, "ARG2").replace({DEPS: ["0:root"] * len(one), MISC: ["TP:Top=Yes"] * len(one)})
        for one in words(graph_bank())
    ]
    assert parser.worker().parse(planted) == graph_bank()


def test_syntactic_trees_train_the_guide_and_are_predicted():
    graphs = [replace(graph, sentence=chain_tree(graph.sentence, "next")) for graph in graph_bank()]
    assert train(graphs * 20, graph_bank()).worker().parse(words(graph_bank())) == graphs


def test_a_second_parsers_trees_are_features_and_the_inputs_are_not(tmp_path):
    trees = [chain_tree(one, "next") for one in words(graph_bank())]
    second = train_parser(trees * 5, [], ParserOptions(), Trainer()).recast(DependencyParser)
    syntax = Model({}, learn_inventory(trees), components={"parser": second})
    trained = train_graph_parser(graph_bank() * 20, graph_bank(), ParserOptions(), Trainer(), syntax)
    write_file(trained, tmp_path / "model")
    parser = read_file(GraphParser, tmp_path / "model")
    assert "syntax_path" in parser.edges.templates
    assert parser.worker().parse([chain_tree(one, "planted") for one in trees]) == graph_bank()


def test_the_guide_has_not_seen_the_sentences_that_it_parses_for_training(monkeypatch):
    """Only the last fold has the label `late`, so no honest guide can give it there."""
    sentence, labels = words(graph_bank())[0], []
    parse = ParserWorker.parse

    def spy(self, sentences):
        labels.extend(one.column(DEPREL)[1] for one in parse(self, sentences)[0])

    monkeypatch.setattr(ParserWorker, "parse", spy)
    late = chain_tree(sentence.replace({FORM: ["a", "b"], XPOS: ["A", "B"]}), "late")
    guide, _ = train_guide([chain_tree(sentence, "early")] * 30 + [late] * 10, [], ParserOptions(), Trainer())
    assert labels == ["early"] * 40
    assert parse(guide.worker(), [late])[0][0].column(DEPREL)[1] == "late"


def test_threads_and_batches_change_nothing():
    random = Random(1)
    graphs = [random_graph(random) for _ in range(60)]
    one, three = (train(graphs[:40], graphs[40:50], threads) for threads in (1, 3))
    assert to_bytes(one) == to_bytes(three)
    parse = one.worker().parse
    found = parse(words(graphs))
    assert any(graph.edges for graph in found)
    assert found == [parse([sentence])[0] for sentence in words(graphs)]
    assert parse([]) == []


@pytest.mark.parametrize("count", [1, 7, 10_000])
def test_any_sentence_gets_a_graph_with_unique_roles(parser, count):
    random = Random(count)
    forms, tags = random.choices(["birds", "sing", "?"], k=count), random.choices(["N", "V", "?"], k=count)
    (graph,) = parser.worker().parse([Sentence.from_columns({FORM: forms, XPOS: tags})])
    assert len(graph.frames) == count and len(graph.tops) <= 1 and (graph.edges or count == 1)
    assert all(head != mod and 0 < head <= count and 0 < mod <= count for head, mod, _ in graph.edges)
    assert set(Counter((head, label) for head, _, label in graph.edges).values()) <= {1}


def test_a_role_that_repeats_is_not_unique():
    assert unique_labels([[(1, "ARG1"), (1, "mod"), (1, "mod"), (2, "ARG1")]], least_seen=1) == {"ARG1"}


def test_one_graph_is_enough_but_not_none_with_an_edge():
    lone = graph_of("oh/UH", [], [1])
    small = train([graph_bank()[0], lone])
    assert analysis(small.worker().parse([lone.sentence])[0])[0] == []
    with pytest.raises(TurboparseError, match="no training graph has an edge"):
        train([lone])


@pytest.mark.parametrize(
    "damage",
    [{"unique_labels": [10**9]}, {"templates": {"arc": ["odds"]}}, {"templates": {"new": ["odds"]}}],
)
def test_damaged_stages_are_refused(parser, damage):
    with pytest.raises(ValueError):
        replace(parser, graphs=replace(parser.graphs, **damage)).worker()

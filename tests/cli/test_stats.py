import json

from tests.metrics.samples import run_command


def test_trees_or_graphs_of_the_same_file(cases):
    path = cases / "06-empty-node.conllu"
    trees, graphs = (
        json.loads(run_command("stats", "--json", *more, stdin=path).stdout) for more in ([], ["--graphs"])
    )
    assert (trees["arcs"], graphs["words"], graphs["tops"]) == (6, 6, 1)

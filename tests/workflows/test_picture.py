from pathlib import Path

from workflows.picture import picture


def test_the_docs_show_the_graph_as_it_is():
    assert picture() in (Path(__file__).parents[2] / "docs/graph.md").read_text()

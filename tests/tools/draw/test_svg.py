from xml.etree import ElementTree

import pytest

from tests.metrics.samples import sentence
from turboparse.tools.draw import svg
from turboparse.tools.draw.figures import figure


@pytest.mark.parametrize("render", [svg.render, svg.render_page])
def test_text_stays_text(render):
    words = ["<script>", "&amp;", '"]]>']
    drawn = figure(sentence(" ".join(words), "0 1 1", "root <b> -->").with_comment("sent_id", "<b>"))
    page = ElementTree.fromstring("".join(render([drawn])))
    assert {text.text for text in page.iter("{http://www.w3.org/2000/svg}text")} == {
        *words,
        "root",
        "<b>",
        "-->",
    }


def test_a_long_image_waits_on_disk_and_has_its_whole_size(monkeypatch):
    figures = [figure(sentence("é " * size + "b", "0" + " 1" * size), size + 1) for size in range(12)]
    whole = "".join(svg.render(figures))
    monkeypatch.setattr(svg, "SPOOL_BYTES", 100)
    pieces = list(svg.render(iter(figures)))
    assert "".join(pieces) == whole and max(map(len, pieces[1:])) == 100
    alone = [ElementTree.fromstring("".join(svg.render([one]))) for one in figures[1:]]
    image = ElementTree.fromstring("".join(svg.render(figures[1:])))
    assert int(image.get("height")) == sum(int(one.get("height")) for one in alone)
    assert int(image.get("width")) == max(int(one.get("width")) for one in alone)

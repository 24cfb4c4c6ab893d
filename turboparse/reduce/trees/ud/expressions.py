"""Fixed expressions. The first word stands for the whole, and governs the others as `fixed`."""

from turboparse.reduce.trees.ud.nodes import Node, attach

# Each of these is fixed only if one of its words is a function word of something outside it.
PREPOSITIONS = """according to, as for, as if, as of, as opposed to, as though, as to, because of, close to,
    depending on, due to, in order, instead of, less than, more than, off of, out of, prior to, rather than,
    so as, so that, such as, up to"""
# These are fixed wherever they form a phrase. Each has its relation, unless that is the phrase's own.
PHRASES = {
    "as well": "advmod",
    "kind of": "advmod",
    "sort of": "advmod",
    "of course": "advmod",
    "each other": "",
    "one another": "",
}
EXPRESSIONS = {
    tuple(words[:2]): words for words in map(str.split, [*PREPOSITIONS.split(","), *PHRASES])
}  # by their first two words


def is_preposition(word: Node, phrase: Node) -> bool:
    """Whether a word and the preposition of the next phrase are one, as in (ADVP out (PP of town))."""
    pair = (word.word, phrase.first_word().word) if word.is_word and phrase.label == "PP" else None
    return pair in EXPRESSIONS and pair not in (
        ("close", "to"),
        ("more", "than"),
        ("less", "than"),
        ("up", "to"),
    )


def join_expressions(words: list[Node]) -> None:
    for start in range(len(words) - 1):
        if expression := EXPRESSIONS.get((words[start].word, words[start + 1].word)):
            span = words[start : start + len(expression)]
            if [word.word for word in span] == expression and all(word.relation != "fixed" for word in span):
                _join(span)


def _join(span: list[Node]) -> None:
    outer = [word for word in span if word.governor not in span]
    governor, text = outer[-1].governor, " ".join(word.word for word in span)
    if governor is None or any(word.governor is not governor for word in outer):
        return
    relation = outer[-1].relation
    if text in PHRASES:
        if len(outer) > 1 and relation != "advmod":
            return
        relation = PHRASES[text] or relation
    elif relation not in ("case", "mark", "advmod") or (text == "up to" and relation != "advmod"):
        return
    if any(dependent not in span for word in span[1:] for dependent in word.dependents.values()):
        return
    attach(span[0], governor, relation)
    for word in span[1:]:
        attach(word, span[0], "fixed")

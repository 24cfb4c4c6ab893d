"""Universal Dependencies from English trees in the style of the Penn Treebank, by rules.

In the order in which they apply:

    movement      puts fronted and extraposed phrases where they are understood
    repairs       sets a speaker's false starts aside
    coordination  joins the conjuncts of a phrase
    clauses       chooses the predicate of a clause, and names its dependents
    nominals      does so for noun phrases, with `names` for proper names
    modifiers     does so for prepositional, adjectival, adverbial and number phrases
    expressions   joins fixed expressions, such as "because of"
    punctuation   attaches the punctuation
    upos          gives each word its universal tag

`complements` and `relations` name dependents for them, `words` has their word lists, and `nodes` their tree.
"""

from collections.abc import Callable

from turboparse.formats import as_sentence
from turboparse.reduce.trees.dependencies import without_traces
from turboparse.reduce.trees.ud import clauses, modifiers, nominals
from turboparse.reduce.trees.ud.coordination import join_conjuncts
from turboparse.reduce.trees.ud.expressions import join_expressions
from turboparse.reduce.trees.ud.movement import undo_movement
from turboparse.reduce.trees.ud.nodes import Node, nodes_of, top_down
from turboparse.reduce.trees.ud.punctuation import attach_punctuation
from turboparse.reduce.trees.ud.repairs import without_false_starts
from turboparse.reduce.trees.ud.upos import universal_tag
from turboparse.treebank.sentence import DEPREL, HEAD, UPOS, Sentence
from turboparse.treebank.tree import Tree

# A rule is given a phrase and its children, attaches all but one of them, and returns that one: the head.
Rule = Callable[[Node, list[Node]], Node]
RULES: dict[str, Rule] = {
    **dict.fromkeys(["S", "SINV", "SQ", "SBARQ", "VP", "RRC"], clauses.clause),
    "SBAR": clauses.subordinate_clause,
    **dict.fromkeys(["NP", "NML", "NX", "NAC"], nominals.noun_phrase),
    "PP": modifiers.prepositional_phrase,
    **dict.fromkeys(["ADJP", "ADVP", "JJP"], modifiers.adjective_phrase),
    "QP": modifiers.number_phrase,
    "CONJP": modifiers.fixed_phrase,
}


def to_universal(tree: Tree, id_prefix: str = "") -> Sentence:
    """With UPOS, HEAD and DEPREL, and with the `sent_id` and `text` that UD asks for. Traces are removed.

    A tree without an id gets its number, after `id_prefix`.
    """
    traceless = without_traces(tree)
    top, words = nodes_of(tree)
    undo_movement(top)
    for phrase in reversed(top_down(top)):
        if phrase.children:
            phrase.head_child = _head_child(phrase)
            phrase.head = phrase.head_child.head
    top.head.relation = "root"
    join_expressions(words)
    attach_punctuation(words, top.head)
    sentence = as_sentence(traceless).replace(
        {
            UPOS: list(map(universal_tag, words)),
            HEAD: [str(word.governor.position + 1 if word.governor else 0) for word in words],
            DEPREL: [word.relation for word in words],
        }
    )
    if tree.id is None and tree.number and sentence.comment("sent_id") is None:
        sentence = sentence.with_comment("sent_id", f"{id_prefix}{tree.number}")
    if sentence.comment("text") is None:
        sentence = sentence.with_comment("text", " ".join(traceless.words))
    return sentence


def _head_child(phrase: Node) -> Node:
    """Punctuation is left for later, and heads only a phrase that has nothing else."""
    children = [child for child in phrase.children if not child.head.is_punctuation]
    if len(children) < 2:
        return (children or phrase.children)[0]
    children = join_conjuncts(phrase, without_false_starts(children))
    return RULES.get(phrase.label, clauses.fragment)(phrase, children) if children[1:] else children[0]

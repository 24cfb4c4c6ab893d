"""The parser's features. score/batch.pxd, arcs.pxd and parts.pxd define the atoms."""

import re

from turboparse.score.templates import lines

# Every pair of words is scored with these, so each one costs about twenty look-ups a word.
FIRST_PRUNER = lines("""
    head.pos mod.pos distance, head.tag mod.tag distance, head.key mod.key side
    head.pos mod.pos side like_head like_mod commas, head.tag mod.tag side like_head agrees
    head.pos head+1.pos mod-1.pos mod.pos side, head-1.pos head.pos mod-1.pos mod.pos side
    head.pos head+1.pos mod.pos mod+1.pos side, head-1.pos head.pos mod.pos mod+1.pos side
    head.lemma mod.tag side, head.pos mod.lemma distance
    head.tag mod.pos mod-1.key side, head.pos mod.tag mod+1.key side
    head-1.key head.tag mod.pos side, head.pos head+1.key mod.pos distance
    head.pos mod.pos side between
""")

# Arcs that have survived a pruner, whose best heads supply markers, children and the like.
ARCS = lines("""
    chance, chance mod.pos relation, chance head.pos mod.pos side
    head.pos mod.pos distance, head.tag mod.tag distance, head.key mod.key side, head.morph mod.morph side
    head.tag mod.tag side like_head like_mod commas, head.pos mod.pos side agrees
    head.lemma mod.lemma side, head.form mod.form distance, head.lemma mod.tag side, head.tag mod.lemma side
    head.form mod.pos distance, head.pos mod.form distance, head.lemma side, head.shape mod.shape distance
    head.suffix head.pos mod.pos side, head.pos mod.suffix mod.pos side
    head.pos head+1.pos mod-1.pos mod.pos side, head-1.pos head.pos mod-1.pos mod.pos side
    head.pos head+1.pos mod.pos mod+1.pos side, head-1.pos head.pos mod.pos mod+1.pos side
    head.tag head+1.tag mod.tag side, head-1.tag head.tag mod.tag side
    head.tag mod-1.tag mod.tag side, head.tag mod.tag mod+1.tag side
    head.pos mod.pos mod-1.form side, head.pos mod.pos mod+1.form side
    head-1.form head.pos mod.pos side, head.pos head+1.form mod.pos side
    head.pos mod.pos mod+1.pos mod+2.pos side, head.pos mod-2.pos mod-1.pos mod.pos side
    head.pos head+1.pos head+2.pos mod.pos side, head-2.pos head-1.pos head.pos mod.pos side
    head.lemma mod.marker side, head.tag mod.marker mod.tag side, head.pos mod.marker mod.lemma side
    head.pos mod.marker distance like_head, head.marker head.pos mod.marker mod.pos side
    head.pos mod.marker mod.second_marker mod.pos side, head.lemma mod.marker mod.lemma
    head.marker head.tag mod.tag side, head.first head.pos mod.first mod.pos side
    head.tag mod.first mod.tag side, head.pos mod.pos mod.last side, head.pos head.last mod.pos side
    head.pos mod.pos mod.before side, head.pos mod.pos mod.after side, head.pos mod.before mod.after mod.pos
    head.before head.pos mod.pos side, head.governor head.pos mod.marker mod.pos side
    head.governor head.tag mod.tag side, head.pos head.valency mod.pos mod.valency side
    head.pos mod.pos side crossed relation, head.tag mod.pos side rivals, crossed distance
    head.pos inner.tag mod.tag side, head.pos inner.marker inner.pos mod.marker mod.pos side
    head.pos inner.key mod.key side, head.lemma inner.pos mod.pos side
    head.pos mod.pos side between, head.pos mod.key side between, head.pos mod.pos side agreement
    head.pos mod.pos side mod.values, head.pos mod.pos side head.values
    head.pos mod.pos side mod.children, head.pos mod.pos side head.children
""")

SECOND_PRUNER = ARCS

ROLES = lines("""
    distance, mod.form side, mod.lemma mod.pos, mod.morph side, head.lemma side, head.morph side
    head.pos mod.pos distance, head.tag mod.tag side, head.key mod.key side, head.lemma mod.tag side
    head.pos mod.lemma side, mod.suffix mod.pos, head.shape mod.shape side, head.lemma mod.marker
    mod.marker mod.pos head.pos side, mod.marker mod.second_marker mod.tag, head.marker head.tag side
    mod.first mod.pos side, mod.last mod.pos side, mod.before mod.pos side, mod.after mod.pos side
    mod-1.key mod.pos side, mod+1.key mod.pos side, head-1.key head.pos side, head+1.key head.pos side
    head.pos mod.pos side commas like_mod, inner.key head.pos side, head.governor head.tag side
    crossed rivals like_head side, head.pos mod.pos agrees side
    side between, side mod.children
""")

ARCS = ARCS + lines("""
    role chance, role taken relation, role head.role side, role distance commas, role inner.role side
    role head.lemma mod.marker, role head.tag mod.tag, role crossed rivals side, role mod.role relation
    role head.role head.pos mod.marker, role head.lemma, role head.form mod.form
    role side head.child_roles, role side mod.child_roles, role side between
""")

SIBLING = lines("""
    role sibling_role side, role sibling_role side head.tag, role sibling_role head.lemma side
    role sibling_role distance, role sibling_role mod.marker sibling.marker, role sibling_role head.role side
    role sibling.key side, sibling_role mod.key side
    head.pos sibling.pos mod.pos side, head.tag sibling.tag mod.tag side, head.pos sibling.pos mod.pos distance
    sibling.tag mod.tag distance, head.pos sibling.key mod.key side, head.lemma sibling.pos mod.pos side
    head.pos sibling.lemma mod.pos side, head.pos sibling.pos mod.lemma side, sibling.form mod.form side
    head.pos sibling.marker sibling.pos mod.marker mod.pos side, head.lemma sibling.pos mod.marker side
    head.key sibling.tag mod.tag side, head.marker head.pos sibling.pos mod.pos side
    head.pos sibling.pos mod.pos sibling+1.pos mod-1.pos side, head.pos sibling.pos mod.pos sibling-1.pos mod+1.pos side
    head.morph sibling.pos mod.pos side
""")

GRANDPARENT = lines("""
    other_role role order, other_role role head.tag order, other_role mod.key order, other_role role other.pos head.pos order
    other_role role other.lemma, other_role role mod.lemma, other_role role head.marker mod.marker, other_role role distance
    other.pos head.pos mod.pos order, other.tag head.tag mod.tag order, other.pos head.pos mod.form order
    other.lemma head.pos mod.pos order, other.pos head.lemma mod.pos order, other.lemma mod.lemma order
    other.tag head.tag mod.key order, other.lemma head.pos mod.key order, other.pos head.lemma mod.key order
    other.pos head.marker head.pos mod.marker mod.pos order, other.key head.key mod.key order
    other.pos head.pos mod.pos order distance, other.pos other+1.pos mod-1.pos mod.pos order
    other-1.pos other.pos mod.pos mod+1.pos order, other.morph head.pos mod.morph order
    other.marker other.pos head.pos mod.key order
""")

GRAND_SIBLING = lines("""
    other_role sibling_role role order
    other.pos head.pos sibling.pos mod.pos order, other.tag head.tag sibling.pos mod.pos order
    other.pos head.pos sibling.key mod.key order, other.pos head.pos sibling.tag mod.tag order
""")

TRI_SIBLING = lines("""
    other_role sibling_role role side
    head.pos other.pos sibling.pos mod.pos side, head.pos other.tag sibling.tag mod.tag side
    other.key sibling.key mod.key side, head.key other.pos sibling.pos mod.pos side
""")

ANY_SIBLING = lines("""
    sibling_role role side, sibling_role role side head.tag
    head.pos sibling.pos mod.pos side, head.pos sibling.tag mod.tag side, head.pos sibling.key mod.key side
    head.pos sibling.marker sibling.tag mod.marker mod.tag side
""")

HEAD_BIGRAM = lines("""
    mod.pos mod-1.pos order, head.pos other.pos mod.pos mod-1.pos order, mod.key mod-1.key order
    head.pos other.pos mod.tag mod-1.tag order
""")

PATH = lines("head.pos mod.pos side, head.key mod.key side")

CROSSING = lines("side, head.pos mod.pos side, head.tag mod.tag side, mod.pos distance, head.key mod.pos")

LINK = lines("""
    side, mod.form side, mod.lemma mod.pos side, mod.morph side, head.lemma side, head.morph side
    head.pos mod.pos distance, head.tag mod.tag side, head.key mod.key side, head.lemma mod.lemma
    head.lemma mod.tag side, head.pos mod.lemma side, mod.suffix mod.pos side, head.shape mod.shape side
    head.suffix head.pos mod.pos side, mod.prefix mod.pos
    mod.marker mod.pos head.pos side, mod.marker head.lemma, mod.marker mod.lemma, mod.marker mod.second_marker mod.tag
    head.marker head.tag mod.tag side, head.marker head.second_marker mod.pos side
    mod.first mod.pos head.pos side, mod.last mod.pos side, mod.before mod.pos side, mod.after mod.pos side
    mod-1.key mod.pos side, mod+1.key mod.pos side, head-1.key head.pos mod.pos side, head+1.key head.pos mod.pos side
    mod-1.pos mod.pos mod+1.pos head.pos side, head.first head.last head.pos mod.pos side
    head.pos mod.pos side rank further, head.tag mod.pos side opposite, head.pos mod.pos size commas side
    head.pos inner.tag mod.tag side, head.pos outer.tag mod.tag side, inner.key mod.key side, outer.key mod.key side
    head.lemma outer.pos mod.pos side, head.lemma inner.pos mod.pos side, head.pos inner.pos outer.pos mod.pos side
    grand.pos head.tag mod.pos side, grand.lemma head.pos mod.pos side, head.governor head.marker mod.key side
    left.key mod.pos side, right.key mod.pos side
    below_all mod.pos side, below_first below_last head.pos side
    mod.pos side below, mod.pos side mod.values, mod.pos side head.values, head.pos mod.pos side agreement
    mod.pos side head.children
""")

STEP = lines("""
    label previous place, label previous second_previous place, label repeated, label repeated head.pos
    label previous place head.tag, label previous place head.pos mod.pos previous.pos
    label previous place head.lemma, label previous mod.key, label previous previous.key
    history place, history place head.pos, label place used
""")

PARTS = {
    "arc": ARCS,
    "sibling": SIBLING,
    "grandparent": GRANDPARENT,
    "grand_sibling": GRAND_SIBLING,
    "tri_sibling": TRI_SIBLING,
    "any_sibling": ANY_SIBLING,
    "head_bigram": HEAD_BIGRAM,
    "path": PATH,
    "crossing": CROSSING,
}
# With word clusters or supertags, these join the second pruner's, the arcs' and the labeler's templates.
CLUSTERS = lines("""
    head.cluster mod.cluster side, head.cluster mod.pos side, head.pos mod.cluster side, head.cluster mod.marker side
    head.broad_cluster mod.broad_cluster distance, head.broad_cluster head.pos mod.marker mod.broad_cluster
    head.lemma mod.broad_cluster side, head.broad_cluster mod.lemma side
""")
SUPERTAGS = lines("""
    mod.supertag distance, head.supertag mod.supertag side, head.pos mod.supertag distance
    head.supertag mod.tag side, head.tag mod.supertag mod.tag side, head.supertag mod.marker mod.pos side
    head.supertag mod-1.supertag mod.pos side, head.supertag mod+1.supertag mod.pos side
""")
LEXICAL_ATOMS = {"form", "lemma", "prefix", "suffix", "ending", "marker", "second_marker"}


def delexicalise(templates: list[str]) -> list[str]:
    return [template for template in templates if LEXICAL_ATOMS.isdisjoint(re.findall(r"\w+", template))]


LABELS = {"link": LINK, "step": STEP}

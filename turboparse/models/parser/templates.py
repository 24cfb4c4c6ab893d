"""The parser's features. atoms/, part_scorer.pxi and label_search.pxd define the atoms.

The engine makes sixteen keys at a time, so a list is cheapest just below a multiple of sixteen.
"""

import re

from turboparse.score.templates import lines

# Nearly every pair of words is scored with these, so each costs about twelve look-ups a word.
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

# From here on, the best tree of the stage before supplies markers, children, yields and the like.
GUIDED = lines("""
    chance, crossed distance, chance mod.pos relation, head-2.pos head-1.pos head.pos mod.pos side
    head.before head.pos mod.pos side, head.governor head.pos mod.marker mod.pos side
    head.governor head.tag mod.tag side, head.lemma inner.pos mod.pos side, head.lemma side
    head.marker head.tag mod.tag side, head.morph mod.morph side
    head.opening mod.opening head.pos mod.pos side, head.pos head+1.pos head+2.pos mod.pos side
    head.pos inner.tag mod.tag side, head.pos mod-2.pos mod-1.pos mod.pos side
    head.pos mod.marker distance like_head, head.pos mod.pos distance commas crossed
    head.pos mod.pos head.valency side relation, head.pos mod.pos inner.tag inner.size side
    head.pos mod.pos mod.before side, head.pos mod.pos side crossed relation
    head.pos mod.suffix mod.pos side, head.shape mod.shape distance, head.tag head+1.tag mod.tag side
    head.tag mod.tag mod+1.tag side, inner.lemma mod.marker head.pos
    mod.governor head.pos mod.marker relation, nesting mod.key side, nesting mod.pos side
    head.pos mod.key side between, head.pos mod.pos side head.children, head.pos mod.pos side keys_between
""")

SECOND_PRUNER = GUIDED + lines("""
    head-1.form head.pos mod.pos side, head-1.pos head.pos mod.pos mod+1.pos side
    head-1.tag head.tag mod.tag side, head.ending mod.ending head.pos mod.pos side
    head.leader head.pos mod.pos side, head.lemma mod.lemma side, head.lemma mod.marker side
    head.lemma mod.tag side, head.marker head.pos mod.marker mod.pos side, head.morph mod.pos side
    head.pos head+1.form mod.pos side, head.pos head.after mod.pos side, head.pos inner.key mod.key side
    head.pos inner.marker inner.pos mod.marker mod.pos side, head.pos mod.pos head-1.ends head+1.starts side
    head.pos mod.pos head.first side, head.pos mod.pos inner.closing inner.follower side
    head.pos mod.pos mod+1.form side, head.pos mod.pos mod-1.form side, head.pos mod.pos mod.after side
    head.pos mod.pos mod.leader side, head.pos mod.pos mod.next_stop side commas
    head.pos mod.pos side agrees, head.pos mod.pos side like_head like_mod commas
    head.shape mod.shape head+1.shape mod-1.shape side, head.tag mod.lemma side
    head.tag mod.pos side rivals, head.tag mod.tag head.governor mod.governor
    head.pos mod.marker side mod.values, head.pos mod.pos side mod.children
    head.pos mod.pos side open_between, mod.marker mod.pos side head.values
""")

# Each of these has a weight for every role, that is, every common label.
ROLES = lines("""
    agrees, alike, chance relation, crossed rivals like_head side, distance, like_head like_mod commas
    nesting side, head+1.form, head+1.key, head+1.pos head+2.pos, head-1.form, head-1.key
    head-1.pos head-2.pos, head.after side, head.before head.pos side, head.follower side, head.form
    head.governor head.tag side, head.inflection mod.inflection side, head.leader side
    head.lemma mod.marker, head.lemma side, head.marker head.tag side, head.morph side, head.opening side
    head.pos mod.pos side commas like_mod, head.prefix, head.tag side, inner.key head.pos side
    inner.marker inner.pos, mod+1.key mod.pos side, mod+1.tag mod+2.tag side, mod-1.key
    mod-1.tag mod-2.tag side, mod.after side, mod.before side, mod.ending side, mod.follower side, mod.form
    mod.governor relation, mod.last_stop commas side, mod.lemma side, mod.marker mod.pos head.pos side
    mod.morph side, mod.opening side, mod.suffix mod.pos, mod.tag side, side between, side head.values
""")

ARC = lines("""
    chance, chance mod.pos relation, role chance, role taken relation, role head.role side
    role distance commas, role inner.role side, role head.lemma mod.marker, role head.tag mod.tag
    role crossed rivals side, role mod.role relation, role head.role head.pos mod.marker, role head.lemma
    role head.form mod.form, head.lemma mod.lemma side, role alike, role nesting, role head.after
    role head.before, role mod.before, role mod.after, role head.shape mod.shape, head.key mod.key side
    role head.morph mod.morph, role head.marker mod.marker, role mod.lemma head.pos
    role head.first mod.first, crossed distance, role side head.child_roles, role side mod.child_roles
    role side open_between, role side agreement
""")

SIBLING = lines("""
    role sibling_role side head.tag, role sibling_role head.lemma side, role sibling_role distance
    role sibling_role mod.marker sibling.marker, role sibling_role head.role side
    head.pos sibling.pos mod.pos distance, head.tag sibling.tag mod.tag side
    head.pos sibling.key mod.key side, head.lemma sibling.pos mod.pos side
    head.pos sibling.lemma mod.pos side, head.pos sibling.pos mod.lemma side
    head.pos sibling.marker sibling.pos mod.marker mod.pos side
    head.marker head.pos sibling.pos mod.pos side, head.pos sibling.pos mod.pos sibling+1.pos mod-1.pos side
    head.pos sibling.pos mod.pos sibling-1.pos mod+1.pos side, head.morph sibling.pos mod.pos side
""")

GRANDPARENT = lines("""
    other_role role head.tag order, other_role mod.key order, other_role role other.pos head.pos order
    other_role role other.lemma, other_role role head.marker mod.marker, other_role role distance
    other.tag head.tag mod.tag order, other.pos head.pos mod.form order, other.pos head.lemma mod.pos order
    other.lemma mod.lemma order, other.lemma head.pos mod.key order, other.key head.key mod.key order
    other.pos head.pos mod.pos order distance, other.pos other+1.pos mod-1.pos mod.pos order
    other-1.pos other.pos mod.pos mod+1.pos order, other.marker other.pos head.pos mod.key order
""")

GRAND_SIBLING = lines("""
    other_role sibling_role role order, other.pos head.pos sibling.pos mod.pos order
    other.tag head.tag sibling.pos mod.pos order, other.pos head.pos sibling.key mod.key order
""")

TRI_SIBLING = lines("""
    other_role sibling_role role side, head.pos other.pos sibling.pos mod.pos side
    other.key sibling.key mod.key side, head.key other.pos sibling.pos mod.pos side
""")

ANY_SIBLING = lines("""
    sibling_role role side, sibling_role role side head.tag, head.pos sibling.key mod.key side
    head.pos sibling.marker sibling.tag mod.marker mod.tag side
""")

HEAD_BIGRAM = lines("""
    role other_role order, mod.key mod-1.key order, head.pos other.pos mod.pos mod-1.pos order
""")

PATH = lines("head.pos mod.pos side, head.key mod.key side")

CROSSING = lines("side, role side, head.tag mod.tag side, mod.pos distance, head.key mod.pos")

PARTS = {
    "arc": ARC,
    "sibling": SIBLING,
    "grandparent": GRANDPARENT,
    "grand_sibling": GRAND_SIBLING,
    "tri_sibling": TRI_SIBLING,
    "any_sibling": ANY_SIBLING,
    "head_bigram": HEAD_BIGRAM,
    "path": PATH,
    "crossing": CROSSING,
}

BASIC_LINK = lines("""
    below_all mod.pos side, below_first below_last head.pos side, grand.lemma head.pos mod.pos side
    head-1.key head.pos mod.pos side, head.governor head.marker mod.key side
    head.lemma inner.pos mod.pos side, head.lemma mod.lemma, head.lemma mod.tag side, head.lemma side
    head.morph side, head.tag mod.tag side, inner.closing mod.opening side
    inner.marker inner.pos mod.pos side, left-1.form side, left.form side, left.key mod.pos side
    mod-1.pos mod.pos mod+1.pos head.pos side, mod.form side, mod.lemma mod.pos side, mod.marker head.lemma
    mod.marker mod.lemma, mod.marker mod.pos head.pos side, mod.marker mod.second_marker mod.tag
    mod.morph side, mod.shape mod-1.shape mod+1.shape, mod.suffix mod.pos side
    outer.marker outer.pos mod.pos side, right+1.form side, right.form side, head.pos mod.pos side between
""")

LINK = BASIC_LINK + lines("""
    gap mod.pos side rank, head+1.key head.pos mod.pos side, head.closing head.tag side
    head.first head.last head.pos mod.pos side, head.lemma outer.pos mod.pos side
    head.marker head.second_marker mod.pos side, head.marker head.tag mod.tag side
    head.pos inner.pos outer.pos mod.pos side, head.pos inner.tag mod.tag side, head.pos mod.lemma side
    head.pos mod.pos distance, head.pos mod.pos side rank further, head.pos outer.tag mod.tag side
    head.shape mod.shape side, head.suffix head.pos mod.pos side, head.tag mod.pos side opposite
    inner.key mod.key side, mod+1.key mod.pos side, mod-1.key mod.pos side, mod.after mod.pos side
    mod.before mod.pos side, mod.follower mod.pos side, mod.last mod.pos side, mod.prefix mod.pos
    outer.key mod.key side, right.key mod.pos side, mod.pos side below, mod.pos side head.children
    mod.pos side head.values, mod.pos side mod.values
""")

STEP = lines("""
    label previous place, label previous second_previous place, label repeated, label repeated head.pos
    label previous place head.tag, label previous place head.pos mod.pos previous.pos
    label previous place head.lemma, label previous mod.key, label previous previous.key
    history place, history place head.pos, label place used
""")

BASIC_LABELS = {"link": BASIC_LINK, "step": STEP}
LABELS = {"link": LINK, "step": STEP}

# With word clusters or supertags, these join the second pruner's, the arcs' and the labeler's templates.
CLUSTERS = lines("""
    head.cluster mod.cluster side, head.cluster mod.pos side, head.pos mod.cluster side
    head.cluster mod.marker side, head.broad_cluster mod.broad_cluster distance
    head.broad_cluster head.pos mod.marker mod.broad_cluster, head.lemma mod.broad_cluster side
    head.broad_cluster mod.lemma side
""")
SUPERTAGS = lines("""
    mod.supertag distance, head.supertag mod.supertag side, head.pos mod.supertag distance
    head.supertag mod.tag side, head.tag mod.supertag mod.tag side, head.supertag mod.marker mod.pos side
    head.supertag mod-1.supertag mod.pos side, head.supertag mod+1.supertag mod.pos side
""")
LEXICAL_ATOMS = {"form", "lemma", "prefix", "suffix", "ending", "marker", "second_marker"}


def delexicalise(templates: list[str]) -> list[str]:
    return [template for template in templates if LEXICAL_ATOMS.isdisjoint(re.findall(r"\w+", template))]

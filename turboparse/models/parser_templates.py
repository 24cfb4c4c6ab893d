"""The parser's features. score/batch.pxd, arcs.pxd and parts.pxd define the atoms."""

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

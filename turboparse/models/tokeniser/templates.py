"""The tokeniser's templates. Their atoms are the fields of the structs in search.pyx and its includes."""

from turboparse.score.templates import lines

GAP = """
w-1.closing w.opening w.spaced, w-1.suffix1 w.prefix1 w.spaced, w-1.suffix1 w.opening, w-1.closing w.prefix1
w-1.form, w.form, w-1.form w.form, w-1.shape w.shape, w-1.form w.shape, w-1.shape w.form
w-1.suffix2 w.prefix1, w-1.suffix1 w.prefix2, w-1.suffix3 w.prefix1, w-1.length w-1.shape w.form
w.form w+1.form w+1.spaced, w-2.form w-1.form w-1.spaced, w-1.form w.form w+1.form, w-2.form w-1.form w.form
w-1.shape w.form w+1.shape w+1.spaced, w-2.shape w-1.form w.shape w-1.spaced
w-1.closing w.opening w+1.opening w+1.spaced w+1.casing, w-2.closing w-1.closing w.opening w-1.spaced
w-1.length w.form w+1.length w+1.shape w+1.spaced, w-2.length w-2.shape w-1.form w.length w.shape
w.form w+1.casing w+1.habit w+1.spaced, w-1.pos w.form w+1.pos w+1.spaced, w-2.pos w-1.form w.pos
w.form w+1.form w+2.form, w-1.pos w.pos w.opening, w-1.form w+1.form
token w.form, token w.ahead, token_shape w.ahead_shape, token_shape w.form, w.ahead, w.ahead_shape
pieces w-1.suffix1 w.opening, pieces w-1.closing w.prefix1
known known_longer known_ahead w-1.closing w.opening, known known_longer w.form w+1.spaced
"""

EXPANSION = """
script, script w.form, script stem, script stem w.pos, script stem w.casing, script w.pos, script w.length
script w.suffix3, script w.suffix4, script w.prefix2, script w.prefix3, script w.shape
script w-1.form, script w+1.form, script w-1.pos, script w+1.pos, script w-1.pos w+1.pos
script w-1.suffix2, script w-1.suffix3, script w+1.suffix2, script w-2.pos w-1.pos, script w-2.form
script w.form w+1.pos, script w.form w-1.pos, script stem_use w.use, stem_use w.use, stem_form
front, front stem, front stem_use, back, back stem, back stem_use, back stem_form, back stem_length
back stem_suffix1, back stem_suffix2, back stem_prefix1, joint stem_use longer_use, joint stem_form
joint stem_prefix1, joint stem_prefix2, joint stem_suffix1, joint stem_suffix2, joint stem_length
joint stem_prefix1 stem_length
"""

BREAK = """
w-1.form, w.form, w-2.form, w+1.form, w-1.form w.form, w-2.form w-1.form, w.form w+1.form
w.form w.casing, w-1.form w.casing w.spaced, w-1.form w.casing w.habit, w-1.closing w.form w.casing
w-1.closing w.opening w.casing w.spaced, w-1.shape w.shape w.spaced, w-2.shape w-1.shape w.shape
w-1.shape w.shape w+1.shape w+1.spaced, w-2.closing w-1.closing w-1.spaced w.spaced w.casing
w-1.casing w-1.habit w.casing w.habit, w.casing w.habit w+1.casing w+1.habit
w-1.closing w.casing w.habit w.pos
w-1.pos w.pos w.casing, w-2.pos w-1.pos w.pos, w-1.pos w.pos w+1.pos, w.pos w+1.pos w+2.pos w.casing
w-1.form w.pos w+1.pos, w-1.pos w.form, w-2.pos w-1.form, w-1.suffix2 w.casing, w.suffix2 w.casing
w-2.length w-2.shape w-1.form, w-3.shape w-2.shape w-1.shape, w-1.closing w.shape w+1.shape w+2.shape
size w-1.closing, size w-1.form, size w.casing w.habit cased, size first.form, size first.shape w-1.shape
first.form w-1.form, first.casing w-1.closing w.casing, first.pos w-1.pos w.casing cased
remaining w-1.closing w.casing, remaining w.form, remaining size cased
brackets w-1.closing w.opening, quotes w-1.closing w.opening w.spaced, tags w.casing w-1.closing
w-1.closes w.opens w.casing, w-1.closing w.opens w.casing w.habit, w-1.closes w.casing w.habit
w-1.closing w-2.closes w.opens, w-1.closes w-1.opening
w-1.suffix1 w.opening, w-1.suffix3, w-1.suffix1 w.pos, w-1.suffix1 w.opens
width, width w-1.closing, width w.shape, width stops w-1.closing, width w.casing w-1.unit w.unit
stops w-1.closing w.opening
"""

CUT = """
w.form, w-1.form, w+1.form, w-2.form, w-1.form w.form, w-2.form w-1.form, w.form w+1.form
w-2.form w-1.form w.form, w-1.form w.form w+1.form, w-1.form w+1.form, w-2.form w.form
w-1.script w.script, w-2.script w-1.script w.script w+1.script, w-1.form w.script, w-1.script w.form
w-1.ends w.starts w.crosses, w-1.ends w.form, w-1.form w.starts, w.crosses w-1.use w.use
w-1.group, w.group, w-1.group w.group, w-1.group w.pos, w-1.pos w.group
w-1.pos w.pos w.crosses, w-2.ends w-1.form, w.form w+1.starts
w-1.ends w.pos w+1.starts, w-2.ends w-1.pos w.starts
"""

WORD = """
form, length pos use, length use first.script last.script, length first.form, length last.form
length first.group, length last.group, length use stem rest, use stem last.form, use rest first.form
length use first.pos last.pos, length pos first-1.form, length pos last+1.form
length pos first-1.ends first-1.pos, length pos last+1.starts last+1.pos
length use first.crosses last+1.crosses, form first-1.form, form last+1.form
"""

TEMPLATES = {"gap": lines(GAP), "expansion": lines(EXPANSION), "break": lines(BREAK)}
LATTICE_TEMPLATES = {"cut": lines(CUT), "word": lines(WORD)}

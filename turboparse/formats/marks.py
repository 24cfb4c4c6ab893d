"""What `grep` found, as it travels with a sentence to `draw`: the comment `matches = 2 4 2>4 / 17`.

It lists nodes and edges, and then the number of nodes, which shows whether the sentence has changed since.
Brackets and SDP have no comments that other programs accept, so there it is spelt in spaces and tabs at the
end of a line.
"""

import re

KEY = "matches"
PREFIX = f"{KEY} = "
SIGNS = "0123456789 >/"  # each is spelt as its place here, in four bits
START, END = " \t\t\t\t \t ", "\t"
COMMENT = re.compile(rf"{PREFIX}((?:[0-9]{{1,9}}(?:>[0-9]{{1,9}})? )*)/ ([0-9]{{1,9}})")
TO_BLANKS, TO_BITS = str.maketrans("01", " \t"), str.maketrans(" \t", "01")
SPELLINGS = {ord(sign): f"{place:04b}".translate(TO_BLANKS) for place, sign in enumerate(SIGNS)}


def over_phrases(comment: str, words: int, nodes: int) -> str:
    """For a sentence that has become a tree, the marks of words pass to their tags. Other comments stay."""
    if not (found := COMMENT.fullmatch(comment)) or int(found[2]) != words:
        return comment
    return PREFIX + " ".join([*filter(str.isdigit, found[1].split()), "/", str(nodes)])


def as_blanks(comments: list[str]) -> str:
    """The marks among these comments, as white space."""
    found = [comment for comment in comments if COMMENT.fullmatch(comment)]
    return START + found[-1].removeprefix(PREFIX).translate(SPELLINGS) + END if found else ""


def from_blanks(line: str) -> list[str]:
    """The comment that the end of the line spells, if it does."""
    blanks = line[len(line.rstrip(" \t")) :]
    if not blanks.startswith(START):
        return []
    bits = blanks[len(START) : -len(END)].translate(TO_BITS)
    comment = PREFIX + "".join(f"{SIGNS}???"[int(bits[at : at + 4], 2)] for at in range(0, len(bits), 4))
    return [comment] if COMMENT.fullmatch(comment) else []

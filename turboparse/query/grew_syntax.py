"""The grammar of Grew's requests and rules, and what its values mean."""

import logging
import re
from collections.abc import Iterable

import regex
from lark import Token

from turboparse.query.constraints import Reading
from turboparse.query.matcher import Key
from turboparse.query.syntax import Syntax, Text
from turboparse.treebank.sentence import FORM, LEMMA, UPOS, XPOS

# Building a parser takes longer than many a search, so requests have a grammar without the rules' part.
CLAUSES = r"""
item: KIND "{" (_clause | ";")* "}" | GLOBAL "{" (test | ";")* "}"
_clause: node | edge | order | values | distance
node: NAME structure ("|" structure)*
structure: "[" (test ("," test)*)? "]"
test: [NOT] NAME [SIGN choices]
choices: _value ("|" _value)*
_value: NAME | NUMBER | STRING | REGEX | STAR
edge: [NAME ":"] (NAME | STAR) arrow (NAME | STAR)
arrow: "->" | "-[" label "]->"
label: [CARET] part ("," part)*
part: [NOT] words [SIGN words]
words: (LABEL | STRING | REGEX) ("|" (LABEL | STRING | REGEX))*
order: NAME SIGN NAME
values: feature SIGN (feature | choices)
feature: NAME "." NAME
distance: DISTANCE NAME "," NAME ")" SIGN (NAME | NUMBER)
KIND.2: /(pattern|without|with)\b/
GLOBAL.2: "global"
DISTANCE.2: /(length|delta)\s*\(/
SIGN.2: /->>|<<|>>|><|<>|<=|>=|[<>=]/
NOT: "!"
CARET: "^"
STAR: "*"
NAME: /\w(\w|-(?![>\[]))*\$?/
NUMBER.2: /-\d+(\.\d+)?|\d+\.\d+/
STRING: /"(\\.|[^"\\])*"/
REGEX.2: /re"(\\.|[^"\\])*"|\/(\\.|[^\/\\\n])*\/(i\b)?/
LABEL: /[^\s\[\]|,=<>!^"%][^\s\[\]|,=<>!"]*/
%ignore /\s+|%.*/
"""
REQUEST = "start: item+" + CLAUSES
SUB_REQUEST = 'start: "{" (_clause | ";")* "}"' + CLAUSES
RULES = r"""
start: _declaration+
_declaration: rule | package | strategy | bare_rule
rule: "rule" NAME "{" item* commands "}"
bare_rule: item+ commands
package: "package" NAME "{" _declaration* "}"
strategy: "strat" NAME "{" plan "}"
plan: NAME ("." NAME)* | NAME "(" (plan ("," plan)*)? ")" -> call
commands: "commands" "{" (command | ";")* "}"
command: "add_edge" edge -> add_edge
    | "del_edge" NAME [arrow NAME] -> del_edge
    | "add_node" NAME [SIDE NAME] -> add_node
    | "insert" NAME SIDE NAME -> insert
    | "del_node" NAME -> del_node
    | "unorder" NAME -> unorder
    | "del_feat" feature -> del_feat
    | SHIFT NAME filter NAME -> shift
    | COPY [STRING] NAME filter NAME -> copy_feats
    | feature SIGN term ("+" term)* -> assign
filter: "==>" | "=[" label "]=>"
term: (feature | NAME | NUMBER | STRING) [SLICE]
SHIFT.2: /shift(_in|_out)?\b/
COPY.2: /(append|prepend)_feats\b/
SIDE: /:[<>]/
SLICE: /\[\s*(-?\d{1,9})?\s*:\s*(-?\d{1,9})?\s*\]/
"""
RULES += CLAUSES
NAMES = {"KIND": "'pattern', 'with', 'without'", "SIGN": "a sign such as = or <<", "NAME": "a name"}
NAMES |= {
    "STRING": "a quoted string",
    "REGEX": "a regular expression",
    "LABEL": "a label",
    "SIDE": "':<', ':>'",
}
NAMES |= {"SHIFT": "'shift'", "COPY": "'append_feats'", "NUMBER": "a number", "DISTANCE": "", "SLICE": ""}
LEFT_OUT = {
    r'\b(import|include)\s+"': "`import` and `include` are",
    r"^\s*(features|labels)\s*\{": "domains of features and labels are",
    r"^\s*#BEGIN\b|\brule\s+[\w-]+\s*\(": "lexicons are",
}

COLUMNS = {"form": FORM, "lemma": LEMMA, "upos": UPOS, "xpos": XPOS}
NODE_KEYS = COLUMNS | {"deprel": Key.RELATION, "frame": Key.FRAME}
MISTAKES = {name: f"write {name}" for name in [*COLUMNS, "deprel"]} | {
    "pos": "write upos or xpos",
    "word": "write form",
    "id": "write X << Y or delta(X,Y)",
    "head": "write an edge, such as H -> X",
    "deps": "write an edge, such as H -[E:obj]-> X",
    "feats": "name an item, such as Case",
    "misc": "name an item, such as SpaceAfter",
}
EDGE_KEYS = {"label": Key.EDGE_LABEL, "1": Key.EDGE_TYPE, "2": Key.EDGE_SUBTYPE, "deep": Key.EDGE_DEEP}
EDGE_KEYS["enhanced"] = Key.EDGE_ENHANCED


def parse(text: Text, grammar: str) -> Syntax:
    bare = re.sub(r'(?<=")(\\.|[^"\\])*(?=")|%.*', lambda found: " " * len(found[0]), text.content)
    for sign, what in LEFT_OUT.items():
        if found := re.search(sign, bare, re.MULTILINE):
            raise text.unsupported(found.end() - len(found[0].lstrip()), what)
    return text.parse(grammar, NAMES)


def node_reading(text: Text, at: int | Token, name: str) -> Reading:
    """Number__psor is Number[psor]."""
    if name in ("textform", "wordform"):
        raise text.unsupported(at, f"the feature {name} is", "use form")
    if name == "position":
        raise text.unsupported(at, "the feature position is", "use X << Y or delta(X,Y)")
    if name not in NODE_KEYS and (name.islower() or name.isupper()) and (meant := MISTAKES.get(name.lower())):
        cause = f"{name} is taken for an item of FEATS or MISC; for the column, {meant}"
        logging.getLogger("turboparse").warning("%s", text.error(at, cause))
    return NODE_KEYS.get(name, Key.FEATURE), re.sub(r"(?<=[^_])__(\w+)$", r"[\1]", name).encode()


def edge_reading(text: Text, at: int | Token, name: str) -> Reading:
    if name not in EDGE_KEYS:
        raise text.error(at, f"an edge has no feature {name}; it has {', '.join(EDGE_KEYS)}")
    return EDGE_KEYS[name], b""


def names_enhanced(labels: Iterable[Token]) -> bool:
    """Whether any of these labels, strings or regular expressions starts with E:."""
    return any(re.match(r'(re"|/|")?\^?E:', label) for label in labels)


def plain(token: Token) -> str:
    return re.sub(r'\\(["\\])', r"\1", token[1:-1]) if token.type == "STRING" else str(token)


def expression(text: Text, token: Token) -> "regex.Pattern[str]":
    """/…/ is as in Perl. re"…" is as in OCaml's Str, where a backslash makes | and brackets special."""
    if token[0] == "/":
        body, _, flag = token[1:].rpartition("/")
        return text.regex(token, "(?i)" * bool(flag) + body)

    def translated(found: re.Match[str]) -> str:
        piece = found[0]
        if piece == "|":
            cause = r'in re"…" a bar is plain text; for a choice write \| or /…/'
            logging.getLogger("turboparse").warning("%s", text.error(token, cause))
        if piece[0] == "[":
            return "[" + re.sub(r"[\\\[]", r"\\\g<0>", piece[1:])
        if piece[0] == "\\":
            return (
                piece[1] if piece[1] in "|()" else piece if piece[1] in "b123456789" else re.escape(piece[1])
            )
        return "\\" + piece

    return text.regex(token, re.sub(r"\[\^?\]?[^\]]*\]|\\.|[|(){}]", translated, token[3:-1]))

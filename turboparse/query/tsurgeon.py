"""Tsurgeon scripts: Tregex patterns, each followed by its operations."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from lark import Token

from turboparse.query.pattern import Pattern, Viewer, named
from turboparse.query.rules import Failure, Plan, Rule, checked
from turboparse.query.spellings import in_either_spelling, plain, with_round_brackets
from turboparse.query.syntax import Syntax, Text, in_time
from turboparse.query.tree_draft import Node, TreeDraft
from turboparse.query.tregex import compile_tregex

GRAMMAR = r"""
start: _operation+
_operation: operation | "[" _operation+ "]" | ";"
operation: "delete" NAME+ -> delete
    | "prune" NAME+ -> prune
    | "coindex" NAME+ -> coindex
    | "excise" NAME NAME -> excise
    | "relabel" NAME (LABEL | SLASHED | QUOTED) -> relabel
    | "insert" (NAME | tree) POSITION NAME -> insert
    | "move" NAME POSITION NAME -> move
    | "moveprune" NAME POSITION NAME -> moveprune
    | "replace" NAME (NAME | tree)+ -> replace
    | "createSubtree" (LABEL | tree) NAME [NAME] -> create_subtree
    | ADJOIN tree NAME -> adjoin
    | "if" [NOT] "exists" NAME (operation | "[" start "]") -> condition
tree: "(" LEAF (LEAF | branch)* ")"
branch: "(" LEAF (LEAF | branch)* ")"  // apart, so that no LEAF is looked for after a tree
ADJOIN.2: /adjoin[HF]?\b/
NOT: "not"
NAME: /\w+/
POSITION: /\$[+-]|>-?\d{1,9}/
LABEL: /[^\s()\[\]\/|;%][^\s()\[\];]*/
LEAF: /(\\.|[^\s()\\])+/
QUOTED: /\|[^|\n]+\|/
SLASHED: /\/(\\.|[^\/\\\n])+\/((\\.|[^\/\\\n;\]]|[;\]](?=\S*\/))*\/)?/
%ignore /\s+|(?<!\S)%.*/
"""
NAMES = {"NAME": "a node's name", "POSITION": "a position such as $+, $- or >1", "LABEL": "a label"}
NAMES |= {"ADJOIN": "'adjoin'", "LEAF": "a label", "QUOTED": "", "SLASHED": "'/old/new/'"}
KEYWORDS = r"delete|prune|coindex|excise|relabel|insert|move|moveprune|replace|createSubtree|adjoin[HF]?|if"
OPERATION = rf"[ \t\[]*(?:{KEYWORDS})(?:[ \t]+(?![\s<>$.,!?=]))"
PIECE = re.compile(rf"(?m)(?<!\S)%.*|/(?:\\.|[^/\\\n])*/|(?P<operations>^|;)(?={OPERATION})")
# Operations go on through each line that starts with one, or that is indented within a tree.
OPERATIONS = re.compile(rf".*(?:\n(?:(?:[ \t]*(?:%.*)?\n)*{OPERATION}|[ \t]+(?=[()])).*)*")
Names = dict[str, Any]
Command = Callable[[TreeDraft, Names], Any]


def compile_script(text: Text, viewer: Viewer) -> tuple[list[Rule], Plan]:
    """Each rule in turn, until it changes nothing."""
    rules: list[Rule] = []
    for start, middle, end in _parts(text):
        pattern = compile_tregex(text, viewer, start, middle)
        commands = _Operations(text, pattern).compile(text.parse(GRAMMAR, NAMES, middle, end))
        rules.append(Rule(f"rule {len(rules) + 1} (line {text.line(start)})", pattern, commands))
    return rules, Plan("Seq", [Plan("Onf", [rule]) for rule in rules])


def _parts(text: Text) -> Iterator[tuple[int, int, int]]:
    """Where each pattern starts, and where its operations start and end."""
    content, at = text.content, 0
    if not re.sub("%.*", "", content).strip():
        raise text.error(0, "there are no rules")
    while (start := re.compile(r"(?:\s|%.*)*+").match(content, at).end()) < len(content):  # type: ignore[union-attr]
        middle = next((one.start() for one in PIECE.finditer(content, start) if one.lastgroup), None)
        if middle is None:
            known = KEYWORDS.replace("[HF]?", "").replace("|", ", ")
            raise text.error(start, f"after this pattern, a new line or ; must bring an operation: {known}")
        at = OPERATIONS.match(content, middle).end()  # type: ignore[union-attr]
        yield start, middle, at


def _node(names: Names, name: str) -> Node:
    if name not in names:
        raise Failure(f"uses {name}, which this match lacks; guard it with `if exists {name}`")
    node: Node = names[name]
    return node


def _prune(draft: TreeDraft, node: Node) -> None:
    """Remove the node if it is empty, and so on upwards."""
    while not node.children and node.parent:
        node = draft.put(node, [])


class _Operations:
    """Each method compiles one kind."""

    def __init__(self, text: Text, pattern: Pattern) -> None:
        self.text, self.names, self.variables = text, list(pattern.nodes), pattern.texts

    def compile(self, syntax: Syntax) -> list[Command]:
        parts = syntax.children if syntax.data == "start" else [syntax]
        return [getattr(self, part.data)(*part.children) for part in parts]

    def known(self, name: Token | str, at: Token | None = None) -> str:
        if name not in self.names:
            place = at or name
            assert isinstance(place, Token)
            raise self.text.error(place, f"the rule has no node {name}; it has {named(self.names)}")
        return str(name)

    def template(self, syntax: Syntax, foot: bool = False) -> Callable[[Names], Node]:
        """It makes a new tree, whose names join the match's. The foot's name is @."""
        own: list[tuple[str, Node]] = []

        def build(part: Syntax) -> Node:
            token, *children = [part] if isinstance(part, Token) else part.children
            label, is_foot, name = re.fullmatch(r"(.+?)((?<!\\)@)?(?:(?<!\\)=(\w+))?", token).groups()  # type: ignore[union-attr]
            label, is_word = re.sub(r"\\(.)", r"\1", label), isinstance(part, Token) and not is_foot
            node = Node(with_round_brackets(label) if is_word else label, is_word)
            node.adopt(list(map(build, children)))
            own.extend((each, node) for each in (is_foot, name) if each)
            return node

        top = build(syntax)
        feet = [node for name, node in own if name == "@"]
        if len(feet) != foot or any(node.children for node in feet):
            cause = (
                "needs one foot: a leaf such as NP@" if foot else r"cannot have a foot; write \@ for the sign"
            )
            raise self.text.error(syntax.children[0], f"this tree {cause}")
        self.names += [name for name, _ in own if name != "@"]

        def make(names: Names) -> Node:
            copies = top.copies()
            names.update((name, copies[node]) for name, node in own)
            return copies[top]

        return make

    def material(self, syntax: Syntax) -> Callable[[Names], Node]:
        """A new tree, or a copy of a named one."""
        if not isinstance(syntax, Token):
            return self.template(syntax)
        name = self.known(syntax)
        return lambda names: _node(names, name).copies()[names[name]]

    def position(self, sign: Token, name: Token) -> Callable[[TreeDraft, Names, Node], None]:
        other, number = self.known(name), int(sign[1:]) if sign[0] == ">" else None
        if number == 0:
            raise self.text.error(sign, "children count from 1, or from -1 at the end")

        def put(draft: TreeDraft, names: Names, new: Node) -> None:
            if number is None:
                parent, at = draft.place_of(_node(names, other))
                at += sign == "$-"
            else:
                parent = _node(names, other)
                at = number - 1 if number > 0 else len(parent.children) + number + 1
            if not 0 <= at <= len(parent.children):
                raise Failure(f"finds no position {sign} among the children of {parent.label}")
            if parent in new.below():
                raise Failure(f"moves {new.label} into itself")
            parent.adopt([new], at)
            for node in new.below():
                node.place, node.joins_next = None, sign in ("$+", ">1")

        return put

    def delete(self, *listed: Token, prune: bool = False) -> Command:
        own = list(map(self.known, listed))

        def delete(draft: TreeDraft, names: Names) -> None:
            for node in (names[name] for name in own if name in names and names[name].parent):
                parent = draft.put(node, [])
                if prune:
                    _prune(draft, parent)

        return delete

    def prune(self, *listed: Token) -> Command:
        return self.delete(*listed, prune=True)

    def coindex(self, *listed: Token) -> Command:
        own = list(map(self.known, listed))

        def coindex(draft: TreeDraft, names: Names) -> None:
            index = draft.next_index()
            for node in (_node(names, name) for name in own):
                node.label = checked(f"{node.label}-{index}")

        return coindex

    def excise(self, upper: Token, lower: Token) -> Command:
        one, other = self.known(upper), self.known(lower)

        def excise(draft: TreeDraft, names: Names) -> None:
            top, bottom = _node(names, one), _node(names, other)
            if bottom not in top.below():
                raise Failure(f"excises from {one} to {other}, but {one} does not dominate {other}")
            draft.put(top, bottom.release())

        return excise

    def relabel(self, name: Token, label: Token) -> Command:
        own = self.known(name)
        parts = re.findall(r"((?:\\.|[^/\\])*)/", label[1:]) if label.type == "SLASHED" else []
        fixed = (
            re.sub(r"\\([/\\])", r"\1", parts[0]) if parts else label[1:-1] if label[0] == "|" else str(label)
        )
        expression = self.text.regex(label, parts[0]) if len(parts) == 2 else None
        pieces = re.findall(r"(?s)\$(\d)|=\{(\w+)\}|%\{(\w+)\}|\\?(.)", parts[1]) if expression else []
        if expression and re.search(r"(?<!\\)\$\{", parts[1]):
            raise self.text.unsupported(label, "a named group in a replacement is", "use $1")
        for group, node, variable, _ in pieces:
            if node:
                self.known(node, label)
            if (variable and variable not in self.variables) or (
                expression and int(group or 0) > expression.groups
            ):
                raise self.text.error(label, f"there is no group {group or variable}")
        search = expression and in_either_spelling(parts[0], expression.search)

        def relabel(draft: TreeDraft, names: Names) -> None:
            def replacement(found: Any) -> str:
                return "".join(
                    _node(names, node).label
                    if node
                    else (found[int(group)] if group else names.get(f"%{variable}", text)) or ""
                    for group, node, variable, text in pieces
                )

            target = _node(names, own)
            new = target.label if expression else fixed
            if expression and search and (found := in_time(search, target.label)):
                new = in_time(expression.sub, replacement, found.string)
                new = new if found.string == target.label else plain(new)
            new = with_round_brackets(new) if target.is_word else new
            target.label = new if new == target.label else checked(new)

        return relabel

    def insert(self, what: Syntax, sign: Token, beside: Token) -> Command:
        make, put = self.material(what), self.position(sign, beside)
        return lambda draft, names: put(draft, names, make(names))

    def move(self, name: Token, sign: Token, beside: Token, prune: bool = False) -> Command:
        own, put = self.known(name), self.position(sign, beside)

        def move(draft: TreeDraft, names: Names) -> None:
            parent = draft.put(node := _node(names, own), [])
            put(draft, names, node)
            if prune:
                _prune(draft, parent)

        return move

    def moveprune(self, name: Token, sign: Token, beside: Token) -> Command:
        return self.move(name, sign, beside, prune=True)

    def replace(self, name: Token, *others: Syntax) -> Command:
        own, makers = self.known(name), list(map(self.material, others))
        return lambda draft, names: draft.put(_node(names, own), [make(names) for make in makers])

    def create_subtree(self, what: Syntax, start: Token, end: Token | None) -> Command:
        ends = self.known(start), self.known(end or start)
        make = None if isinstance(what, Token) else self.template(what, foot=True)

        def create(draft: TreeDraft, names: Names) -> None:
            (parent, first), (other_parent, last) = (draft.place_of(_node(names, name)) for name in ends)
            if parent is not other_parent:
                raise Failure(f"groups {ends[0]} and {ends[1]}, which are not sisters")
            first, last = sorted((first, last))
            top = make(names) if make else Node(str(what))
            (names["@"] if make else top).adopt(parent.children[first : last + 1])
            del parent.children[first : last + 1]
            parent.adopt([top], first)

        return create

    def adjoin(self, kind: Token, tree: Syntax, name: Token) -> Command:
        own, make = self.known(name), self.template(tree, foot=True)

        def adjoin(draft: TreeDraft, names: Names) -> None:
            target, top = _node(names, own), make(names)
            foot = names["@"]
            if kind == "adjoinF":  # The target is the foot.
                draft.put(target, [top])
                draft.put(foot, [target])
                return
            foot.adopt(target.release())
            if kind == "adjoinH":  # The target is the top.
                target.adopt(top.release())
            else:
                draft.put(target, [top])

        return adjoin

    def condition(self, negated: Token | None, name: Token, body: Syntax) -> Command:
        own, commands = self.known(name), self.compile(body)
        return lambda draft, names: [run(draft, names) for run in commands if (own in names) != bool(negated)]

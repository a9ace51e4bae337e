"""Parses scripts, which it trusts to be valid, into nested tuples that start with a tag."""

import re

from . import values

TOKEN = re.compile(r'#[^\n]*|(\d+(?:\.\d+)?(?:ms|s|t)?|\w+|"[^"]*"|\.\.|[-+*=!<>]=|\n|\S)')
# Weakest first.
LEVELS = [("or",), ("and",), "not", ("==", "!=", "<", "<=", ">", ">="), ("+", "-"),
          ("*", "/", "%"), "-"]
WORDS = {"true": True, "false": False, "none": values.NONE}


def literal(text, tick_rate):
    """The value of a word, a name, a number or a duration."""
    if text in WORDS:
        return WORDS[text]
    if text[0].isalpha():
        return text
    return values.from_duration(text, tick_rate) if text[-1] in "st" else values.from_text(text)


class Parser:
    def __init__(self, text, tick_rate):
        self.tokens = [token for token in TOKEN.findall(text) if token] + ["}"]
        self.tick_rate = tick_rate

    def next(self):
        return self.tokens.pop(0)

    def accept(self, *tokens):
        return self.next() if self.tokens[0] in tokens else None

    def expect(self, token):
        assert self.accept(token), f"expected {token} before {self.tokens}"

    def statements(self):
        """Reads up to a closing brace, or to the end."""
        found = []
        while not self.accept("}"):
            if not self.accept(";", "\n"):
                found.append(self.statement())
        return found

    def block(self):
        self.expect("{")
        return self.statements()

    def statement(self):
        if self.accept("let"):
            name = self.next()
            self.expect("=")
            return ("let", name, self.expression())
        if self.accept("if"):
            condition, then, otherwise = self.expression(), self.block(), []
            if self.accept("else"):
                otherwise = [self.statement()] if self.tokens[0] == "if" else self.block()
            return ("if", condition, then, otherwise)
        if self.tokens[0] == "for" and self.tokens[1].isidentifier():
            self.next()
            return ("for", *self.binding(), self.block())
        if word := self.accept("break", "return"):
            return (word,)
        target = self.operand()
        if self.accept("="):
            return ("assign", target, self.expression())
        if operator := self.accept("+=", "-=", "*="):
            return ("assign", target, ("binary", operator[0], target, self.expression()))
        return ("action", *target[1:])

    def binding(self):
        """`x in ITEMS`."""
        name = self.next()
        self.expect("in")
        items = self.group()
        return name, ("range", items, self.expression()) if self.accept("..") else items

    def group(self):
        """An expression, which may be a group with conditions."""
        node = self.expression()
        if self.tokens[0] not in ("within", "where"):
            return node
        return ("group", node[1], *(self.accept(word) and self.expression()
                                    for word in ("within", "of", "where")))

    def argument(self):
        if self.tokens[1] == ":":
            name, _ = self.next(), self.next()
            return ("named", name, self.expression())
        return self.group()

    def expression(self, level=0):
        if level == len(LEVELS):
            return self.operand()
        if isinstance(LEVELS[level], str):
            if self.accept(LEVELS[level]):
                return ("unary", LEVELS[level], self.expression(level))
            return self.expression(level + 1)
        left = self.expression(level + 1)
        while operator := self.accept(*LEVELS[level]):
            left = ("binary", operator, left, self.expression(level + 1))
        return left

    def operand(self):
        token = self.next()
        if token == "(":
            node = self.expression()
            self.expect(")")
        elif token in WORDS or token[0].isdigit():
            node = ("literal", literal(token, self.tick_rate))
        elif token[0] == '"':
            node = ("literal", token[1:-1])
        elif token in ("all", "any") and self.accept("("):
            node = (token, *self.binding(), self.accept(",") and self.expression())
            self.expect(")")
        elif self.accept("("):
            node = ("call", token, [])
            while not self.accept(")"):
                node[2].append(self.argument())
                self.accept(",")
        else:
            node = ("name", token)
        while mark := self.accept(".", "["):
            node = (
                ("field", node, self.next()) if mark == "." else ("item", node, self.expression())
            )
            if mark == "[":
                self.expect("]")
        return node

"""Parses scripts, which it trusts to be valid, into nested tuples that start with a tag."""

import re

from . import values

TOKEN = re.compile(r"#[^\n]*|([\d.]*\d(?:ms|s|t)?|\w+|[-+*=!<>]=|\n|\S)")
# Weakest first.
LEVELS = [("or",), ("and",), "not", ("==", "!=", "<", "<=", ">", ">="), ("+", "-"),
          ("*", "/", "%"), "-"]
WORDS = {"true": True, "false": False, "none": values.NONE}


def literal(text, tick_rate):
    """The value of a word, a number or a duration."""
    if text in WORDS:
        return WORDS[text]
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
        target = self.operand()
        if self.accept("="):
            return ("assign", target, self.expression())
        if operator := self.accept("+=", "-=", "*="):
            return ("assign", target, ("binary", operator[0], target, self.expression()))
        return ("action", *target[1:])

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
        elif self.accept("("):
            node = ("call", token, [])
            while not self.accept(")"):
                node[2].append(self.expression())
                self.accept(",")
        else:
            node = ("name", token)
        while self.accept("."):
            node = ("field", node, self.next())
        return node

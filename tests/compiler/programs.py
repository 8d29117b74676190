"""Write random kernels, and inputs for them, that use the whole subset."""

import math
from array import array

from tests.compiler.support import MAX, MIN

EDGE_INTS = [
    *(0, 1, -1, 2, -2, 3, -3, 7, -7, 255, 256),
    *(2**31 - 1, 2**31, -(2**31), -(2**31) - 1, 2**32, 3037000499, 3037000500, -3037000500),
    *(2**53 + 1, 2**62, -(2**62), MAX // 3, MAX // 3 + 1, MAX - 1, MAX, MIN + 1, MIN),
]
EDGE_FLOATS = [
    *(0.0, -0.0, 1.0, -1.0, 0.5, -0.5, -2.75, 0.1, 5e-324, 1e308, -1e308, 2.0**53),
    *(2.0**63, -(2.0**63), 2.0**63 - 1024, -(2.0**63) - 2048, math.inf, -math.inf, math.nan),
]

VARIABLES = {"int": ["i", "j", "k"], "float": ["x", "y"], "bool": ["p"]}
PARAMETERS = "i: int, j: int, x: float, p: bool, f: Floats, g: Floats, n: Ints, b: Bytes"

# {I}, {F} and {B} stand for expressions, {S} for a subscript, {C} for a constant.
FORMS = {
    "int": [
        *(f"({{I}} {op} {{I}})" for op in ("+", "-", "*", "//", "%", "&", "|", "^")),
        *(f"({{I}} {op} {{C}})" for op in ("+", "-", "*", "//", "%", "&")),
        *("({I} << 3)", "({I} << 33)", "({I} >> 1)", "({I} >> 40)", "(-{I})", "abs({I})"),
        *("min({I}, {I})", "max({I}, {I})", "int({F})", "floor({F})", "int({B})"),
        *("(n[{S}] & LOW)", "(n[{S}] & TOP)", "(b[{S}] & LOW)", "({I} & LOW)"),
        *("n[{S}]", "b[{S}]", "len(f)", "({I} if {B} else {I})"),
    ],
    "float": [
        *(f"({{F}} {op} {{F}})" for op in "+-*/"),
        *("({F} * {I})", "({I} - {F})", "({F} / {I})", "({I} / {F})", "(-{F})", "abs({F})"),
        *("min({F}, {F})", "max({F}, {F})", "float({I})", "sqrt(abs({F}))", "sqrt({F})"),
        *("f[{S}]", "g[{S}]", "({F} if {B} else {F})"),
    ],
    "bool": [
        *(f"({{I}} {op} {{I}})" for op in ("<", "<=", "==", "!=", ">", ">=")),
        *(f"({{F}} {op} {{F}})" for op in ("<", "<=", "==", "!=", ">", ">=")),
        *("({I} <= {I} < {I})", "({F} < {F} >= 0 != {F})", "({B} == {B})", "({B} != {B})"),
        *("rarely({B})", "(not {B})", "({B} and {B})", "({B} or {B})", "({B} or {B} or {B})"),
    ],
}

SIMPLE_STATEMENTS = [
    *("i = {I}", "j = {I}", "k = {I}", "k = {C}", "x = {F}", "y = {F}", "p = {B}"),
    *("i += {I}", "k -= {I}", "j *= {I}", "k //= {I}", "k %= {I}", "x *= {F}", "y /= {F}"),
    *("i, j = j, i", "x, k, y = y, {I}, x", "k, f[k] = {S}, {F}", "f[{S}], g[{S}] = {F}, {F}"),
    *("f[{S}] = {F}", "g[{S}] = {I}", "n[{S}] = {I}", "b[{S}] = {I} & 255", "b[{S}] = {B}"),
    *("f[{S}] += {F}", "n[{S}] -= {I}", "b[{S}] += 1", "pass"),
]

# Every variable ends up in an array, so that no wrong value goes unseen.
REPORT = [
    "seen_floats[0], seen_floats[1], seen_floats[2] = x, y, float(p)",
    *(
        f"seen_ints[{2 * at}], seen_ints[{2 * at + 1}] = {name} >> 32, ({name} & 0xFFFFFFFF) - TOP"
        for at, name in enumerate("ijk")
    ),
]


class Writer:
    """Draws from a `random.Random`, which Hypothesis seeds."""

    def __init__(self, random):
        self._random = random
        self._helpers = []
        self._result = "int"
        self._loops = 0
        # A program full of edge values fails on its first line, so some have few or none.
        self._wildness = random.choice([0.0, 0.05, 0.3])

    def program(self):
        lines = ["TOP, LOW = 2**31, 2**31 - 1"]
        for name in ("first", "second"):
            lines += self._function(f"def {name}({PARAMETERS})", [])
            self._helpers.append((name, self._result))
        head = f"def main({PARAMETERS}, seen_ints: Ints, seen_floats: Floats)"
        return "\n".join([*lines, "@kernel", *self._function(head, REPORT)])

    def arguments(self):
        random = self._random
        size = random.choice([0, 1, 3, 8, 8, 8, 8, 8])
        f = array("d", [self._float() for _ in range(size)])
        g = f if random.random() < 0.3 else array("d", [self._float() for _ in range(8)])
        n = array("i", [max(-(2**31), min(self._int(), 2**31 - 1)) for _ in range(8)])
        b = array("B", [self._int() & 255 for _ in range(7)])
        scalars = (self._int(), self._int(), self._float(), random.random() < 0.5)
        return (*scalars, f, g, n, b, array("i", [0] * 6), array("d", [0] * 3))

    def _int(self):
        if self._random.random() < self._wildness:
            return self._random.choice(EDGE_INTS)
        return self._random.randint(-20, 20)

    def _float(self):
        if self._random.random() < self._wildness:
            return self._random.choice(EDGE_FLOATS)
        return self._random.uniform(-5, 20)

    def _function(self, head, ending):
        self._result = self._random.choice(list(FORMS))
        body = [f"k, y = {self._int()}, {self._float()}", *self._block(2, in_loop=False), *ending]
        body.append(f"return {self._expression(self._result, 2)}")
        return [f"{head} -> {self._result}:", *_indent(body)]

    def _block(self, depth, in_loop):
        count = self._random.randint(1, 3)
        return [line for _ in range(count) for line in self._statement(depth, in_loop)]

    def _statement(self, depth, in_loop):
        random = self._random
        shape = random.choice(["if", "for", "while", "exit", "", "", "", ""]) if depth else ""
        if shape == "if":
            lines = []
            for head in ["if {B}:", "elif {B}:", "else:"][: random.randint(1, 3)]:
                lines += [self._fill(head, 2), *_indent(self._block(depth - 1, in_loop))]
            return lines
        if shape == "for":
            bounds = random.choice(["{S}", "{S}, {S}", "{S}, 9, 2", "{S}, -4, -1", "7, {S}, -3"])
            # A clamp keeps the loop short whatever the subscript expression gives.
            bounds = self._fill(bounds.replace("{S}", "max(-9, min({S}, 9))"), 1)
            return [f"for {random.choice('ijk')} in range({bounds}):", *self._loop_body(depth)]
        if shape == "while":
            self._loops += 1
            fuel = f"fuel{self._loops}"
            test = random.choice(["True", self._expression("bool", 1)])
            burn = [f"{fuel} -= 1", f"if {fuel} < 0:", "    break"]
            return [f"{fuel} = 4", f"while {test}:", *_indent(burn), *self._loop_body(depth)]
        if shape == "exit":
            return self._exit(f"return {self._expression(self._result, 1)}")
        if in_loop and random.random() < 0.2:
            return self._exit(random.choice(["break", "continue"]))
        return [self._fill(random.choice(SIMPLE_STATEMENTS), 2)]

    def _loop_body(self, depth):
        return _indent(self._block(depth - 1, in_loop=True))

    def _exit(self, statement):
        return [self._fill("if {B}:", 1), *_indent([self._fill("k = {I}", 1), statement])]

    def _expression(self, kind, depth):
        random = self._random
        if depth == 0 or random.random() < 0.15:
            if random.random() < 0.75:
                return random.choice(VARIABLES[kind])
            return f"({ {'int': self._int(), 'float': self._float(), 'bool': True}[kind] })"
        helpers = [name for name, result in self._helpers if result == kind]
        if helpers and random.random() < 0.15:
            call = random.choice(helpers) + "({I}, {I}, {F}, {B}, g, f, n, b)"
            return self._fill(call, depth - 1)
        return self._fill(random.choice(FORMS[kind]), depth - 1)

    def _subscript(self, depth):
        random = self._random
        if random.random() < 0.05 + self._wildness / 2:
            return self._expression("int", depth)
        form = random.choice(["{I} % 7", "{I} % 14 - 7", "{I} & 3", "-1", "0"])
        return self._fill(form, max(depth - 1, 0))

    def _fill(self, form, depth):
        makers = {
            "I": lambda: self._expression("int", depth),
            "F": lambda: self._expression("float", depth),
            "B": lambda: self._expression("bool", depth),
            "S": lambda: self._subscript(depth),
            "C": lambda: f"({self._int()})",
        }
        first, *rest = form.split("{")
        return first + "".join(makers[part[0]]() + part[2:] for part in rest)


def _indent(lines):
    return ["    " + line for line in lines]

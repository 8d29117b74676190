"""Write random kernels that tempt the translator's shortcuts: shared checks, lanes and fours."""

import math
from array import array

HEAD = """
class Pair(NamedTuple):
    f: Floats
    g: Floats

def scaled(value: float, by: float) -> float:
    value = value * by
    if rarely(value > 150.0):
        return 0.5
    return value

def put(items: Floats, at: int, value: float) -> bool:
    items[at] = value
    return value > 15.0

@kernel
def main(pair: Pair, h: Floats, n: Ints, j: int, x: float, seen: Floats) -> int:
    k, total = j & 3, 0.0
"""
TAIL = ["seen[0], seen[1] = total, x", "return k + j"]

RANGES = ["len({A}) - 1, -1, -1", "8, j, -1", "5, 1, -1", "11, len({A}), -1"]
RANGES += ["len({A})"] * 4 + ["2", "4", "6", "1, 5", "k, len({A})", "j, 11", "2, len({A})", "-2, 2"]
SUBSCRIPTS = ["i"] * 14 + ["i + 1", "k + i", "j + i", "k + 2 + i", "k", "j", "k + 3", "2 * k + 1"]
FLOATS = [
    *["{A}[{S}]"] * 5,
    *("({F} + {F})", "({F} - {F})", "({F} * {F})", "min({F}, {F})", "max({F}, {F})", "abs({F})"),
    *("scaled({F}, {F})", "-2.0", "(-{F})", "({F} * j)", "(2 - {F})", "x", "total", "({F} / x)"),
]
CELLS = [
    "floor(min(9.0, max(-9.0, {F})))",
    "floor(max(-1e12, min(1e12, {F})))",
    "floor(min(max({F}, -9.0), 9.0))",
]
INTS = ["{C}", "({C} * k + {C}) & 63", "{C} - {C}", "k", "{C} * j"]
TESTS = [
    "{F} > 19.0",
    "{F} > 19",
    "{F} <= -4.5",
    "{F} < -4.0 or {F} >= 19.0",
    "{F} > 9.0 and {F} > 9.0",
]
RARE_TESTS = [*TESTS, "j > 4", "{F} > 17.0 and put({A}, i, {F})"]
RARE_BODIES = ["total += {F}", "break", "continue", "return i", "k = (k + 1) & 3", "j -= 1"]
STATEMENTS = [
    *["{A}[{S}] = {F}", "y = {F}\n{A}[i] = y", "if rarely({R}):\n    {B}"] * 6,
    *("{A}[{S}] += {F}", "{A}[i] *= {I}", "{A}[i] = {I}", "y = {F}\ny -= {F}\n{A}[i] = y"),
    *("n[{S}] = {I}", "n[i] = {I}", "put({A}, {S}, {F})", "{A}[i], {A}[i] = {F}, {F}"),
    *("total += {F}", "k = (k + n[i]) & 3", "if {T}:\n    {A}[{S}] = {F}"),
    "m = k + 1\nk = i & 7\n{A}[m] = {F}",
]
PARTS = {
    "A": ["pair.f", "pair.g", "h"],
    "S": SUBSCRIPTS,
    "F": FLOATS,
    "C": CELLS,
    "I": INTS,
    "T": TESTS,
    "R": RARE_TESTS,
    "B": RARE_BODIES,
}
# With these, most loops can run in lanes.
TAME_PARTS = PARTS | {"S": ["i"], "F": FLOATS[:-1], "C": CELLS[:-1], "I": INTS[:-1]}
ODD_FLOATS = [0.0, -0.0, math.nan, math.inf, -math.inf, 1e300, -1e13]


def program(random):
    lines, parts = [], random.choice([PARTS, TAME_PARTS])
    for _ in range(random.randint(1, 2)):
        lines.append(_fill(random, parts, f"for i in range({random.choice(RANGES)}):", 0))
        for _ in range(random.randint(1, 3)):
            statement = _fill(random, parts, random.choice(STATEMENTS), 3)
            lines += ["    " + line for line in statement.split("\n")]
    return HEAD + "".join(f"    {line}\n" for line in [*lines, *TAIL])


def arguments(random):
    """The first two are the record's fields."""
    size, oddness = random.choice([0, 3, 9, 12, 16, 16]), random.choice([0, 0, 0.1])

    def length():
        return size if random.random() < 0.9 else max(size + random.randint(-3, 3), 0)

    def number():
        return random.choice(ODD_FLOATS) if random.random() < oddness else random.uniform(-5, 20)

    columns = [array("d", [number() for _ in range(length())]) for _ in range(3)]
    if random.random() < 0.15:
        columns[random.randrange(3)] = random.choice(columns)
    whole = array("i", [random.randint(-9, 9) for _ in range(length())])
    return *columns, whole, random.randint(-3, 5), number(), array("d", [0, 0])


def _fill(random, parts, form, depth):
    first, *rest = form.split("{")
    for part in rest:
        choices = FLOATS[:1] if part[0] == "F" and depth <= 0 else parts[part[0]]
        first += _fill(random, parts, random.choice(choices), depth - 1) + part[2:]
    return first

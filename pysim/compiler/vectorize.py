"""Take several passes of a simple loop at once, on a bet that nothing rare happens in them.

The passes are worked out in lanes, with their stores held back. If an `if rarely(...)` holds in any
lane, or a check fails, the work is dropped and the ordinary code takes over. So the bet can cost
time, but it cannot change a result or an error.
"""

import ast
from collections.abc import Mapping
from types import FunctionType
from typing import NamedTuple, TypeAlias

from pysim.compiler import integers, operators, subscripts
from pysim.compiler.emitter import Emitter, Instruction, Label
from pysim.compiler.errors import TranslationError
from pysim.compiler.expressions import Expressions
from pysim.compiler.hints import rarely
from pysim.compiler.kinds import BOOL, INT, signature_of
from pysim.compiler.lanes import Lanes, Number, Run, Wide
from pysim.compiler.scope import Known, Scope
from pysim.compiler.source import definition_of
from pysim.compiler.values import ArrayAlias, Operand, Value, constant

Result: TypeAlias = Operand | Wide | Run | None
Kernels: TypeAlias = Mapping[object, FunctionType]


class Place(NamedTuple):
    """What the names in a loop mean."""

    function: FunctionType
    kernels: Kernels
    known: Known


class Span(NamedTuple):
    """The passes from `first` on, as many as `width`, of a loop that ends before `stop`."""

    first: Value
    stop: Value
    width: int


class Bet:
    """The code that tries some passes of a loop at once."""

    def __init__(self, loop: ast.For, place: Place, span: Span, is_wanted: bool) -> None:
        self._loop, self._place, self._span = loop, place, span
        self.is_possible = is_wanted
        try:
            if is_wanted:
                self._work_out(Emitter())  # a rehearsal
        except TranslationError:
            self.is_possible = False

    def emit(self, code: Emitter, won: Label, counter: Value | None = None) -> None:
        """If all goes well, set any `counter` to the last pass and go to `won`. Else carry on."""
        if self.is_possible:
            with code.block(is_rare=True) as lost, code.diverting_checks(lost):
                last = self._work_out(code)
                if counter is not None:
                    code.set(counter, last)
                code.jump(won)

    def _work_out(self, code: Emitter) -> Value:
        function, kernels, known = self._place
        passes = _Passes(code, kernels, self._span)
        frame = _Frame(passes, function, known, ())
        frame.assign(self._loop.target, passes.counter)
        frame.run(self._loop.body)
        passes.settle()
        return passes.counter.last


class _Passes:
    """What the passes read, would write, and count on."""

    def __init__(self, code: Emitter, kernels: Kernels, span: Span) -> None:
        self.code, self.kernels, self.lanes = code, kernels, Lanes(code, span.width)
        self.doubts: list[Wide] = []
        self.written: list[ArrayAlias] = []
        self._width = span.width
        self._stores: list[Instruction] = []
        self._reads_elsewhere = False
        self.counter = self.run_from(span.first)
        self.lose_if(self.counter.last, span.stop, "i64.ge_s")
        subscripts.note_counter(code, self.counter.last, span.stop)

    def lose_if(self, *condition: Instruction) -> None:
        self.code.fail_if(Exception, "never raised: checks are diverted", *condition)

    def run_from(self, first: Value) -> Run:
        if first.low < 0:  # such subscripts count from the end
            self.lose_if(first, constant(0), "i64.lt_s")
            first = first.within(0, max(first.high, 0))
        first = self.code.copy(first)
        return Run(first, integers.add(self.code, first, constant(self._width - 1)))

    def load(self, array: ArrayAlias, subscript: Result) -> Number:
        self._reads_elsewhere |= subscript is not self.counter
        for other in self.written:  # Its store is held back, so it must be another array.
            if other.address.push == array.address.push:
                raise self.code.refusal("an item is read after it is written")
            if other.kind is array.kind:
                differs = array.address, other.address, "i32.ne"
                self.code.assume(*differs, array.length, "i64.eqz", "i32.or")
        if isinstance(subscript, Run):
            return self.lanes.load(array, subscript)
        if isinstance(subscript, Value):
            return subscripts.load(self.code, subscripts.locate(self.code, array, subscript))
        raise self.code.refusal("the items do not lie side by side")

    def store(self, array: ArrayAlias, subscript: Result, value: Number) -> None:
        if subscript is not self.counter:
            raise self.code.refusal("a pass may write only its own items")
        self._stores += self.lanes.plan_store(array, self.counter, value)
        self.written.append(array)

    def settle(self) -> None:
        if self.written and self._reads_elsewhere:
            raise self.code.refusal("one pass might read what another writes")
        if self.doubts:
            self.lose_if(*self.lanes.any_of(self.doubts))
        self.code.emit(*self._stores)


class _Frame:
    """The loop's body, or a helper of it. Mistakes in them are for the ordinary code to report."""

    def __init__(
        self,
        passes: _Passes,
        function: FunctionType,
        outer: Known,
        callers: tuple[FunctionType, ...],
    ) -> None:
        self._passes, self._code, self._calls = passes, passes.code, (*callers, function)
        self._scope = Scope(passes.code, function)
        self._scope.known = outer
        self._plain = Expressions(
            passes.code, self._scope, lambda *_: None
        )  # for names and constants
        self._names: dict[str, Result] = {}

    def run(self, statements: list[ast.stmt]) -> Result:
        for node in statements:
            match node:
                case ast.Return(value=ast.expr() as result) if len(self._calls) > 1:
                    return self._evaluate(result)
                case ast.Assign(targets=[ast.Tuple(elts=targets)], value=ast.Tuple(elts=sources)):
                    for pair in zip(targets, list(map(self._evaluate, sources)), strict=False):
                        self.assign(*pair)
                case ast.Assign(targets=[target]):
                    self.assign(target, self._evaluate(node.value))
                case ast.If(test=ast.Call(args=[test]) as call, orelse=[]) if self._is_hint(call):
                    self._doubt(self._number(test))
                case ast.Expr(value=ast.Call()):
                    self._evaluate(node.value)
                case ast.Expr(value=ast.Constant()):
                    pass
                case _:
                    raise self._code.refusal("passes might go different ways")
        return None

    def assign(self, target: ast.expr, value: Result) -> None:
        if isinstance(target, ast.Name) and target.id not in self._scope.known:
            self._names[target.id] = value
        elif isinstance(target, ast.Subscript) and isinstance(value, Value | Wide):
            self._passes.store(self._array(target.value), self._evaluate(target.slice), value)
        else:
            raise self._code.refusal("a variable is carried from one pass to the next")

    def _evaluate(self, node: ast.expr) -> Result:
        apply = self._passes.lanes.apply
        match node:
            case ast.Name() if node.id in self._names:
                return self._names[node.id]
            case ast.Attribute(value=ast.Name(id=name)) if name in self._names:
                return self._field(self._names[name], node.attr)
            case ast.Name() | ast.Constant() | ast.Attribute(value=ast.Name()):
                return self._plain.operand(node)
            case ast.Subscript():
                return self._passes.load(self._array(node.value), self._evaluate(node.slice))
            case ast.UnaryOp(op=ast.USub()):
                return apply(ast.USub, operators.negate, self._number(node.operand))
            case ast.BinOp():
                return self._arithmetic(node)
            case ast.Compare(ops=[op], comparators=[right]):
                sides = self._number(node.left), self._number(right)
                return apply(type(op), lambda code, *s: operators.compare(code, op, *s), *sides)
            case ast.BoolOp():
                return self._logic(node)
            case ast.Call():
                return self._call(node)
        raise self._code.refusal("there is no such expression for lanes")

    def _arithmetic(self, node: ast.BinOp) -> Result:
        op, a, b = node.op, self._evaluate(node.left), self._evaluate(node.right)
        for run, shift in ((a, b), (b, a)):
            is_shifted = isinstance(op, ast.Add) and isinstance(run, Run)
            if (
                is_shifted
                and isinstance(run, Run)
                and isinstance(shift, Value)
                and shift.kind is INT
            ):
                return self._passes.run_from(integers.add(self._code, run.first, shift))
        sides = self._as_number(a), self._as_number(b)
        return self._passes.lanes.apply(
            type(op), lambda c, *s: operators.arithmetic(c, op, *s), *sides
        )

    def _logic(self, node: ast.BoolOp) -> Number:
        """Every operand is worked out, though Python might stop early. So none may store."""
        stores = len(self._passes.written)
        result, *others = map(self._number, node.values)
        if len(self._passes.written) > stores or not isinstance(result, Wide):
            raise self._code.refusal("this needs a short circuit")
        for other in others:
            result = self._passes.lanes.apply(
                type(node.op), lambda *_: Value(BOOL, b""), result, other
            )
        return result

    def _call(self, node: ast.Call) -> Result:
        callee = self._plain.callee(node)[1]
        count, plain = (
            operators.FUNCTIONS.get(callee, (-1, None)) if callable(callee) else (-1, None)
        )
        if plain and count == len(node.args):
            return self._passes.lanes.apply(callee, plain, *map(self._number, node.args))
        if not isinstance(callee, FunctionType):
            raise self._code.refusal("there is no such function for lanes")
        function = self._passes.kernels.get(callee, callee)
        if function in self._calls:
            raise self._code.refusal("recursion")
        frame = _Frame(self._passes, function, {}, self._calls)
        arguments = map(self._evaluate, node.args)
        frame._names.update(zip(signature_of(function).parameters, arguments, strict=False))
        return frame.run(definition_of(function).body)

    def _doubt(self, condition: Number) -> None:
        if isinstance(condition, Wide):
            self._passes.doubts.append(condition)
        else:
            self._passes.lose_if(condition)

    def _is_hint(self, node: ast.Call) -> bool:
        return self._plain.callee(node)[1] is rarely

    def _field(self, record: Result, name: str) -> Result:
        fields: dict[str, Operand] = getattr(record, "fields", {})
        return fields.get(name)

    def _number(self, node: ast.expr) -> Number:
        return self._as_number(self._evaluate(node))

    def _as_number(self, result: Result) -> Number:
        if not isinstance(result, Value | Wide):
            raise self._code.refusal("not a number for lanes")
        return result

    def _array(self, node: ast.expr) -> ArrayAlias:
        result = self._evaluate(node)
        if not isinstance(result, ArrayAlias):
            raise self._code.refusal("not an array")
        return result

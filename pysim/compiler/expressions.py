"""Translate expressions. Operands are evaluated in Python's order, so errors come in it too."""

import ast
from collections.abc import Callable
from itertools import pairwise
from typing import TypeAlias

from pysim.compiler import operators, subscripts
from pysim.compiler.emitter import Emitter, Label
from pysim.compiler.hints import rarely
from pysim.compiler.kinds import BOOL
from pysim.compiler.scope import Scope
from pysim.compiler.source import quote
from pysim.compiler.values import (
    INT_MAX,
    INT_MIN,
    ArrayAlias,
    Operand,
    RecordAlias,
    Value,
    constant,
)

# Emits the body of a helper, given its name, the function and the arguments.
Inline: TypeAlias = Callable[[str, object, list[Operand]], Value | None]


class Expressions:
    def __init__(self, code: Emitter, scope: Scope, inline: Inline) -> None:
        self._code = code
        self._scope = scope
        self._inline = inline

    def operand(self, node: ast.expr) -> Operand:
        """Emit the code of any expression, and say where its result is."""
        outer_line, self._code.line = self._code.line, node.lineno
        result = self._translate(node)
        self._code.line = outer_line
        return result

    def value(self, node: ast.expr) -> Value:
        result = self.operand(node)
        if not isinstance(result, Value):
            raise self._code.refusal(f"{quote(node)} is {result.kind}, not a number or a bool")
        return result

    def item(self, node: ast.Subscript) -> subscripts.Item:
        return subscripts.locate(self._code, self._array(node.value), self.value(node.slice))

    def call(self, node: ast.Call) -> Value | None:
        name, function = self.callee(node)
        if function is rarely:
            self._require_count(node, 1)
            return self._truth(node)
        if function is len:
            self._require_count(node, 1)
            return self._array(node.args[0]).length
        if callable(function) and function in operators.FUNCTIONS:
            count, translate = operators.FUNCTIONS[function]
            self._require_count(node, count)
            return translate(self._code, *(self.value(argument) for argument in node.args))
        return self._inline(name, function, [self.operand(argument) for argument in node.args])

    def callee(self, node: ast.Call) -> tuple[str, object]:
        if not isinstance(node.func, ast.Name):
            raise self._code.refusal(
                f"cannot call {quote(node.func)}; call functions by a plain name, "
                "as after 'from math import sqrt'"
            )
        if node.keywords:
            raise self._code.refusal("pass arguments by position, not by keyword")
        return node.func.id, self._scope.read_global(node.func.id)

    def jump_when(self, node: ast.expr, outcome: bool, label: Label) -> None:
        """Go to `label` if the condition has this outcome, and otherwise carry on."""
        match node:
            case ast.UnaryOp(op=ast.Not()):
                self.jump_when(node.operand, not outcome, label)
            case ast.BoolOp():
                self._short_circuit(node, outcome, label)
            case ast.Call(args=[test]) if self.callee(node)[1] is rarely:
                self._jump_with_hint(test, outcome, label)
            case _:
                condition = self.value(node)
                if condition.kind is not BOOL:
                    raise self._code.refusal(
                        f"{quote(node)} is {condition.kind}, not bool; compare it, as in 'x != 0'"
                    )
                self._code.jump_if(label, condition, *(() if outcome else ("i32.eqz",)))

    def _translate(self, node: ast.expr) -> Operand:
        code = self._code
        match node:
            case ast.Name() if self._scope.is_local(node.id):
                return self._scope.read(node.id)
            case ast.Name():
                return self._constant(node, self._scope.read_global(node.id))
            case ast.Constant():
                return self._constant(node, node.value)
            case ast.Attribute():
                return self._field(node)
            case ast.Subscript():
                return subscripts.load(code, self.item(node))
            case ast.BinOp(left=ast.Subscript() as item, op=ast.BitAnd()) if self._is_low(
                node.right
            ):
                bits = subscripts.load_low_bits(code, self.item(item))
                return operators.arithmetic(code, node.op, bits, self.value(node.right))
            case ast.BinOp():
                left, right = self.value(node.left), self.value(node.right)
                return operators.arithmetic(code, node.op, left, right)
            case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int(number))):
                return self._constant(node, -number)  # the least int has no positive twin
            case ast.UnaryOp(op=ast.USub()):
                return operators.negate(code, self.value(node.operand))
            case ast.UnaryOp(op=ast.Not()) | ast.BoolOp():
                return self._truth(node)
            case ast.Compare():
                return self._comparison(node)
            case ast.IfExp():
                return self._conditional(node)
            case ast.Call():
                result = self.call(node)
                if result is None:
                    raise code.refusal(f"{quote(node)} returns None, which is not a value")
                return result
        raise code.refusal(f"{quote(node)} is not an expression that kernels support")

    def _is_low(self, node: ast.expr) -> bool:
        """Whether this names a constant of at most 31 bits."""
        if not isinstance(node, ast.Name) or self._scope.is_local(node.id):
            return False
        number = self._scope.read_global(node.id)
        return isinstance(number, int) and 0 <= number < 2**31

    def _constant(self, node: ast.expr, number: object) -> Value:
        if not isinstance(number, int | float):
            raise self._code.refusal(f"{quote(node)} is not an int, float or bool constant")
        if isinstance(number, int) and not INT_MIN <= number <= INT_MAX:
            raise self._code.refusal(f"{quote(node)} does not fit in 64 bits")
        return constant(number)

    def _field(self, node: ast.Attribute) -> Operand:
        if isinstance(node.value, ast.Name) and not self._scope.is_local(node.value.id):
            raise self._code.refusal(f"cannot read {quote(node)}; give the constant a plain name")
        record = self.operand(node.value)
        if not isinstance(record, RecordAlias) or node.attr not in record.fields:
            raise self._code.refusal(f"{record.kind} has no field '{node.attr}'")
        return record.fields[node.attr]

    def _array(self, node: ast.expr) -> ArrayAlias:
        result = self.operand(node)
        if not isinstance(result, ArrayAlias):
            raise self._code.refusal(f"{quote(node)} is {result.kind}, not an array")
        return result

    def _truth(self, node: ast.expr) -> Value:
        result = self._code.compute(BOOL, constant(False))
        with self._code.block() as done:
            self.jump_when(node, False, done)
            self._code.set(result, constant(True))
        return result

    def _jump_with_hint(self, seldom_true: ast.expr, outcome: bool, label: Label) -> None:
        if outcome:
            self.jump_when(seldom_true, True, label)
            return
        with self._code.block(is_rare=True) as seldom:
            self.jump_when(seldom_true, True, seldom)
            self._code.jump(label)

    def _short_circuit(self, node: ast.BoolOp, outcome: bool, label: Label) -> None:
        # One true operand settles an `or`, and one false operand an `and`.
        settling = isinstance(node.op, ast.Or)
        with self._code.block() as carry_on:
            for operand in node.values[:-1]:
                self.jump_when(operand, settling, label if settling == outcome else carry_on)
            self.jump_when(node.values[-1], outcome, label)

    def _comparison(self, node: ast.Compare) -> Value:
        code = self._code
        result = code.local(BOOL)
        # A generator, so that an operand is evaluated once, and only if the chain gets that far.
        operands = (self.value(operand) for operand in (node.left, *node.comparators))
        with code.block() as done:
            for link, (left, right) in enumerate(pairwise(operands)):
                code.set(result, operators.compare(code, node.ops[link], left, right))
                if link < len(node.ops) - 1:
                    code.jump_if(done, result, "i32.eqz")
        return result

    def _conditional(self, node: ast.IfExp) -> Value:
        code = self._code
        with code.block() as done:
            with code.block() as otherwise:
                self.jump_when(node.test, False, otherwise)
                first = self.value(node.body)
                result = code.copy(first)
                code.jump(done)
            second = self.value(node.orelse)
            if second.kind is not first.kind:
                raise code.refusal(
                    f"one branch is {first.kind} and the other {second.kind}; convert one of them"
                )
            code.set(result, second)
        return result.like(first, second)

    def _require_count(self, node: ast.Call, count: int) -> None:
        if len(node.args) != count:
            raise self._code.refusal(f"in a kernel, {quote(node.func)} takes {count} argument(s)")

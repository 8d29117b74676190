"""Turn a kernel into a WebAssembly module with one function."""

from collections.abc import Mapping
from types import FunctionType
from typing import NamedTuple

from pysim.compiler import arguments
from pysim.compiler.emitter import Emitter
from pysim.compiler.errors import Check
from pysim.compiler.kinds import signature_of
from pysim.compiler.statements import Body
from pysim.compiler.values import i32


class Translation(NamedTuple):
    """A module whose function takes the address of its arguments.

    It returns 0 when all went well, or else the number of the check that failed, from 1.
    Or it returns `WRONG_ASSUMPTION`, and then a translation that assumes nothing must do the work.
    """

    module: bytes
    checks: list[Check]


def translate(
    function: FunctionType, kernels: Mapping[object, FunctionType], may_assume: bool = True
) -> Translation:
    """Translate `function`. `kernels` leads from what @kernel returned to what it decorated."""
    code = Emitter(may_assume)
    operands = arguments.emit_loads(code, signature_of(function))
    result = Body(code, function, kernels).translate(operands)
    if result is not None:
        arguments.emit_result(code, result)
    code.emit(i32(0))
    return Translation(code.module(), code.checks)

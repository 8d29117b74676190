"""Define kernels from text, and compare what they do compiled and interpreted."""

import ast
import copy
import importlib.util
import sys
import tempfile
import textwrap
from array import array
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

from pysim.compiler import runtime

MIN, MAX = -(2**63), 2**63 - 1

HEADER = (
    "from math import floor, inf, nan, sqrt; from typing import NamedTuple; "
    "from pysim.compiler import Bytes, Floats, Ints, kernel, rarely"
)


@contextmanager
def module_from(text, header=HEADER):
    """Import `text`, whose first line becomes line 2, with no other kernel registered."""
    source = header + "\n" + textwrap.dedent(text).lstrip("\n")
    with (
        tempfile.TemporaryDirectory() as folder,
        mock.patch.multiple(
            runtime, _kernels={}, _loaded={}, _runners={}, _loader=None, _on_failure=None
        ),
    ):
        path = Path(folder) / "sample.py"
        path.write_text(source, encoding="utf-8")
        spec = importlib.util.spec_from_file_location("sample", path)
        module = sys.modules["sample"] = importlib.util.module_from_spec(spec)
        try:
            spec.loader.exec_module(module)
            yield module
        finally:
            del sys.modules["sample"]


def reference(text):
    """Run `text` in the interpreter, changed only in that an int past 64 bits is an error."""
    tree = _LimitInts().visit(ast.parse(textwrap.dedent(text)))
    namespace = {"fit": _fit}
    exec(HEADER, namespace)
    namespace["kernel"] = lambda function: function
    exec(compile(ast.fix_missing_locations(tree), "reference", "exec"), namespace)
    return namespace


def outcome(function, arguments):
    """Return the result or the type of error, and the state that the arguments are left in."""
    arguments = copy.deepcopy(arguments)
    try:
        result = function(*arguments)
    except (ArithmeticError, IndexError, ValueError) as error:
        result = type(error)
    # repr tells 0.0 from -0.0 and 1 from True, loses no digit, and makes all NaNs equal.
    return repr(result), repr(arguments)


def floats(*items):
    return array("d", items)


def ints(*items):
    return array("i", items)


def _fit(value):
    if isinstance(value, int) and not MIN <= value <= MAX:
        raise OverflowError
    return value


class _LimitInts(ast.NodeTransformer):
    def visit_BinOp(self, node):
        return ast.Call(ast.Name("fit", ast.Load()), [self.generic_visit(node)], [])

    visit_UnaryOp = visit_Call = visit_BinOp

    def visit_AugAssign(self, node):
        self.generic_visit(node)
        if isinstance(node.target, ast.Name):
            return [node, *ast.parse(f"fit({node.target.id})").body]
        return node

"""Run typed Python loops as WebAssembly under Pyodide, and elsewhere as they are or by numba.

docs/kernels.md describes the subset of Python that a kernel may use. To study the translator,
start at `translate.py` and follow its imports.
"""

from pysim.compiler.engine import Engine
from pysim.compiler.errors import TranslationError
from pysim.compiler.hints import rarely
from pysim.compiler.kinds import Bytes, Floats, Ints
from pysim.compiler.runtime import (
    compile_kernels,
    expect_work,
    interpret_kernels,
    is_compiled,
    kernel,
)

__all__ = [
    "Bytes",
    "Engine",
    "Floats",
    "Ints",
    "TranslationError",
    "compile_kernels",
    "expect_work",
    "interpret_kernels",
    "is_compiled",
    "kernel",
    "rarely",
]

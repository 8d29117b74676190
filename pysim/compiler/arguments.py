"""Both ends of a call: Python checks and packs the arguments, and compiled code loads them.

They travel in one block of memory, as crossing from Python into WebAssembly costs time for each
argument. With records taken apart, the block holds the result and the scalars in 8 bytes each, then
the arrays' addresses and then their lengths in 4 bytes each.
"""

import struct
from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress, count
from operator import attrgetter
from typing import Any, NamedTuple

from pysim.compiler.emitter import Emitter
from pysim.compiler.engine import AnyArray, Engine
from pysim.compiler.kinds import BOOL, FLOAT, INT, Array, Kind, Record, Scalar, Signature
from pysim.compiler.values import (
    ArrayAlias,
    Length,
    Operand,
    RecordAlias,
    Value,
)
from pysim.compiler.wasm import access

_SLOT_SIZE = 8
_MAX_LENGTH = 2**31 - 1  # sys.maxsize under Pyodide
_BLOCK = ("local.get", b"\x00")  # the function's one parameter
_FORMATS = {INT: "q", FLOAT: "d", BOOL: "?7x"}
_typecode = attrgetter("typecode")


class _Offsets(NamedTuple):
    scalars: Iterator[int]
    addresses: Iterator[int]
    lengths: Iterator[int]


class Layout:
    """Where one kernel's arguments go. A step makes many calls, so all that can be is done once."""

    def __init__(self, name: str, signature: Signature) -> None:
        self._name, self._signature = name, signature
        self._outer_types = [_type_of(kind) for kind in signature.parameters.values()]
        kinds = _flat_kinds(signature)
        self._types = [_type_of(kind) for kind in kinds]
        self._typecodes = [kind.value for kind in kinds if isinstance(kind, Array)]
        self._is_array = [isinstance(kind, Array) for kind in kinds]
        self._is_scalar = [isinstance(kind, Scalar) for kind in kinds]
        scalars = "".join(_FORMATS[kind] for kind in kinds if isinstance(kind, Scalar))
        self._format = struct.Struct(f"<{_SLOT_SIZE}x{scalars}{2 * len(self._typecodes)}I")
        self._block = array("B", bytes(self._format.size))
        self._result = struct.Struct(f"<{_FORMATS[signature.result]}") if signature.result else None

    def flatten(self, arguments: Sequence[Any]) -> list[Any]:
        """Check the arguments of a call, and return them with their records taken apart."""
        slots: list[Any] = []
        if [*map(type, arguments)] == self._outer_types:
            for argument in arguments:
                slots += argument if isinstance(argument, tuple) else (argument,)
            if [*map(type, slots)] == self._types and self._typecodes == [
                *map(_typecode, compress(slots, self._is_array))
            ]:
                return slots
        # Something is amiss, or is of a subclass. Go through them one by one, to say which.
        wanted, slots = self._signature.parameters, []
        if len(arguments) != len(wanted):
            raise TypeError(f"{self._name}() takes {len(wanted)} argument(s), not {len(arguments)}")
        _collect(f"{self._name}(): ", wanted, arguments, slots)
        return slots

    def pack(self, slots: list[Any], engine: Engine) -> list[AnyArray]:
        """Fill the block. Return it, followed by the arrays that it points to."""
        arrays = [self._block, *compress(slots, self._is_array)]
        # An array moves when it is resized, so its address is asked for on every call.
        addresses, lengths = engine.locate(arrays)[1:], map(len, arrays[1:])
        scalars = compress(slots, self._is_scalar)
        try:
            self._format.pack_into(self._block, 0, *scalars, *addresses, *lengths)
        except struct.error:
            raise OverflowError("an int argument does not fit in 64 bits") from None
        return arrays

    def unpack_result(self) -> Any:
        return self._result.unpack_from(self._block)[0] if self._result else None


def _flat_kinds(signature: Signature) -> list[Kind]:
    return [inner for kind in signature.parameters.values() for inner in _slots_of(kind)]


def _slots_of(kind: Kind) -> Iterable[Kind]:
    return kind.fields.values() if isinstance(kind, Record) else [kind]


def _type_of(kind: Kind) -> type:
    if isinstance(kind, Scalar):
        return {INT: int, FLOAT: float, BOOL: bool}[kind]
    return kind.cls if isinstance(kind, Record) else array


def emit_loads(code: Emitter, signature: Signature) -> list[Operand]:
    kinds = _flat_kinds(signature)
    arrays = sum(isinstance(kind, Array) for kind in kinds)
    after_scalars = _SLOT_SIZE * (1 + len(kinds) - arrays)
    offsets = _Offsets(
        count(_SLOT_SIZE, _SLOT_SIZE), count(after_scalars, 4), count(after_scalars + 4 * arrays, 4)
    )
    with code.at_entry():
        return [_load(code, kind, offsets, object()) for kind in signature.parameters.values()]


def emit_result(code: Emitter, result: Value) -> None:
    code.emit(*_BLOCK, result, access(f"{result.kind.value}.store"))


def _load(code: Emitter, kind: Kind, offsets: _Offsets, family: object) -> Operand:
    if isinstance(kind, Record):
        fields = {name: _load(code, field, offsets, family) for name, field in kind.fields.items()}
        return RecordAlias(kind, fields)
    if isinstance(kind, Scalar):
        return code.compute(kind, *_BLOCK, access(f"{kind.value}.load", next(offsets.scalars)))
    address = code.compute(BOOL, *_BLOCK, access("i32.load", next(offsets.addresses)))  # an i32
    length = code.compute(INT, *_BLOCK, access("i64.load32_s", next(offsets.lengths)))
    length = length.within(0, _MAX_LENGTH)._replace(tag=Length(length.push))
    return ArrayAlias(kind, address, length, family)


def _collect(where: str, kinds: dict[str, Kind], values: Sequence[Any], slots: list[Any]) -> None:
    for (name, kind), value in zip(kinds.items(), values, strict=True):
        if not _is_of_kind(value, kind):
            raise TypeError(f"{where}{name} must be {_mismatch(value, kind)}")
        if isinstance(kind, Record):
            _collect(f"{where}{name}.", kind.fields, value, slots)
        else:
            slots.append(value)


def _is_of_kind(value: object, kind: Kind) -> bool:
    if isinstance(kind, Array):
        # A subclass could lie about its length, and the subscript checks rest on that.
        return type(value) is array and value.typecode == kind.value
    if isinstance(kind, Record):
        return isinstance(value, kind.cls)
    if isinstance(value, bool):
        return kind is BOOL
    return isinstance(value, float) if kind is FLOAT else kind is INT and isinstance(value, int)


def _mismatch(value: object, kind: Kind) -> str:
    given = f"array('{value.typecode}')" if type(value) is array else type(value).__name__
    if isinstance(kind, Array):
        return f"array('{kind.value}'), not {given}"
    fix = f"; convert it with {kind}()" if isinstance(kind, Scalar) else ""
    return f"{kind}, not {given}{fix}"

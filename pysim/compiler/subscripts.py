"""Read and write the items of arrays.

A kernel shares its memory with the interpreter, so the check in `locate` is all that stands
between a wrong subscript and a corrupted Python. It is left out only where another check has proven
as much, given two assumptions about lengths, which are tested as the kernel starts:

- Fields of one record that are read with one subscript are equally long.
- An array that is read with the counter of `range(len(other))` is at least as long as `other`.
"""

from typing import NamedTuple

from pysim.compiler import wasm
from pysim.compiler.emitter import Emitter, Proof
from pysim.compiler.kinds import BOOL, FLOAT, INT, Array, Scalar
from pysim.compiler.operators import to_float, to_int
from pysim.compiler.values import INT_MAX, INT_MIN, ArrayAlias, Length, Shifted, Value, i32


class _Layout(NamedTuple):
    item: Scalar
    size: int
    load: str
    store: str
    low: int = INT_MIN
    high: int = INT_MAX


_LAYOUTS = {
    Array.FLOATS: _Layout(FLOAT, 8, "f64.load", "f64.store"),
    Array.INTS: _Layout(INT, 4, "i64.load32_s", "i64.store32", -(2**31), 2**31 - 1),
    Array.BYTES: _Layout(INT, 1, "i64.load8_u", "i64.store8", 0, 255),
}


class Item(NamedTuple):
    """A place in an array, already checked: `offset` items past a position."""

    array: ArrayAlias
    position: Value
    offset: int


def locate(code: Emitter, array: ArrayAlias, subscript: Value) -> Item:
    if subscript.kind is not INT:
        raise code.refusal(f"a subscript must be int, not {subscript.kind}; convert it with int()")
    origin, offset = parts_of(subscript)
    position = _proven_position(code, array, origin.tag, offset)
    if position is None:
        checked = _checked_position(code, array, subscript)
        position = origin if isinstance(subscript.tag, Shifted) else checked
        if origin.tag is not None:
            key = origin.tag, array.family if code.may_assume else array.length.push
            code.proofs = code.proofs | {key: Proof(position, offset, array.length.push)}
    return Item(array, position, offset)


def parts_of(subscript: Value) -> Shifted:
    return subscript.tag if isinstance(subscript.tag, Shifted) else Shifted(subscript, 0)


def note_counter(code: Emitter, counter: Value, stop: Value) -> None:
    """Take note, inside a loop, that its counter is below `stop`."""
    if counter.low >= 0 and isinstance(stop.tag, Length) and code.may_assume:
        origin, offset = parts_of(counter)
        code.proofs = code.proofs | {(origin.tag, None): Proof(origin, offset, stop.tag.push)}


def _proven_position(code: Emitter, array: ArrayAlias, tag: object, offset: int) -> Value | None:
    for holds_for in (array.length.push, array.family, None):
        proof = code.proofs.get((tag, holds_for))
        if proof is not None and offset <= proof.spare:
            if proof.length != array.length.push:
                code.assume(array.length, proof.length, "i64.eq" if holds_for else "i64.ge_s")
            return proof.position
    return None


def _checked_position(code: Emitter, array: ArrayAlias, subscript: Value) -> Value:
    position = code.copy(subscript)
    # Seen as unsigned, a negative position is huge, so one comparison tests both ends.
    outside = (position, array.length, "i64.ge_u")
    if subscript.low >= 0:
        code.fail_if(IndexError, "array index out of range", *outside)
    else:
        with code.rarely(*outside):
            code.set(position, position, array.length, "i64.add")  # a[-1] is the last item
            code.fail_if(IndexError, "array index out of range", *outside)
    return position


def load(code: Emitter, item: Item) -> Value:
    layout = _LAYOUTS[item.array.kind]
    return code.compute(layout.item, address_of(code, item), access(item, layout.load)).within(
        layout.low, layout.high
    )


def load_low_bits(code: Emitter, item: Item) -> Value:
    """As `load`, for a mask that drops the sign anyway. Engines take two steps to extend one."""
    if item.array.kind is not Array.INTS:
        return load(code, item)
    return code.compute(INT, address_of(code, item), access(item, "i64.load32_u"))


def store(code: Emitter, item: Item, value: Value) -> None:
    kind = item.array.kind
    layout = _LAYOUTS[kind]
    if layout.item is FLOAT:
        value = to_float(code, value)
    elif value.kind is FLOAT:
        raise code.refusal(f"cannot store a float in {kind}; convert it with int()")
    else:
        value = to_int(code, value)
        code.require_between(value, layout.low, layout.high, f"int is out of range for {kind}")
    code.emit(address_of(code, item), value, access(item, layout.store))


def access(item: Item, instruction: str, further: int = 0) -> bytes:
    """The load or store that goes with `address_of`, or of an item so much further on."""
    return wasm.access(instruction, (item.offset + further) * _LAYOUTS[item.array.kind].size)


def address_of(code: Emitter, item: Item) -> Value:
    size = _LAYOUTS[item.array.kind].size
    offset = item.position, "i32.wrap_i64", i32(size), "i32.mul"
    return code.compute(BOOL, item.array.address, *offset, "i32.add")  # an i32, as a bool is

"""The instructions that a pure function may hold, and what such a function reads.

Whatever is not listed here, a new Python's new instruction included, proves nothing.
"""

import dis
import functools
from collections.abc import Iterator, Sequence
from types import CodeType
from typing import NamedTuple


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


# These only compute, branch and call. None imports, catches, or writes outside the frame.
_INSTRUCTIONS = _names("""
    BINARY_OP BINARY_SLICE BINARY_SUBSCR BUILD_CONST_KEY_MAP BUILD_LIST BUILD_MAP BUILD_SLICE
    BUILD_STRING BUILD_TUPLE CALL CALL_FUNCTION_EX CALL_INTRINSIC_1 CALL_KW COMPARE_OP CONTAINS_OP
    CONVERT_VALUE COPY COPY_FREE_VARS DELETE_FAST DICT_MERGE END_FOR FORMAT_SIMPLE FORMAT_VALUE
    FORMAT_WITH_SPEC FOR_ITER GET_ITER JUMP_BACKWARD JUMP_BACKWARD_NO_INTERRUPT JUMP_FORWARD
    JUMP_IF_FALSE_OR_POP JUMP_IF_TRUE_OR_POP KW_NAMES LIST_APPEND LIST_EXTEND LIST_TO_TUPLE
    LOAD_ASSERTION_ERROR LOAD_CLOSURE LOAD_COMMON_CONSTANT LOAD_CONST LOAD_DEREF LOAD_FAST
    LOAD_FAST_AND_CLEAR LOAD_FAST_BORROW LOAD_FAST_BORROW_LOAD_FAST_BORROW LOAD_FAST_CHECK
    LOAD_FAST_LOAD_FAST LOAD_SMALL_INT MAKE_CELL MAKE_FUNCTION NOP NOT_TAKEN POP_ITER
    POP_JUMP_BACKWARD_IF_FALSE POP_JUMP_BACKWARD_IF_NONE POP_JUMP_BACKWARD_IF_NOT_NONE
    POP_JUMP_BACKWARD_IF_TRUE POP_JUMP_FORWARD_IF_FALSE POP_JUMP_FORWARD_IF_NONE
    POP_JUMP_FORWARD_IF_NOT_NONE POP_JUMP_FORWARD_IF_TRUE POP_JUMP_IF_FALSE POP_JUMP_IF_NONE
    POP_JUMP_IF_NOT_NONE POP_JUMP_IF_TRUE POP_TOP PRECALL PUSH_NULL RAISE_VARARGS RERAISE RESUME
    RETURN_CONST RETURN_GENERATOR RETURN_VALUE SET_FUNCTION_ATTRIBUTE STORE_FAST
    STORE_FAST_LOAD_FAST STORE_FAST_STORE_FAST SWAP TO_BOOL UNARY_INVERT UNARY_NEGATIVE UNARY_NOT
    UNARY_POSITIVE UNPACK_EX UNPACK_SEQUENCE YIELD_VALUE
""")

ATTRIBUTES = _names("""
    astype clip conj dtype max min prod round sum
    T mT mean ndim reshape shape size
    bits eps imag itemsize kind name real smallest_normal tiny type
    append get items keys values
""")
"""What may be taken from a value that only running shows: an array's traced members, some that
its stand-in refuses by name, and those of dtypes, numbers, lists and dicts."""

_LOADS_OF_ATTRIBUTES = ("LOAD_ATTR", "LOAD_METHOD")


class Unproven(Exception):
    """The function does something that is not known to be pure. The message says what."""


class Read(NamedTuple):
    """A global or a closure's variable, with the attributes that are taken from it in a row."""

    name: str
    is_global: bool
    attributes: tuple[str, ...]
    only_items: bool
    """Whether it is at once looped over or indexed, so that the code never holds it."""


class Summary(NamedTuple):
    reads: frozenset[Read]
    mutates: bool
    """Whether it might change a list or a dict that it holds."""


@functools.lru_cache(maxsize=1024)
def summarize(code: CodeType, outer: frozenset[str]) -> Summary:
    """Checks `code` and what is nested in it. `outer` names the cells that outlive a call."""
    steps = list(_steps(code))
    reads, mutates, index = set(), False, 0
    while index < len(steps):
        step, index = steps[index], index + 1
        if step.opname == "LOAD_GLOBAL" or (step.opname == "LOAD_DEREF" and step.argval in outer):
            attributes = []
            while steps[index].opname in _LOADS_OF_ATTRIBUTES and not steps[index].is_jump_target:
                attributes.append(steps[index].argval)
                index += 1
            is_global, only_items = step.opname == "LOAD_GLOBAL", _takes_items(steps, index)
            reads.add(Read(step.argval, is_global, tuple(attributes), only_items))
            mutates |= "append" in attributes
        elif _is_pure(step, steps[index - 2], outer):
            in_place = step.opname == "BINARY_OP" and step.argrepr in ("+=", "*=", "|=")
            mutates |= in_place or step.argval == "append"
        else:
            line = f"line {step.positions.lineno}" if step.positions else "a line"
            raise Unproven(f"{line} of {code.co_name} ({step.opname} {step.argrepr})")
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            nested = summarize(inner, outer.intersection(inner.co_freevars))
            reads |= nested.reads
            mutates |= nested.mutates
    return Summary(frozenset(reads), mutates)


def _steps(code: CodeType) -> Iterator[dis.Instruction]:
    """The instructions. A prefix is dropped unless it shows that a jump lands there."""
    steps = dis.get_instructions(code)
    return (step for step in steps if step.opname != "EXTENDED_ARG" or step.is_jump_target)


def _is_pure(step: dis.Instruction, previous: dis.Instruction, outer: frozenset[str]) -> bool:
    if step.opname in _LOADS_OF_ATTRIBUTES:
        return step.argval in ATTRIBUTES
    if step.opname == "STORE_DEREF":
        return step.argval not in outer
    if step.opname == "IS_OP":  # Stand-ins have other identities than what they stand for.
        return (previous.opname, previous.argval) == (
            "LOAD_CONST",
            None,
        ) and not step.is_jump_target
    return step.opname in _INSTRUCTIONS or step.opname == "EXTENDED_ARG"


def _takes_items(steps: Sequence[dis.Instruction], index: int) -> bool:
    following = [step.opname for step in steps[index : index + 2]]
    return following[0] in ("GET_ITER", "UNPACK_SEQUENCE") or following in (
        ["LOAD_CONST", "BINARY_SUBSCR"],
        ["LOAD_FAST", "BINARY_SUBSCR"],
    )

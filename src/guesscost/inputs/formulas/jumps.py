"""Operations that jump, such as floor, where a float's last digit can change the whole result."""

from guesscost.inputs.formulas.arithmetic import Vector
from guesscost.inputs.formulas.formula import COMPARISONS

JUMPING = ("floor", "ceil", "//", "%", *COMPARISONS)
ROUNDING = 1e-15  # The relative error of a few float operations.


def near_jumps(operation: str, parts: list[Vector]) -> dict[int, float | None]:
    """Return the places where a float is too close to a jump to be trusted.

    Each maps to the result at the jump itself, if the float is on it but for rounding.
    """
    first, last = parts[0].floats(), parts[-1].floats()
    if operation in COMPARISONS:
        numbers, jumps = first, last
    else:
        divides = operation in ("//", "%")
        numbers = [a / b for a, b in zip(first, last, strict=True)] if divides else first
        jumps = [round(number, 0) for number in numbers]
    near: dict[int, float | None] = {}
    for place, (number, jump) in enumerate(zip(numbers, jumps, strict=True)):
        if abs(number - jump) <= 1e-9 + 100 * ROUNDING * abs(jump):
            on_it = abs(number - jump) <= ROUNDING * abs(jump)
            near[place] = _at_jump(operation, jump) if on_it else None
    return near


def _at_jump(operation: str, jump: float) -> float:
    if operation in COMPARISONS:
        return int(operation in ("==", "<=", ">="))
    return 0.0 if operation == "%" else int(jump)

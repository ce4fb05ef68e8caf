"""Working out an expression of numbers, + - * / and brackets. Nothing in it is ever executed."""

import ast
import operator
from collections.abc import Callable
from decimal import Decimal

from citewell.core.language import quantities
from citewell.core.tables.columns import QueryError

_LONGEST = 400
_OPERATORS: dict[type[ast.operator], Callable[[Decimal, Decimal], Decimal]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}


def evaluate(expression: str) -> tuple[Decimal, list[Decimal]]:
    """Give an expression's value, and the numbers in it. Raises QueryError."""
    numbers: list[Decimal] = []

    if len(expression) > _LONGEST:
        raise QueryError(f"it is over {_LONGEST} characters long")
    try:
        result = _value(ast.parse(expression.strip(), mode="eval").body, numbers)
    except (SyntaxError, ValueError, RecursionError) as error:
        raise QueryError("it isn't arithmetic") from error
    except ArithmeticError as error:
        raise QueryError("it divides by zero") from error
    if not result.is_finite():
        raise QueryError("its result is too large")
    return result, numbers


def _value(node: ast.expr, numbers: list[Decimal]) -> Decimal:
    match node:
        case ast.Constant(int() | float() as number) if not isinstance(number, bool):
            numbers.append(quantities.exact(number))
            return numbers[-1]
        case ast.UnaryOp(ast.USub(), operand):
            return -_value(operand, numbers)
        case ast.UnaryOp(ast.UAdd(), operand):
            return _value(operand, numbers)
        case ast.BinOp(left, sign, right) if type(sign) in _OPERATORS:
            return _OPERATORS[type(sign)](_value(left, numbers), _value(right, numbers))
        case ast.Call(ast.Name("abs"), [operand], []):
            return abs(_value(operand, numbers))
    raise QueryError("it holds more than numbers, + - * / and brackets")

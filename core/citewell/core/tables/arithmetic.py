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
    """Its value, and the numbers in it. Raises QueryError."""
    numbers: list[Decimal] = []

    def value(node: ast.expr) -> Decimal:
        match node:
            case ast.Constant(int() | float() as number) if not isinstance(number, bool):
                numbers.append(quantities.exact(number))
                return numbers[-1]
            case ast.UnaryOp(ast.USub(), operand):
                return -value(operand)
            case ast.UnaryOp(ast.UAdd(), operand):
                return value(operand)
            case ast.BinOp(left, sign, right) if type(sign) in _OPERATORS:
                return _OPERATORS[type(sign)](value(left), value(right))
            case ast.Call(ast.Name("abs"), [operand], []):
                return abs(value(operand))
        raise QueryError("it holds more than numbers, + - * / and brackets")

    if len(expression) > _LONGEST:
        raise QueryError(f"it is over {_LONGEST} characters long")
    try:
        result = value(ast.parse(expression.strip(), mode="eval").body)
    except (SyntaxError, ValueError, RecursionError) as error:
        raise QueryError("it isn't arithmetic") from error
    except ArithmeticError as error:
        raise QueryError("it divides by zero") from error
    if not result.is_finite():
        raise QueryError("its result is too large")
    return result, numbers

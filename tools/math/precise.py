"""Functions that the decimal module lacks, by their series, to the precision of its context."""

from collections.abc import Callable
from decimal import Decimal, getcontext
from fractions import Fraction
from functools import cache
from itertools import count
from math import comb


def series(term: Decimal, ratio: Callable[[int], Decimal]) -> Decimal:
    """The sum whose term n is term n - 1 times ratio(n)."""
    total = term
    for n in count(1):
        term *= ratio(n)
        if total + term == total:
            break
        total += term
    return total


def sin(x: Decimal) -> Decimal:
    return series(x, lambda n: -x * x / (2 * n * (2 * n + 1)))


def cos(x: Decimal) -> Decimal:
    return series(Decimal(1), lambda n: -x * x / (2 * n * (2 * n - 1)))


def atan(x: Decimal) -> Decimal:
    """Euler's series, which converges for every x."""
    share = x * x / (1 + x * x)
    return series(x / (1 + x * x), lambda n: share * (2 * n) / (2 * n + 1))


@cache
def pi_to(digits: int) -> Decimal:
    return 6 * atan(1 / Decimal(3).sqrt())


def pi() -> Decimal:
    return pi_to(getcontext().prec)


def erf(x: Decimal) -> Decimal:
    twice_square = 2 * x * x
    return 2 / pi().sqrt() * (-x * x).exp() * series(x, lambda n: twice_square / (2 * n + 1))


@cache
def bernoulli(n: int) -> Fraction:
    return Fraction(1) if n == 0 else -Fraction(sum(comb(n + 1, k) * bernoulli(k) for k in range(n))) / (n + 1)


def log_gamma(x: Decimal) -> Decimal:
    """For x > 0, to 45 digits: Stirling's series from x = 50 on."""
    product = Decimal(1)
    while x < 50:
        product *= x
        x += 1
    total = (x - Decimal("0.5")) * x.ln() - x + (2 * pi()).ln() / 2
    for n in range(2, 40, 2):
        total += bernoulli(n).numerator / (bernoulli(n).denominator * n * (n - 1) * x ** (n - 1))
    return total - product.ln()

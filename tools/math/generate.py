"""Prints include/coop/libc/math/generated.h: the polynomials and the long constants of coop's <math.h>.

    python3 tools/math/generate.py > include/coop/libc/math/generated.h

All arithmetic is decimal, so the result is the same on every machine. The math test holds the functions' errors.
"""

import struct
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal, localcontext

from precise import atan, cos, erf, log_gamma, pi, sin

Function = Callable[[Decimal], Decimal]
ONE = Decimal(1)
NODES = 96
REWEIGHTINGS = 10


@dataclass(frozen=True)
class Fit:
    """A polynomial of `terms` coefficients for `function`. A name that ends in _F is for floats."""

    name: str
    meaning: str
    terms: int
    low: Decimal | float
    high: Decimal | float
    function: Function
    weight: Function  # what an error in the polynomial does to the final result


def erfc(x: Decimal) -> Decimal:
    with localcontext() as context:
        context.prec += int(x * x / 2)  # the digits that cancel
        return 1 - erf(x)


def in_square(function: Function) -> Function:
    return lambda square: function(square.sqrt())


def relative(name: str, meaning: str, terms: int, low: float, high: float, function: Function) -> Fit:
    return Fit(name, meaning, terms, low, high, function, lambda x: 1 / function(x))


def odd(name: str, function: Function, terms: int, high: float) -> Fit:
    """For x + x^3 P(x^2)."""
    meaning = f"({function.__name__}(x) - x) / x^3 in x^2, for |x| up to {high}"
    rest = in_square(lambda x: (function(x) - x) / x**3)
    return Fit(name, meaning, terms, 0, high * high, rest, in_square(lambda x: x**3 / function(x)))


def tanh(x: Decimal) -> Decimal:
    return 1 - 2 / ((2 * x).exp() + 1)


def cosine(name: str, terms: int) -> Fit:
    rest, weight = in_square(lambda x: (cos(x) - 1) / x**2), in_square(lambda x: x**2 / cos(x))
    return Fit(name, "(cos(x) - 1) / x^2 in x^2, for |x| up to 0.8", terms, 0, 0.8 * 0.8, rest, weight)


def small_erf(name: str, terms: int) -> Fit:
    rest, weight = in_square(lambda x: erf(x) / x - 1), in_square(lambda x: x / erf(x))
    return Fit(name, "erf(x) / x - 1 in x^2, for |x| up to 1", terms, 0, 1, rest, weight)


def large_erf(name: str, terms: int, high: int, base: str, log_of_base: Decimal) -> Fit:
    meaning = f"{base}(erfc(x)) in x - 1, for x from 1 to {high}"
    return Fit(
        name, meaning, terms, 0, high - 1, lambda t: erfc(t + 1).ln() / log_of_base, lambda t: erfc(t + 1) * log_of_base
    )


def scaled_erfc(name: str, terms: int, shift: int, high: float) -> Fit:
    def function(t: Decimal) -> Decimal:
        x = 2 * shift / (1 - t) - shift
        return (x + shift) * (x * x).exp() * erfc(x)

    meaning = f"(x + {shift}) exp(x^2) erfc(x) in (x - {shift}) / (x + {shift}), for x up to {high}"
    return relative(name, meaning, terms, -1, (high - shift) / (high + shift), function)


def stirling_rest(x: Decimal) -> Decimal:
    return log_gamma(x) - (x - ONE / 2) * x.ln() + x - (2 * pi()).ln() / 2


def fits() -> list[Fit]:
    third = ONE / 3
    return [
        Fit("EXPM1", "(e^x - 1 - x) / x^2, for |x| up to 0.35", 11, -0.35, 0.35,
            lambda x: (x.exp() - 1 - x) / x**2, lambda x: x**2 / (x.exp() - 1)),
        Fit("LOG", "(2 atanh(x) - 2 x - 2/3 x^3) / x^5 in x^2, for |x| up to 0.1716", 7, 0, 0.1716 * 0.1716,
            in_square(lambda x: (((1 + x) / (1 - x)).ln() - 2 * x - 2 * third * x**3) / x**5), lambda s: s * s / 2),
        Fit("LOG_F", "(ln(1 + x) - x) / x^2, for |x| up to 1/3", 9, -third, third,
            lambda x: ((1 + x).ln() - x) / x**2, lambda x: x**2 / (1 + x).ln()),
        odd("TANH_F", tanh, 4, 0.6),
        odd("SINE", sin, 6, 0.8),
        odd("SINE_F", sin, 3, 0.8),
        cosine("COSINE", 7),
        cosine("COSINE_F", 4),
        odd("ATAN", atan, 20, 1),
        small_erf("SMALL_ERF", 12),
        small_erf("SMALL_ERF_F", 7),
        large_erf("LARGE_ERF", 18, 6, "ln", ONE),
        large_erf("LARGE_ERF_F", 7, 4, "log2", Decimal(2).ln()),
        scaled_erfc("ERFC", 23, 4, 27.5),
        scaled_erfc("ERFC_F", 10, 2, 10.5),
        relative("LOG_GAMMA", "ln(gamma(2 + x)) / x, for |x| up to 1/2", 19, -0.5, 0.5, lambda x: log_gamma(2 + x) / x),
        Fit("STIRLING", "x (ln(gamma(x)) - (x - 1/2) ln(x) + x - ln(2 pi) / 2) in 1 / x^2, for x from 24 on", 4,
            0, 1 / 576, in_square(lambda r: stirling_rest(1 / r) / r), Decimal.sqrt),
    ]  # fmt: skip


def rounded(x: Decimal, name: str) -> Decimal:
    return Decimal(struct.unpack("f", struct.pack("f", float(x)))[0] if name.endswith("_F") else float(x))


def horner(coefficients: list[Decimal], x: Decimal) -> Decimal:
    total = Decimal(0)
    for coefficient in reversed(coefficients):
        total = total * x + coefficient
    return total


def least_squares(terms: int, points: list[tuple[Decimal, Decimal, Decimal]], finish: Function) -> list[Decimal]:
    """For points (x, y, weight). Each coefficient goes through `finish`, and the higher ones make up for that."""
    moments, sums = [Decimal(0)] * (2 * terms - 1), [Decimal(0)] * terms
    for x, y, power in points:
        for k in range(len(moments)):
            moments[k] += power
            if k < terms:
                sums[k] += power * y
            power *= x
    rows = [[*moments[i : i + terms], sums[i]] for i in range(terms)]
    for k in reversed(range(terms)):
        for i in range(k):
            factor = rows[i][k] / rows[k][k]
            rows[i] = [a - factor * b for a, b in zip(rows[i], rows[k])]
    coefficients: list[Decimal] = []
    for k, row in enumerate(rows):
        coefficients.append(finish((row[-1] - sum(a * c for a, c in zip(row, coefficients))) / row[k]))
    return coefficients


def solve(fit: Fit) -> tuple[list[Decimal], Decimal]:
    """Lawson's method on Chebyshev nodes: least squares, with ever more weight where the error is largest."""
    low, high = Decimal(fit.low), Decimal(fit.high)
    xs = [low + (high - low) * (1 - cos(pi() * (2 * i + 1) / (2 * NODES))) / 2 for i in range(NODES)]
    nodes = [(x, fit.function(x), abs(fit.weight(x))) for x in xs]
    emphasis = [ONE] * NODES
    for turn in range(REWEIGHTINGS + 1):
        points = [(x, y, weight * weight * more) for (x, y, weight), more in zip(nodes, emphasis)]
        is_last = turn == REWEIGHTINGS
        coefficients = least_squares(fit.terms, points, (lambda c: rounded(c, fit.name)) if is_last else (lambda c: c))
        errors = [abs(horner(coefficients, x) - y) * weight for x, y, weight in nodes]
        emphasis = [more * error for more, error in zip(emphasis, errors)]
    return coefficients, max(errors)


def literal(x: Decimal, name: str) -> str:
    return f"{float(x):#.9g}F" if name.endswith("_F") else repr(float(x))


def define(name: str, values: list[str]) -> str:
    line = f"#define COOP__{name} {', '.join(values)}"
    return " \\\n".join(textwrap.wrap(line, 116, subsequent_indent="    ", break_on_hyphens=False))


def in_parts(name: str, x: Decimal, parts: int) -> str:
    """Defines NAME, NAME_LOW and NAME_LOWEST, each the rounded rest of those before it."""
    stem, suffix = (name[:-2], "_F") if name.endswith("_F") else (name, "")
    lines = []
    for part in ("", "_LOW", "_LOWEST")[:parts]:
        text = literal(rounded(x, name), name)
        lines.append(define(stem + part + suffix, [f"({text})" if x < 0 else text]))
        x -= rounded(x, name)
    return "\n".join(lines)


def constants() -> list[str]:
    ln2, ln10 = Decimal(2).ln(), Decimal(10).ln()
    table = [
        ("LN2", ln2, 2), ("LN2_F", ln2, 1), ("LN10", ln10, 2), ("LOG2E", 1 / ln2, 2), ("LOG2E_F", 1 / ln2, 2),
        ("LOG10E", 1 / ln10, 2), ("LOG10E_F", 1 / ln10, 1), ("LOG2_10_F", ln10 / ln2, 2), ("LOG10_2_F", ln2 / ln10, 1),
        ("HALF_PI", pi() / 2, 3), ("HALF_PI_F", pi() / 2, 3), ("TWO_THIRDS", 2 * ONE / 3, 2),
        ("STIRLING_TERM", ((2 * pi()).ln() - 1) / 2, 1),
    ]  # fmt: skip
    return [in_parts(*row) for row in table]


def two_over_pi(words: int) -> str:
    with localcontext() as context:
        context.prec = 20 * words + 20
        digits = int(2 ** (64 * words + 1) / pi())
    return define("TWO_OVER_PI_DIGITS", [f"{digits >> 64 * i & 2**64 - 1:#018x}" for i in reversed(range(words))])


def header() -> str:
    lines = ["/* Generated by tools/math/generate.py. Change that, and not this file. */"]
    lines += ["#ifndef COOP__LIBC_MATH_GENERATED_H", "#define COOP__LIBC_MATH_GENERATED_H", "// clang-format off", ""]
    lines += ["/* A number is the sum of its parts. STIRLING_TERM is (ln(2 pi) - 1) / 2. */", *constants(), ""]
    lines += ["/* The binary digits after the point. */", two_over_pi(19), ""]
    lines += [
        "/* Polynomials, from the constant term up, each with the error that it adds to its function's result. */"
    ]
    for fit in fits():
        coefficients, error = solve(fit)
        lines += ["", f"/* {fit.meaning}: 2^{error.ln() / Decimal(2).ln():.1f} */"]
        lines.append(define(f"FIT_{fit.name}", [literal(c, fit.name) for c in coefficients]))
    return "\n".join([*lines, "", "// clang-format on", "#endif"])


if __name__ == "__main__":
    with localcontext() as working:
        working.prec = 80
        print(header())

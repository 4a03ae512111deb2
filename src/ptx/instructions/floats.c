/* Floating-point arithmetic whose result is exactly defined. */
#include "floats.h"

#include <fenv.h>

/* A double holds the product of two floats, and is so much finer that rounding a quotient or a root twice is harmless.
 */
static double compute_narrow(const ptx_step *s, const double x[3])
{
    if (HAS(s, add) || HAS(s, sub)) return coop__ptx_sum(x[0], HAS(s, sub) ? -x[1] : x[1], s->rounding);
    if (HAS(s, mul)) return x[0] * x[1];
    if (HAS(s, div)) return x[0] / x[1];
    if (HAS(s, rcp)) return 1 / x[0];
    if (HAS(s, sqrt)) return sqrt(x[0]);
    if (HAS(s, neg)) return -x[0];
    if (HAS(s, abs)) return fabs(x[0]);
    return coop__ptx_sum(x[0] * x[1], x[2], s->rounding);
}

static void narrow_arithmetic(ptx_thread *t) { map_floats(t, compute_narrow); }

static double compute_double(const ptx_step *s, const volatile double *x)
{
    if (HAS(s, add)) return x[0] + x[1];
    if (HAS(s, sub)) return x[0] - x[1];
    if (HAS(s, mul)) return x[0] * x[1];
    if (HAS(s, div)) return x[0] / x[1];
    if (HAS(s, rcp)) return 1 / x[0];
    if (HAS(s, sqrt)) return sqrt(x[0]);
    if (HAS(s, neg)) return -x[0];
    if (HAS(s, abs)) return fabs(x[0]);
    return fma(x[0], x[1], x[2]);
}

/* Which NaN a double instruction gives, as the H100 does it. */
static uint64_t double_nan(const ptx_thread *t)
{
    static const int preferred[] = {2, 3, 1};
    if (HAS(t->step, div) && isnan(as_double(t->v[1]))) return quieted(t->v[1]);
    for (size_t i = 0; i < sizeof preferred / sizeof *preferred; i++)
        if (preferred[i] < t->step->operands && isnan(as_double(t->v[preferred[i]])))
            return quieted(t->v[preferred[i]]);
    return DOUBLE_NAN;
}

/* The operands and the result are volatile, to keep the arithmetic between the changes of mode. */
static void double_arithmetic(ptx_thread *t)
{
    static const int modes[] = {
        [TO_NEAREST] = FE_TONEAREST, [TO_ZERO] = FE_TOWARDZERO, [DOWNWARD] = FE_DOWNWARD, [UPWARD] = FE_UPWARD};
    const ptx_step *s = t->step;
    volatile double x[] = {as_double(t->v[1]), as_double(t->v[2]), as_double(t->v[3])};
    if (s->rounding) fesetround(modes[s->rounding]);
    volatile double result = compute_double(s, x);
    if (s->rounding) fesetround(FE_TONEAREST);
    t->v[0] = isnan(result) ? double_nan(t) : double_bits(result);
}

static double choose(const ptx_step *s, const double x[3])
{
    double a = HAS(s, xorsign) ? fabs(x[0]) : x[0], b = HAS(s, xorsign) ? fabs(x[1]) : x[1], chosen = b;
    if (isnan(a) || isnan(b))
        chosen = HAS(s, NaN) ? NAN : isnan(a) ? b : a;
    else if ((a < b || (a == b && signbit(a))) == HAS(s, min))
        chosen = a;
    return HAS(s, xorsign) && !signbit(x[0]) != !signbit(x[1]) ? -chosen : chosen;
}

static void extreme(ptx_thread *t)
{
    map_floats(t, choose);
    if (t->step->types[0] == TYPE_f64 && isnan(as_double(t->v[0]))) t->v[0] = double_nan(t);
}

static void copy_sign(ptx_thread *t)
{
    uint64_t sign = sign_bit(t->step->types[0]);
    t->v[0] = (t->v[1] & sign) | (t->v[2] & ~sign);
}

/* Zero counts as normal. */
static void classify(ptx_thread *t)
{
    const ptx_step *s = t->step;
    double x = coop__ptx_widen(s->types[0], t->v[1]);
    bool is_subnormal = coop__ptx_flush(s->types[0], t->v[1]) != t->v[1];
    t->v[0] = (HAS(s, finite) && isfinite(x)) || (HAS(s, infinite) && isinf(x)) || (HAS(s, number) && !isnan(x))
              || (HAS(s, notanumber) && isnan(x)) || (HAS(s, subnormal) && is_subnormal)
              || (HAS(s, normal) && isfinite(x) && !is_subnormal);
}

const ptx_form coop__ptx_floats[] = {
    {"add rn? f32", "T=TT", .code = "SINGLE(F($1) + F($2))"},
    {"sub rn? f32", "T=TT", .code = "SINGLE(F($1) - F($2))"},
    {"mul rn? f32", "T=TT", .code = "SINGLE(F($1) * F($2))"},
    {"div rn f32", "T=TT", .code = "SINGLE(F($1) / F($2))"},
    {"fma rn f32", "T=TTT", .code = "SINGLE(__builtin_fmaf(F($1), F($2), F($3)))"},
    {"sqrt rn f32", "T=T", .code = "SINGLE(__builtin_sqrtf(F($1)))"},
    {"neg f32", "T=T", .code = "SINGLE(-F($1))"},
    {"abs f32", "T=T", .code = "SINGLE(__builtin_fabsf(F($1)))"},
    /* Of two zeros, the negative one is the lesser. */
    {"min f32", "T=TT", .code = "F($1) == F($2) ? $1 | $2 : SINGLE(F($1) < F($2) || F($2) != F($2) ? F($1) : F($2))"},
    {"max f32", "T=TT", .code = "F($1) == F($2) ? $1 & $2 : SINGLE(F($1) > F($2) || F($2) != F($2) ? F($1) : F($2))"},
    {"add|sub|mul " ROUNDING "? ftz? sat? f32", "T=TT", .run = narrow_arithmetic},
    {"fma|mad " ROUNDING " ftz? sat? f32", "T=TTT", .run = narrow_arithmetic},
    {"div " ROUNDING " ftz? f32", "T=TT", .run = narrow_arithmetic},
    {"rcp|sqrt " ROUNDING " ftz? f32", "T=T", .run = narrow_arithmetic},
    {"abs|neg ftz? f32|" HALVES, "T=T", .run = narrow_arithmetic},
    {"add|sub|mul rn? ftz? sat? " HALVES, "T=TT", .run = narrow_arithmetic},
    {"fma rn ftz? sat|relu? " HALVES, "T=TTT", .run = narrow_arithmetic},
    {"abs|neg " BRAIN_HALVES, "T=T", .run = narrow_arithmetic},
    {"add|sub|mul rn? " BRAIN_HALVES, "T=TT", .run = narrow_arithmetic},
    {"fma rn relu? " BRAIN_HALVES, "T=TTT", .run = narrow_arithmetic},
    {"add|sub|mul " ROUNDING "? f64", "T=TT", .run = double_arithmetic},
    {"fma|mad " ROUNDING " f64", "T=TTT", .run = double_arithmetic},
    {"div " ROUNDING " f64", "T=TT", .run = double_arithmetic},
    {"rcp|sqrt " ROUNDING " f64", "T=T", .run = double_arithmetic},
    {"abs|neg f64", "T=T", .run = double_arithmetic},
    {"min|max ftz? NaN? f32|" HALVES, "T=TT", .run = extreme},
    {"min|max ftz? NaN? xorsign abs f32|" HALVES, "T=TT", .run = extreme},
    {"min|max NaN? " BRAIN_HALVES, "T=TT", .run = extreme},
    {"min|max NaN? xorsign abs " BRAIN_HALVES, "T=TT", .run = extreme},
    {"min|max f64", "T=TT", .run = extreme},
    {"copysign f32|f64", "T=TT", .run = copy_sign},
    {"testp finite|infinite|number|notanumber|normal|subnormal f32|f64", "p=T", .run = classify},
    {0},
};

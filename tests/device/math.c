/*
 * The <math.h> that clang gets on a GPU, against the host's libm in long double. The other compilers build the same
 * code under its internal names. `math SAMPLES` draws more arguments and prints each function's worst error.
 */
#include <coop/coop.h>
#include <coop/libc/math/functions.h>

#include "test.h"

#if COOP__PTX && !COOP__CUDA
#define OWN(name) name
#else
#define OWN(name) coop__##name
#endif
#define STANDARD(name) name

#define ONE(function) function(x)
#define TWO(function) function(x, y)
#define THREE(function) function(x, y, x)
#define SCALED(function) function(x, whole(y))
#define SPLIT(function) (x = function(x, &exponent), y < 0 && isfinite(x) ? (float)exponent : x)
#define PARTS(function) (x = function(x, &other), y < 0 ? other : x)
#define BOTH(function) (function(x, &x, &other), y < 0 ? other : x)
#define QUOTIENT(function) (other = function(x, y, &exponent), isnan(other) ? other : (float)(exponent % 8))
#define EXPONENT(function) (x != 0 && isfinite(x) ? (float)function(x) : 0)

/* Name, whose it is, its arguments, the ulps allowed in float and in double, and the range of most interest. */
#define FUNCTIONS(X)                      \
    X(sqrt, STANDARD, ONE, 0.5, 0.5, 4)   \
    X(fabs, STANDARD, ONE, 0, 0, 4)       \
    X(fmin, STANDARD, TWO, 0, 0, 4)       \
    X(fmax, STANDARD, TWO, 0, 0, 4)       \
    X(fma, STANDARD, THREE, 0.5, 0.5, 4)  \
    X(floor, STANDARD, ONE, 0, 0, 9)      \
    X(ceil, STANDARD, ONE, 0, 0, 9)       \
    X(trunc, STANDARD, ONE, 0, 0, 9)      \
    X(rint, STANDARD, ONE, 0, 0, 9)       \
    X(nearbyint, STANDARD, ONE, 0, 0, 9)  \
    X(copysign, STANDARD, TWO, 0, 0, 4)   \
    X(round, OWN, ONE, 0, 0, 9)           \
    X(fmod, OWN, TWO, 0, 0, 100)          \
    X(ldexp, OWN, SCALED, 0.5, 0.5, 1200) \
    X(frexp, OWN, SPLIT, 0, 0, 100)       \
    X(modf, OWN, PARTS, 0, 0, 100)        \
    X(fdim, OWN, TWO, 0.5, 0.5, 4)        \
    X(remainder, OWN, TWO, 0, 0, 100)     \
    X(remquo, OWN, QUOTIENT, 0, 0, 100)   \
    X(logb, OWN, ONE, 0, 0, 100)          \
    X(ilogb, OWN, EXPONENT, 0, 0, 100)    \
    X(nextafter, OWN, TWO, 0, 0, 4)       \
    X(hypot, OWN, TWO, 1, 2, 100)         \
    X(cbrt, OWN, ONE, 1, 1, 100)          \
    X(exp, OWN, ONE, 3, 2, 750)           \
    X(exp2, OWN, ONE, 3, 2, 1100)         \
    X(exp10, OWN, ONE, 3, 2, 330)         \
    X(expm1, OWN, ONE, 1, 2, 50)          \
    X(log, OWN, ONE, 1, 1, 4)             \
    X(log2, OWN, ONE, 3, 1, 4)            \
    X(log10, OWN, ONE, 3, 1, 4)           \
    X(log1p, OWN, ONE, 2, 1, 4)           \
    X(pow, OWN, TWO, 1, 2, 1500)          \
    X(sin, OWN, ONE, 2, 2, 2e5)           \
    X(cos, OWN, ONE, 2, 2, 2e5)           \
    X(sincos, OWN, BOTH, 2, 2, 2e5)       \
    X(tan, OWN, ONE, 1, 4, 2e5)           \
    X(asin, OWN, ONE, 1, 3, 1)            \
    X(acos, OWN, ONE, 1, 3, 1)            \
    X(atan, OWN, ONE, 1, 2, 8)            \
    X(atan2, OWN, TWO, 1, 2, 8)           \
    X(sinh, OWN, ONE, 1, 3, 720)          \
    X(cosh, OWN, ONE, 1, 2, 720)          \
    X(tanh, OWN, ONE, 3, 3, 22)           \
    X(asinh, OWN, ONE, 3, 2, 8)           \
    X(acosh, OWN, ONE, 3, 3, 8)           \
    X(atanh, OWN, ONE, 3, 2, 1)           \
    X(erf, OWN, ONE, 2, 2, 7)             \
    X(erfc, OWN, ONE, 8, 7, 28)           \
    X(lgamma, OWN, ONE, 1, 8, 40)         \
    X(tgamma, OWN, ONE, 1, 10, 190)

#define ENUMERATE(name, ...) FUNCTION_##name,
enum { FUNCTIONS(ENUMERATE) FUNCTION_COUNT };

/* An exponent for ldexp. */
#define whole(y) (!((y) > -1e9F) ? INT_MIN : (y) > 1e9F ? INT_MAX : (int)(y))

#define FLOAT_CASE(name, owner, call, ...) \
    case FUNCTION_##name: return call(owner(name##f));
#define DOUBLE_CASE(name, owner, call, ...) \
    case FUNCTION_##name: return call(owner(name));
#define LIBM_CASE(name, owner, call, ...) \
    case FUNCTION_##name: return call(name##l);

COOP_FN float in_float(int function, float x, float y)
{
    float other = 0;
    int exponent = 0;
    switch (function) {
        FUNCTIONS(FLOAT_CASE)
    default: return 0;
    }
}

COOP_FN double in_double(int function, double x, double y)
{
    double other = 0;
    int exponent = 0;
    switch (function) {
        FUNCTIONS(DOUBLE_CASE)
    default: return 0;
    }
}

typedef struct {
    double x, y, result;
} sample;

typedef COOP_SHAPE(block(32), grid(1)) one_warp;

COOP_KERNEL(evaluate, one_warp, (sample *, samples), (int, count), (int, function), (bool, single))
{
    COOP_FOR (i, coop_this_block(self), count) {
        double x = samples[i].x, y = samples[i].y;
        samples[i].result = single ? (double)in_float(function, (float)x, (float)y) : in_double(function, x, y);
    }
}

COOP_KERNEL(evaluate_fast, one_warp, (sample *, samples), (int, count), (bool, root))
{
    COOP_FOR (i, coop_this_block(self), count) {
        float x = (float)samples[i].x;
        samples[i].result = (double)(root ? coop_rsqrt(x) : coop_fast_exp2(x));
    }
}

COOP_KERNEL(to_integers, one_warp, (long *, out), (double, x))
{
    if (coop_thread_id(self) != 0) return;
    out[0] = OWN(lround)(x);
    out[1] = OWN(lroundf)((float)x);
    out[2] = OWN(lrint)(x);
    out[3] = OWN(lrintf)((float)x);
    out[4] = OWN(llround)(x);
    out[5] = OWN(llroundf)((float)x);
    out[6] = OWN(llrint)(x);
    out[7] = OWN(llrintf)((float)x);
}

#if COOP_HOST
static const struct {
    const char *name;
    double float_ulps, double_ulps, range;
} functions[] = {
#define DESCRIBE(name, owner, call, ...) {#name, __VA_ARGS__},
    FUNCTIONS(DESCRIBE)};

#ifndef _GNU_SOURCE
long double exp10l(long double x);
void sincosl(long double x, long double *sine, long double *cosine);
#endif

static long double in_libm(int function, long double x, long double y, bool single)
{
    if (function == FUNCTION_nextafter)
        return single ? nextafterf((float)x, (float)y) : nextafter((double)x, (double)y);
    long double other = 0;
    int exponent = 0;
    switch (function) {
        FUNCTIONS(LIBM_CASE)
    default: return 0;
    }
}

/* Each is tried with both signs, and with each of the others. */
static const double special[] = {0,
                                 0.5,
                                 1,
                                 1.5,
                                 2,
                                 2.5,
                                 3,
                                 10,
                                 1000,
                                 0.49999999999999994,
                                 0.4999999701976776,
                                 1 + DBL_EPSILON,
                                 1 - DBL_EPSILON / 2,
                                 1.5707963267948966,
                                 3.141592653589793,
                                 0x1.6ac5b262ca1ffp+849 /* the double nearest to a multiple of pi/2 */,
                                 88.72283,
                                 103.9,
                                 709.78,
                                 710.4,
                                 745.1,
                                 8388609,
                                 0x1p52 + 1,
                                 0x1p53,
                                 FLT_TRUE_MIN,
                                 FLT_MIN,
                                 FLT_MAX,
                                 DBL_TRUE_MIN,
                                 DBL_MIN,
                                 DBL_MAX,
                                 INFINITY,
                                 NAN};
enum { SPECIALS = 2 * COUNT_OF(special), SPECIAL_PAIRS = SPECIALS * SPECIALS };

static double signed_special(int i) { return i % 2 ? -special[i / 2] : special[i / 2]; }

/* Any finite number, or one in the range, or a smaller one, or one near 1. */
static double draw(uint64_t *state, double range, bool single)
{
    double unit = 2 * test_uniform(state) - 1;
    switch (test_between(state, 0, 3)) {
    case 0: return ldexp(unit, single ? test_between(state, -149, 128) : test_between(state, -1074, 1024));
    case 1: return unit * range;
    case 2: return ldexp(unit * range, -test_between(state, 1, 20));
    default: return 1 + ldexp(unit, -test_between(state, 0, 30));
    }
}

/* Volatile, because gcc 12 drops a pair of such round trips when it vectorizes them. */
static double as_float(double x)
{
    volatile float rounded = (float)x;
    return rounded;
}

static sample *draw_samples(int count, double range, bool single)
{
    uint64_t state = 1;
    sample *samples = TEST_HOST(sample, count);
    for (int i = 0; i < count; i++) {
        double x = i < SPECIAL_PAIRS ? signed_special(i / SPECIALS) : draw(&state, range, single);
        double y = i < SPECIAL_PAIRS ? signed_special(i % SPECIALS) : draw(&state, range, single);
        samples[i] = (sample){single ? as_float(x) : x, single ? as_float(y) : y, 0};
    }
    return samples;
}

/* Infinite where NaN or the sign is wrong. An overflow counts as the power of two after the largest number. */
static double error_in_ulps(double got, long double want, bool single)
{
    if (isnan(got) || isnan(want)) return isnan(got) && isnan(want) ? 0 : INFINITY;
    if (!signbit(got) != !signbit(want) || (want == 0 && got != 0) || (isinf(want) && !isinf(got))) return INFINITY;

    long double overflow = ldexpl(1, single ? FLT_MAX_EXP : DBL_MAX_EXP);
    long double a = fminl(fabsl(got), overflow), b = fminl(fabsl(want), overflow);
    int exponent = ilogbl(fminl(fmaxl(b, single ? FLT_MIN : DBL_MIN), single ? FLT_MAX : DBL_MAX));
    return (double)ldexpl(fabsl(a - b), (single ? FLT_MANT_DIG : DBL_MANT_DIG) - 1 - exponent);
}

static double check_function(int function, bool single, int count)
{
    sample *samples = TEST_UPLOAD(sample, draw_samples(count, functions[function].range, single), count);
    REQUIRE_OK(coop_launch(evaluate, (coop_config){0}, samples, count, function, single));
    samples = TEST_DOWNLOAD(sample, samples, count);

    double worst = 0;
    sample at = samples[0];
    for (int i = 0; i < count; i++) {
        sample s = samples[i];
        bool either_zero = (function == FUNCTION_fmin || function == FUNCTION_fmax) && s.x == 0 && s.y == 0;
        double error =
            error_in_ulps(s.result, either_zero ? copysign(0, s.result) : in_libm(function, s.x, s.y, single), single);
        if (function == FUNCTION_lgamma && !single && s.x < -2 && fabs(s.result) < 1) /* near its negative zeros */
            error = (double)fabsl(s.result - lgammal(s.x)) / DBL_EPSILON;
        if (error > worst) at = s;
        worst = fmax(worst, error);
    }
    CHECK_THAT(worst <= (single ? functions[function].float_ulps : functions[function].double_ulps),
               "%s%s(%a, %a) is %a, off by %g ulps", functions[function].name, single ? "f" : "", at.x, at.y, at.result,
               worst);
    test_release();
    return worst;
}

static long double flushed(long double x) { return fabsl(x) < FLT_MIN ? copysignl(0, x) : x; }

static void check_fast(bool root, int count)
{
    sample *samples = TEST_UPLOAD(sample, draw_samples(count, 150, true), count);
    REQUIRE_OK(coop_launch(evaluate_fast, (coop_config){0}, samples, count, root));
    samples = TEST_DOWNLOAD(sample, samples, count);
    for (int i = 0; i < count; i++) {
        sample s = samples[i];
        double error = error_in_ulps(s.result, root ? 1 / sqrtl(flushed(s.x)) : flushed(exp2l(s.x)), true);
        CHECK_THAT(error <= 2.5, "%s(%a) is off by %g ulps", root ? "coop_rsqrt" : "coop_fast_exp2", s.x, error);
    }
}

static void check_integers(double x, long rounded, long even)
{
    long *out = TEST_DEVICE(long, 8);
    REQUIRE_OK(coop_launch(to_integers, (coop_config){0}, out, x));
    out = TEST_DOWNLOAD(long, out, 8);
    for (int i = 0; i < 8; i++) CHECK_EQUAL(out[i], i % 4 < 2 ? rounded : even);
}

int main(int argc, char **argv)
{
    test_begin();
    if (LDBL_MANT_DIG < 64) test_skip("long double is too narrow to be the reference");

    int count = SPECIAL_PAIRS + (argc > 1 ? (int)strtol(argv[1], NULL, 10) : 6000);
    for (int function = 0; function < FUNCTION_COUNT; function++) {
        double in_floats = check_function(function, true, count), in_doubles = check_function(function, false, count);
        if (argc > 1) printf("%-10s float %.2f, double %.2f ulps\n", functions[function].name, in_floats, in_doubles);
    }
    check_fast(true, count);
    check_fast(false, count);
    check_integers(2.5, 3, 2);
    check_integers(-3.5, -4, -4);
    check_integers(0.25, 0, 0);
    check_integers(0x1p40, 1L << 40, 1L << 40);
    return test_end();
}
#endif

/* The instructions that PTX only bounds. Here they round the true value, so a GPU's last bits may differ. */
#include "floats.h"

static double approximate(const ptx_step *s, const double x[3])
{
    if (HAS(s, sin)) return sin(x[0]);
    if (HAS(s, cos)) return cos(x[0]);
    if (HAS(s, lg2)) return log2(x[0]);
    if (HAS(s, ex2)) return exp2(x[0]);
    if (HAS(s, tanh)) return tanh(x[0]);
    if (HAS(s, sqrt)) return sqrt(x[0]);
    if (HAS(s, rsqrt)) return 1 / sqrt(x[0]);
    if (HAS(s, rcp)) return 1 / x[0];
    /* div.approx multiplies by the reciprocal, which is zero where it would be subnormal. */
    return HAS(s, approx) && fabs(x[1]) > 0x1p126 ? x[0] * copysign(0, x[1]) : x[0] / x[1];
}

static void run(ptx_thread *t) { map_floats(t, approximate); }

/* These read and write only a double's upper word. */
static void run_coarsely(ptx_thread *t)
{
    const uint64_t upper_word = ~(uint64_t)UINT32_MAX;
    t->v[1] &= upper_word;
    run(t);
    t->v[0] = isnan(as_double(t->v[0])) ? upper_word & INT64_MAX : t->v[0] & upper_word;
}

const ptx_form coop__ptx_approximations[] = {
    {"rcp|sqrt|rsqrt|sin|cos|lg2|ex2 approx ftz? f32", "T=T", .run = run},
    {"div approx|full ftz? f32", "T=TT", .run = run},
    {"tanh approx f32|" HALVES "|" BRAIN_HALVES, "T=T", .run = run},
    {"ex2 approx " HALVES, "T=T", .run = run},
    {"ex2 approx ftz " BRAIN_HALVES, "T=T", .run = run},
    {"rsqrt approx f64", "T=T", .run = run},
    {"rcp|rsqrt approx ftz f64", "T=T", .run = run_coarsely},
    {0},
};

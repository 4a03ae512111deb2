/* What the families of floating-point instructions share. */
#ifndef COOP__PTX_FLOATS_H
#define COOP__PTX_FLOATS_H

#include "ptx/thread.h"

#include <math.h>

#define HALVES "f16|f16x2"
#define BRAIN_HALVES "bf16|bf16x2"

/* Element i of an operand, after .ftz. */
static inline double float_at(const ptx_step *s, ptx_type type, uint64_t operand, unsigned i)
{
    uint64_t bits = element_at(type, operand, i);
    return coop__ptx_widen(element_of(type), HAS(s, ftz) ? coop__ptx_flush(element_of(type), bits) : bits);
}

/* One number's bits, after .sat, .relu, the step's rounding and .ftz. */
static inline uint64_t float_result(const ptx_step *s, ptx_type element, double x)
{
    if (HAS(s, sat)) x = x > 1 ? 1 : x > 0 ? x : 0;
    if (HAS(s, relu) && x <= 0) x = 0;
    return (HAS(s, ftz) ? coop__ptx_narrow_flushing : coop__ptx_narrow)(element, x, s->rounding);
}

/* Applies a function of up to three numbers to each element of the operands. */
static inline void map_floats(ptx_thread *t, double (*function)(const ptx_step *s, const double x[3]))
{
    const ptx_step *s = t->step;
    ptx_type type = s->types[0], element = element_of(type);
    t->v[0] = 0;
    for (unsigned i = 0; i < elements_in(type); i++) {
        double x[3] = {0};
        for (int k = 1; k < s->operands; k++) x[k - 1] = float_at(s, type, t->v[k], i);
        t->v[0] |= float_result(s, element, function(s, x)) << i * bits_of(element);
    }
}

/* What an invalid operation on doubles gives. */
#define DOUBLE_NAN 0xfff8000000000000

/* A double's NaN, as an instruction passes it on. */
static inline uint64_t quieted(uint64_t bits) { return bits | (uint64_t)1 << 51; }

#endif

/* cvt, whose first type is the result's. Its .ftz concerns floats of 32 bits alone. */
#include "floats.h"

static uint64_t largest(ptx_type type) { return mask_of(bits_of(type) - is_signed(type)); }
static uint64_t smallest(ptx_type type) { return is_signed(type) ? ~largest(type) : 0; }

static uint64_t clamp(ptx_type to, ptx_type from, uint64_t x)
{
    if (is_signed(from) && (int64_t)x < 0) return (int64_t)x < (int64_t)smallest(to) ? smallest(to) : x;
    return x > largest(to) ? largest(to) : x;
}

static void saturate(ptx_thread *t) { t->v[0] = clamp(t->step->types[0], t->step->types[1], t->v[1]); }

static void pack_saturated(ptx_thread *t)
{
    ptx_type type = t->step->types[0];
    uint64_t packed = t->step->operands == 4 ? t->v[3] : 0;
    for (int i = 1; i <= 2; i++)
        packed = packed << bits_of(type) | (clamp(type, TYPE_s32, t->v[i]) & mask_of(bits_of(type)));
    t->v[0] = packed;
}

static void integer_to_float(ptx_thread *t)
{
    const ptx_step *s = t->step;
    bool is_negative = is_signed(s->types[1]) && (int64_t)t->v[1] < 0;
    uint64_t size = is_negative ? -t->v[1] : t->v[1];
    t->v[0] = HAS(s, sat) ? coop__ptx_round(s->types[0], false, size && !is_negative, 0, s->rounding)
                          : coop__ptx_round(s->types[0], is_negative, size, 0, s->rounding);
}

/* The source, rounded to a whole number if the instruction asks for one. */
static double source(const ptx_step *s, uint64_t bits)
{
    ptx_type type = element_of(s->types[1]);
    bool flushes =
        HAS(s, ftz) && type == TYPE_f32 && s->types[0] != TYPE_f16; /* PTX says otherwise, but not the H100 */
    double x = coop__ptx_widen(type, flushes ? coop__ptx_flush(type, bits) : bits);
    if (HAS(s, rni)) return nearbyint(x);
    if (HAS(s, rzi)) return trunc(x);
    if (HAS(s, rmi)) return floor(x);
    return HAS(s, rpi) ? ceil(x) : x;
}

static void float_to_integer(ptx_thread *t)
{
    ptx_type to = t->step->types[0];
    double x = source(t->step, t->v[1]);
    if (isnan(x))
        t->v[0] = t->step->types[1] == TYPE_f64 || bits_of(to) == 64 ? sign_bit(to) : 0;
    else if (x >= (double)largest(to))
        t->v[0] = largest(to);
    else if (x <= (double)(int64_t)smallest(to))
        t->v[0] = smallest(to);
    else
        t->v[0] = x < 0 ? (uint64_t)(int64_t)x : (uint64_t)x;
}

/* Between floats and doubles, a NaN keeps its sign and the top of its payload. */
static uint64_t carried_nan(ptx_type to, ptx_type from, uint64_t bits)
{
    int spare = coop__ptx_types[TYPE_f64].fraction_bits - coop__ptx_types[from].fraction_bits;
    int cut = coop__ptx_types[TYPE_f64].fraction_bits - coop__ptx_types[to].fraction_bits;
    uint64_t payload = quieted(bits << spare) & mask_of(52);
    return (bits & sign_bit(from) ? sign_bit(to) : 0) | coop__ptx_narrow(to, INFINITY, TO_NEAREST) | payload >> cut;
}

static uint64_t convert_nan(const ptx_step *s, ptx_type to, ptx_type from, uint64_t bits)
{
    uint64_t nan = coop__ptx_narrow(to, NAN, TO_NEAREST), last_bit = nan & -nan;
    if (from == TYPE_f32 && HAS(s, ftz)) bits = INT32_MAX;
    if (to == TYPE_f64 || from == TYPE_f64) return carried_nan(to, from, bits);
    if (from == TYPE_bf16 && to == TYPE_f32 && !HAS(s, ftz)) return bits << 16;
    return s->rounding == TIES_AWAY ? (bits & -last_bit) - (HAS(s, satfinite) ? last_bit : 0) : nan;
}

static uint64_t convert(const ptx_step *s, uint64_t bits)
{
    ptx_type to = element_of(s->types[0]), from = element_of(s->types[1]);
    double x = source(s, bits);
    if (HAS(s, sat)) x = x > 1 ? 1 : x > 0 ? x : 0;
    if (HAS(s, relu) && x <= 0) x = 0;
    if (isnan(x)) return convert_nan(s, to, from, bits);
    if (HAS(s, ftz) && to == TYPE_f32) return coop__ptx_narrow_flushing(to, x, s->rounding);
    uint64_t result = coop__ptx_narrow(to, x, s->rounding);
    if (HAS(s, satfinite) && isinf(coop__ptx_widen(to, result)))
        return coop__ptx_narrow(to, copysign(0x1p200, x), TO_ZERO);
    return result;
}

static void float_to_float(ptx_thread *t)
{
    const ptx_step *s = t->step;
    t->v[0] = 0;
    for (unsigned i = 0; i < elements_in(s->types[1]); i++)
        t->v[0] |= convert(s, element_at(s->types[1], t->v[1], i)) << i * bits_of(element_of(s->types[0]));
}

/* The first operand goes to the upper half. */
static void floats_to_pair(ptx_thread *t)
{
    const ptx_step *s = t->step;
    t->v[0] = convert(s, t->v[1]) << bits_of(element_of(s->types[0])) | convert(s, t->v[2]);
}

#define ALL_INTEGERS "u8|s8|" INTEGERS
#define TO_WHOLE "rni|rzi|rmi|rpi"

const ptx_form coop__ptx_conversions[] = {
    {"cvt " ALL_INTEGERS " " ALL_INTEGERS, "T=U", .code = "$1"},
    {"cvt f32 f32", "T=U", .code = "$1"},
    {"cvt f64 f64", "T=U", .code = "$1"},
    {"cvt rn f32 " ALL_INTEGERS, "T=U", .code = "SINGLE((float)$1)"},
    {"cvt sat " ALL_INTEGERS " " ALL_INTEGERS, "T=U", .run = saturate},
    {"cvt pack sat u16|s16 s32", "w=UU", .run = pack_saturated},
    {"cvt pack sat u8|s8 s32 b32", "w=UUw", .run = pack_saturated},
    {"cvt " ROUNDING " sat? f16|f64 " ALL_INTEGERS, "T=U", .run = integer_to_float},
    {"cvt " ROUNDING " ftz? sat? f32 " ALL_INTEGERS, "T=U", .run = integer_to_float},
    {"cvt " ROUNDING " bf16 " INTEGERS, "T=U", .run = integer_to_float},
    {"cvt " TO_WHOLE " sat? " ALL_INTEGERS " f16|f64", "T=U", .run = float_to_integer},
    {"cvt " TO_WHOLE " ftz? sat? " ALL_INTEGERS " f32", "T=U", .run = float_to_integer},
    {"cvt " TO_WHOLE " " INTEGERS " bf16", "T=U", .run = float_to_integer},
    {"cvt " TO_WHOLE "? ftz? sat? f32 f32", "T=U", .run = float_to_float},
    {"cvt " TO_WHOLE "? sat? f64 f64", "T=U", .run = float_to_float},
    {"cvt " TO_WHOLE "? sat? f16 f16", "T=U", .run = float_to_float},
    {"cvt " TO_WHOLE " bf16 bf16", "T=U", .run = float_to_float},
    {"cvt ftz? sat? f32 f16", "T=U", .run = float_to_float},
    {"cvt ftz? f32 bf16", "T=U", .run = float_to_float},
    {"cvt ftz? sat? f64 f32", "T=U", .run = float_to_float},
    {"cvt sat? f64 f16", "T=U", .run = float_to_float},
    {"cvt f64 bf16", "T=U", .run = float_to_float},
    {"cvt " ROUNDING " ftz? sat? f32 f64", "T=U", .run = float_to_float},
    {"cvt " ROUNDING " ftz? sat? f16 f32", "T=U", .run = float_to_float},
    {"cvt " ROUNDING " sat? f16 f64", "T=U", .run = float_to_float},
    {"cvt " ROUNDING " bf16 f16|f32|f64", "T=U", .run = float_to_float},
    {"cvt " ROUNDING " f16 bf16", "T=U", .run = float_to_float},
    {"cvt rn|rz relu? satfinite? f16|bf16 f32", "T=U", .run = float_to_float},
    {"cvt rn|rz relu? satfinite? f16x2|bf16x2 f32", "T=UU", .run = floats_to_pair},
    {"cvt rna satfinite? tf32 f32", "T=U", .run = float_to_float},
    {"cvt rn|rz relu? tf32 f32", "T=U", .run = float_to_float},
    {"cvt rn satfinite relu? e4m3x2|e5m2x2 f32", "T=UU", .run = floats_to_pair},
    {"cvt rn satfinite relu? e4m3x2|e5m2x2 f16x2", "T=U", .run = float_to_float},
    {"cvt rn relu? f16x2 e4m3x2|e5m2x2", "T=U", .run = float_to_float},
    {0},
};

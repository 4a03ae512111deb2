/* Comparisons, and the selections that make one. */
#include "floats.h"

static bool holds(const ptx_step *s, ptx_type type, uint64_t a, uint64_t b, unsigned i)
{
    bool less = is_signed(type) ? (int64_t)a < (int64_t)b : a < b, equal = a == b;
    if (is_float(type)) {
        double x = float_at(s, type, a, i), y = float_at(s, type, b, i);
        if (isnan(x) || isnan(y))
            return HAS(s, nan) || HAS(s, equ) || HAS(s, neu) || HAS(s, ltu) || HAS(s, leu) || HAS(s, gtu)
                   || HAS(s, geu);
        less = x < y;
        equal = x == y;
    }
    if (HAS(s, eq) || HAS(s, equ)) return equal;
    if (HAS(s, ne) || HAS(s, neu)) return !equal;
    if (HAS(s, lt) || HAS(s, ltu) || HAS(s, lo)) return less;
    if (HAS(s, le) || HAS(s, leu) || HAS(s, ls)) return less || equal;
    if (HAS(s, gt) || HAS(s, gtu) || HAS(s, hi)) return !less && !equal;
    if (HAS(s, ge) || HAS(s, geu) || HAS(s, hs)) return !less;
    return HAS(s, num);
}

/* `other` is read only by an instruction that has it. */
static bool combine(const ptx_step *s, bool outcome, const uint64_t *other)
{
    if (HAS(s, and)) return outcome && *other;
    if (HAS(s, or)) return outcome || *other;
    return HAS(s, xor) ? outcome != (*other != 0) : outcome;
}

/* The second result is for the second of a pair, or else for the opposite outcome. */
static void set_predicates(ptx_thread *t)
{
    const ptx_step *s = t->step;
    ptx_type type = s->types[0];
    bool first = holds(s, type, t->v[2], t->v[3], 0);
    t->v[0] = combine(s, first, &t->v[4]);
    t->v[1] = combine(s, elements_in(type) == 2 ? holds(s, type, t->v[2], t->v[3], 1) : !first, &t->v[4]);
}

static void set(ptx_thread *t)
{
    const ptx_step *s = t->step;
    ptx_type result = s->types[0], source = s->types[1];
    unsigned bits = bits_of(result) / elements_in(source);
    uint64_t truth = is_float(result) ? coop__ptx_narrow(element_of(result), 1, TO_NEAREST) : mask_of(bits);
    t->v[0] = 0;
    for (unsigned i = 0; i < elements_in(source); i++)
        if (combine(s, holds(s, source, t->v[1], t->v[2], i), &t->v[3])) t->v[0] |= truth << i * bits;
}

static void select_by_sign(ptx_thread *t)
{
    ptx_type type = t->step->types[1];
    t->v[0] = (is_float(type) ? float_at(t->step, type, t->v[3], 0) >= 0 : (int64_t)t->v[3] >= 0) ? t->v[1] : t->v[2];
}

#define ORDERS "eq|ne|lt|le|gt|ge"
#define FLOAT_ORDERS ORDERS "|equ|neu|ltu|leu|gtu|geu|num|nan"
#define UNSIGNED "u16|u32|u64"
#define SELECTED BITS "|" INTEGERS "|f32|f64"

/* A form, and the same with a logical operation on one more predicate. */
#define SETP(orders, rest)                                                   \
    {"setp " orders " " rest, "p|p=TT", .run = set_predicates},              \
    {                                                                        \
        "setp " orders " and|or|xor " rest, "p|p=TTp", .run = set_predicates \
    }
#define SET(orders, rest) \
    {"set " orders " " rest, "T=UU", .run = set}, { "set " orders " and|or|xor " rest, "T=UUp", .run = set }

const ptx_form coop__ptx_comparisons[] = {
    {"setp eq " BITS "|" INTEGERS, "p=TT", .code = "$1 == $2"},
    {"setp ne " BITS "|" INTEGERS, "p=TT", .code = "$1 != $2"},
    {"setp lt " INTEGERS, "p=TT", .code = "$1 < $2"},
    {"setp le " INTEGERS, "p=TT", .code = "$1 <= $2"},
    {"setp gt " INTEGERS, "p=TT", .code = "$1 > $2"},
    {"setp ge " INTEGERS, "p=TT", .code = "$1 >= $2"},
    {"setp lt f32", "p=TT", .code = "F($1) < F($2)"},
    {"setp gt f32", "p=TT", .code = "F($1) > F($2)"},
    SETP("eq|ne", BITS),
    SETP(ORDERS, INTEGERS),
    SETP("lo|ls|hi|hs", UNSIGNED),
    SETP(FLOAT_ORDERS, "ftz? f32|" HALVES),
    SETP(FLOAT_ORDERS, "f64|" BRAIN_HALVES),
    SET("eq|ne", "u32|s32|f32 " BITS),
    SET(ORDERS, "u32|s32|f32 " INTEGERS),
    SET("lo|ls|hi|hs", "u32|s32|f32 " UNSIGNED),
    SET(FLOAT_ORDERS, "ftz? u32|s32|f32 f32"),
    SET(FLOAT_ORDERS, "u32|s32|f32 f64"),
    SET(FLOAT_ORDERS, "ftz? f16|u16|s16|u32|s32 f16"),
    SET(FLOAT_ORDERS, "ftz? f16x2|u32|s32 f16x2"),
    SET(FLOAT_ORDERS, "bf16|u16|s16|u32|s32 bf16"),
    SET(FLOAT_ORDERS, "bf16x2|u32|s32 bf16x2"),
    {"slct " SELECTED " s32", "T=TTU", .run = select_by_sign},
    {"slct ftz? " SELECTED " f32", "T=TTU", .run = select_by_sign},
    {0},
};

/* Integer arithmetic. A handler's operands arrive extended to 64 bits, and its result is cut to its type. */
#include "ptx/thread.h"

__extension__ typedef unsigned __int128 u128;

static uint64_t saturate_s32(int64_t x)
{
    return (uint64_t)(x < INT32_MIN ? INT32_MIN : x > INT32_MAX ? INT32_MAX : x);
}

static bool is_less(ptx_type type, uint64_t a, uint64_t b) { return is_signed(type) ? (int64_t)a < (int64_t)b : a < b; }

static uint64_t product(const ptx_step *s, uint64_t a, uint64_t b)
{
    ptx_type type = s->types[0];
    if (!HAS(s, hi)) return a * b;
    if (bits_of(type) < 64) return a * b >> bits_of(type);
    uint64_t high = (uint64_t)((u128)a * b >> 64);
    return is_signed(type) ? high - ((int64_t)a < 0 ? b : 0) - ((int64_t)b < 0 ? a : 0) : high;
}

static uint64_t add_saturating(const ptx_step *s, uint64_t a, uint64_t b)
{
    return HAS(s, sat) ? saturate_s32((int64_t)(int32_t)a + (int32_t)b) : a + b;
}

static void add_or_subtract(ptx_thread *t)
{
    t->v[0] = saturate_s32((int64_t)(HAS(t->step, sub) ? t->v[1] - t->v[2] : t->v[1] + t->v[2]));
}

static void multiply(ptx_thread *t)
{
    t->v[0] = add_saturating(t->step, product(t->step, t->v[1], t->v[2]), HAS(t->step, mad) ? t->v[3] : 0);
}

static void multiply_24(ptx_thread *t)
{
    const ptx_step *s = t->step;
    uint64_t factors[2];
    for (int i = 0; i < 2; i++) factors[i] = (uint64_t)((int64_t)extend(s->types[0], t->v[1 + i] << 8) >> 8);
    t->v[0] = add_saturating(s, factors[0] * factors[1] >> (HAS(s, hi) ? 16 : 0), HAS(s, mad24) ? t->v[3] : 0);
}

/* The hardware subtracts by adding the complement, so its flag is set when there was no borrow. */
static void with_carry(ptx_thread *t)
{
    const ptx_step *s = t->step;
    uint64_t mask = mask_of(bits_of(s->types[0])), a = t->v[1], b = t->v[2];
    bool subtracts = HAS(s, sub) || HAS(s, subc), takes_carry = HAS(s, addc) || HAS(s, subc) || HAS(s, madc);
    if (HAS(s, mad) || HAS(s, madc)) {
        a = product(s, a, b);
        b = t->v[3];
    }
    u128 sum = (u128)(a & mask) + ((subtracts ? ~b : b) & mask) + (takes_carry ? t->carry : subtracts);
    if (HAS(s, cc)) t->carry = sum > mask;
    t->v[0] = (uint64_t)sum;
}

/* PTX leaves division by zero to the machine. */
static void divide(ptx_thread *t)
{
    uint64_t a = t->v[1], b = t->v[2], quotient = 0;
    if (b && is_signed(t->step->types[0]))
        quotient = b == UINT64_MAX ? -a : (uint64_t)((int64_t)a / (int64_t)b);
    else if (b)
        quotient = a / b;
    t->v[0] = !b ? UINT64_MAX : HAS(t->step, div) ? quotient : a - quotient * b;
}

static void by_element(ptx_thread *t)
{
    const ptx_step *s = t->step;
    ptx_type type = s->types[0], element = element_of(type);
    t->v[0] = 0;
    for (unsigned i = 0; i < elements_in(type); i++) {
        uint64_t a = element_at(type, t->v[1], i), b = element_at(type, t->v[2], i);
        uint64_t x = HAS(s, add) ? a + b : is_less(element, a, b) == HAS(s, min) ? a : b;
        if (!HAS(s, relu) || (int64_t)x > 0) t->v[0] |= (x & mask_of(bits_of(element))) << i * bits_of(element);
    }
}

static void dot_product(ptx_thread *t)
{
    const ptx_step *s = t->step;
    bool takes_halves = HAS(s, dp2a);
    ptx_type a_type = is_signed(s->types[0]) ? TYPE_s8 : TYPE_u8, b_type = is_signed(s->types[1]) ? TYPE_s8 : TYPE_u8;
    a_type += takes_halves;
    t->v[0] = t->v[3];
    for (unsigned i = 0; i < (takes_halves ? 2 : 4); i++)
        t->v[0] +=
            extend(a_type, t->v[1] >> i * bits_of(a_type)) * extend(b_type, t->v[2] >> 8 * (HAS(s, hi) ? i + 2 : i));
}

/* The sum of the absolute differences of bytes or halves, or the differences themselves. */
static void differences(ptx_thread *t)
{
    const ptx_step *s = t->step;
    ptx_type part = (is_signed(s->types[1]) ? TYPE_s8 : TYPE_u8) + HAS(s, vabsdiff2);
    uint64_t most = mask_of(bits_of(part) - is_signed(s->types[0]));
    t->v[0] = HAS(s, add) ? t->v[3] : 0;
    for (unsigned at = 0; at < 32; at += bits_of(part)) {
        uint64_t a = extend(part, t->v[1] >> at), b = extend(part, t->v[2] >> at);
        uint64_t x = is_less(part, a, b) ? b - a : a - b;
        if (HAS(s, sat) && x > most) x = most;
        t->v[0] += HAS(s, add) ? x : x << at;
    }
}

#define NARROW "u16|u32|s16|s32"
#define WITH_CARRY "u32|s32|u64|s64"

const ptx_form coop__ptx_integers[] = {
    {"add " INTEGERS, "T=TT", .code = "$1 + $2"},
    {"sub " INTEGERS, "T=TT", .code = "$1 - $2"},
    {"mul lo " INTEGERS, "T=TT", .code = "$1 * $2"},
    {"mad lo " INTEGERS, "T=TTT", .code = "$1 * $2 + $3"},
    {"mul wide " NARROW, "W=TT", .code = "(u64)$1 * (u64)$2"},
    {"mad wide " NARROW, "W=TTW", .code = "(u64)$1 * (u64)$2 + $3"},
    {"min " INTEGERS, "T=TT", .code = "$1 < $2 ? $1 : $2"},
    {"max " INTEGERS, "T=TT", .code = "$1 > $2 ? $1 : $2"},
    {"neg s16|s32|s64", "T=T", .code = "-$1"},
    {"abs s16|s32|s64", "T=T", .code = "$1 < 0 ? -$1 : $1"},
    {"sad " INTEGERS, "T=TTT", .code = "$3 + ($1 < $2 ? $2 - $1 : $1 - $2)"},
    {"add|sub sat s32", "T=TT", .run = add_or_subtract},
    {"mul hi " INTEGERS, "T=TT", .run = multiply},
    {"mad hi " INTEGERS, "T=TTT", .run = multiply},
    {"mad hi sat s32", "T=TTT", .run = multiply},
    {"mul24 lo|hi u32|s32", "T=TT", .run = multiply_24},
    {"mad24 lo|hi u32|s32", "T=TTT", .run = multiply_24},
    {"mad24 hi sat s32", "T=TTT", .run = multiply_24},
    {"div|rem " INTEGERS, "T=TT", .run = divide},
    {"add|min|max u16x2|s16x2", "T=TT", .run = by_element},
    {"min|max relu s32|s16x2", "T=TT", .run = by_element},
    {"add|sub cc " WITH_CARRY, "T=TT", .run = with_carry},
    {"addc|subc cc? " WITH_CARRY, "T=TT", .run = with_carry},
    {"mad lo|hi cc " WITH_CARRY, "T=TTT", .run = with_carry},
    {"madc lo|hi cc? " WITH_CARRY, "T=TTT", .run = with_carry},
    {"dp4a u32|s32 u32|s32", "w=TUw", .run = dot_product},
    {"dp2a lo|hi u32|s32 u32|s32", "w=TUw", .run = dot_product},
    {"vabsdiff2|vabsdiff4 u32|s32 u32 u32 sat|add?", "w=www", .run = differences},
    {"vabsdiff2|vabsdiff4 s32 s32 s32 sat|add?", "w=www", .run = differences},
    {0},
};

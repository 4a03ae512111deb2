/* Logic, shifts, bit fields and moves. */
#include "ptx/thread.h"

#include <string.h>

static unsigned width_of(const ptx_thread *t) { return bits_of(t->step->types[0]); }
static uint64_t at_most(uint64_t x, uint64_t most) { return x < most ? x : most; }

static void count_zeros(ptx_thread *t)
{
    t->v[0] = t->v[1] ? (unsigned)__builtin_clzll(t->v[1]) - (64 - width_of(t)) : width_of(t);
}

static void find_highest(ptx_thread *t)
{
    uint64_t x = is_signed(t->step->types[0]) && (int64_t)t->v[1] < 0 ? ~t->v[1] : t->v[1];
    unsigned place = x ? 63 - (unsigned)__builtin_clzll(x) : 0;
    t->v[0] = !x ? UINT32_MAX : HAS(t->step, shiftamt) ? width_of(t) - 1 - place : place;
}

static void find_nth(ptx_thread *t)
{
    int64_t offset = (int32_t)t->v[3], direction = offset < 0 ? -1 : 1, wanted = offset ? offset * direction : 1;
    t->v[0] = offset == INT32_MIN ? 0 : UINT32_MAX; /* as on the H100 */
    for (int64_t place = (int64_t)t->v[2]; place >= 0 && place < 32 && wanted; place += direction) {
        if (t->v[1] >> place & 1 && !--wanted) t->v[0] = (uint64_t)place;
        if (!offset) break;
    }
}

static void reverse(ptx_thread *t)
{
    t->v[0] = 0;
    for (unsigned i = 0; i < width_of(t); i++) t->v[0] = t->v[0] << 1 | (t->v[1] >> i & 1);
}

/* A field's start or length. PTX allows up to 255, and only in 32 bits does the H100 ignore the rest. */
static unsigned field_bound(const ptx_thread *t, int i)
{
    return width_of(t) == 32 ? (uint8_t)t->v[i] : (uint32_t)t->v[i];
}

static void extract_field(ptx_thread *t)
{
    unsigned start = field_bound(t, 2), length = field_bound(t, 3);
    bool has_sign = is_signed(t->step->types[0]);
    uint64_t x = has_sign ? (uint64_t)((int64_t)t->v[1] >> at_most(start, 63)) : start < 64 ? t->v[1] >> start : 0;
    bool is_negative = has_sign && length && x >> at_most(length - 1, 63) & 1;
    t->v[0] = is_negative ? x | ~mask_of(length) : x & mask_of(length);
}

static void insert_field(ptx_thread *t)
{
    unsigned start = field_bound(t, 3), length = field_bound(t, 4);
    uint64_t field = start < 64 ? mask_of(length) << start : 0;
    t->v[0] = (t->v[2] & ~field) | (t->v[1] << start % 64 & field);
}

/* A count of bits from 0 to 32. */
static unsigned count_in(const ptx_thread *t, int i)
{
    return (unsigned)(HAS(t->step, wrap) ? t->v[i] % 32 : at_most(t->v[i], 32));
}

static void extend_field(ptx_thread *t)
{
    unsigned length = count_in(t, 2);
    bool is_negative = is_signed(t->step->types[0]) && length && t->v[1] >> (length - 1) & 1;
    t->v[0] = is_negative ? t->v[1] | ~mask_of(length) : t->v[1] & mask_of(length);
}

static void make_mask(ptx_thread *t) { t->v[0] = mask_of(count_in(t, 2)) << count_in(t, 1); }

static void funnel_shift(ptx_thread *t)
{
    uint64_t both = t->v[2] << 32 | t->v[1];
    t->v[0] = both >> (HAS(t->step, l) ? 32 - count_in(t, 3) : count_in(t, 3));
}

static void look_up_logic(ptx_thread *t)
{
    uint64_t *v = t->v;
    v[0] = 0;
    for (unsigned row = 0; row < 8; row++)
        if (v[4] >> row & 1) v[0] |= (row & 4 ? v[1] : ~v[1]) & (row & 2 ? v[2] : ~v[2]) & (row & 1 ? v[3] : ~v[3]);
}

/* Which of the eight source bytes goes to byte i. In the default mode, 8 more asks for that byte's sign. */
static unsigned selector(const ptx_step *s, unsigned control, unsigned i)
{
    unsigned mode = control % 4;
    if (HAS(s, f4e)) return mode + i;
    if (HAS(s, b4e)) return (mode - i) % 8;
    if (HAS(s, rc8)) return mode;
    if (HAS(s, ecl)) return i > mode ? i : mode;
    if (HAS(s, ecr)) return i < mode ? i : mode;
    if (HAS(s, rc16)) return mode % 2 * 2 + i % 2;
    return control >> 4 * i & 15;
}

static void permute(ptx_thread *t)
{
    uint64_t both = t->v[2] << 32 | t->v[1];
    t->v[0] = 0;
    for (unsigned i = 0; i < 4; i++) {
        unsigned chosen = selector(t->step, (unsigned)t->v[3], i);
        uint64_t byte = both >> chosen % 8 * 8 & 0xff;
        t->v[0] |= (chosen < 8 ? byte : (byte >> 7) * 0xff) << 8 * i;
    }
}

static size_t part_bytes(ptx_thread *t, uint32_t parts)
{
    if (t->step->bytes % parts || t->step->bytes / parts > sizeof(uint64_t)) coop__ptx_unsupported(t);
    return t->step->bytes / parts;
}

static void pack(ptx_thread *t)
{
    uint32_t parts = count_of(t->step, 1);
    size_t bytes = part_bytes(t, parts);
    for (uint32_t i = 0; i < parts; i++) memcpy((char *)t->v + i * bytes, &t->v[t->step->first[1] + i], bytes);
}

static void unpack(ptx_thread *t)
{
    uint32_t parts = count_of(t->step, 0);
    size_t bytes = part_bytes(t, parts);
    for (uint32_t i = 0; i < parts; i++) {
        t->v[i] = 0;
        memcpy(&t->v[i], (char *)&t->v[parts] + i * bytes, bytes);
    }
}

static void move_wide(ptx_thread *t) { memcpy(t->v, t->v + 2, 2 * sizeof *t->v); }

#define ANY_REGISTER BITS "|" INTEGERS "|f32|f64"

const ptx_form coop__ptx_bits[] = {
    {"mov pred|" ANY_REGISTER, "T=T", .code = "$1"},
    {"selp " ANY_REGISTER, "T=TTp", .code = "$3 ? $1 : $2"},
    {"and pred|" BITS, "T=TT", .code = "$1 & $2"},
    {"or pred|" BITS, "T=TT", .code = "$1 | $2"},
    {"xor pred|" BITS, "T=TT", .code = "$1 ^ $2"},
    {"not " BITS, "T=T", .code = "~$1"},
    {"not pred", "T=T", .code = "!$1"},
    {"cnot " BITS, "T=T", .code = "!$1"},
    {"shl " BITS, "T=Tw", .code = "$2 < 8 * sizeof($T) ? $1 << $2 : 0"},
    {"shr u16|u32|u64|" BITS, "T=Tw", .code = "$2 < 8 * sizeof($T) ? $1 >> $2 : 0"},
    {"shr s16|s32|s64", "T=Tw", .code = "$1 >> ($2 < 8 * sizeof($T) ? $2 : 8 * sizeof($T) - 1)"},
    {"popc b32|b64", "w=T", .code = "__builtin_popcountll($1)"},
    {"clz b32|b64", "w=T", .run = count_zeros},
    {"bfind shiftamt? u32|u64|s32|s64", "w=T", .run = find_highest},
    {"fns b32", "T=Tww", .run = find_nth},
    {"brev b32|b64", "T=T", .run = reverse},
    {"bfe u32|u64|s32|s64", "T=Tww", .run = extract_field},
    {"bfi b32|b64", "T=TTww", .run = insert_field},
    {"szext clamp|wrap u32|s32", "T=Tw", .run = extend_field},
    {"bmsk clamp|wrap b32", "T=ww", .run = make_mask},
    {"shf l|r clamp|wrap b32", "T=TTw", .run = funnel_shift},
    {"lop3 b32", "T=TTTw", .run = look_up_logic},
    {"prmt b32 f4e|b4e|rc8|ecl|ecr|rc16?", "T=TTT", .run = permute},
    {"mov b128", "T=T", .run = move_wide},
    {"mov b128|" BITS, "T=R+", .run = pack},
    {"mov b128|" BITS, "R+=T", .run = unpack},
    {0},
};

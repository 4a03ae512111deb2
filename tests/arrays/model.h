/* Arrays of any coop_type, and the plain serial arithmetic that the algorithms are compared with. */
#ifndef ARRAYS_MODEL_H
#define ARRAYS_MODEL_H

#include "algorithms/job.h"
#include "support/value.h"

#include <coop/device.h>

#include <math.h>

static const coop_op all_ops[] = {COOP_SUM, COOP_MIN, COOP_MAX};

/* It holds every value of every type exactly. */
typedef long double number;
_Static_assert(sizeof(number) > 8, "the model needs a long double that is wider than double");

TEST_FN bool is_half(coop_type type) { return type >= COOP_F16; }
TEST_FN size_t bytes_of(coop_type type) { return is_half(type) ? 2 : type >= COOP_I64 ? 8 : 4; }
TEST_FN bool is_real(coop_type type) { return type == COOP_F32 || type >= COOP_F64; }
/* The bytes that an element takes in a kernel. */
TEST_FN coop_index held_bytes_of(coop_type type) { return bytes_of(type) == 8 ? 8 : 4; }
TEST_FN coop_index tile_of(coop_type type) { return SCAN_TILE_BYTES / held_bytes_of(type); }

TEST_FN value_type value_type_of(coop_type type)
{
    static const value_type types[] = {[COOP_I32] = I32, [COOP_U32] = U32, [COOP_F32] = F32, [COOP_I64] = I64,
                                       [COOP_U64] = U64, [COOP_F64] = F64, [COOP_F16] = F16, [COOP_BF16] = BF16};
    return types[type];
}

TEST_FN value real_value(coop_type type, double x) { return from_real(value_type_of(type), x); }

TEST_FN number number_in(coop_type type, value x)
{
    switch (type) {
    case COOP_I32: return x.i32;
    case COOP_U32: return x.u32;
    case COOP_F32: return x.f32;
    case COOP_I64: return (number)x.i64;
    case COOP_U64: return (number)x.u64;
    default: return to_real(value_type_of(type), x);
    }
}

/* A fold so far. Its first element replaces the identity, so that NaNs alone give NaN. */
typedef struct {
    coop_type type;
    coop_op op;
    value total;
    bool started;
    double half_sum; /* a sum of halves is rounded only once */
} fold;

TEST_FN fold new_fold(coop_type type, coop_op op)
{
    return (fold){type, op, identity_of(value_type_of(type), op), op == COOP_SUM, 0};
}

TEST_FN void fold_in(fold *f, value x)
{
    f->total = f->started ? apply_op(value_type_of(f->type), f->op, f->total, x) : x;
    f->started = true;
    if (is_half(f->type) && f->op == COOP_SUM)
        f->total = real_value(f->type, f->half_sum += (double)number_in(f->type, x));
}

/* Floats to be added are small integers, so that every order of additions gives the serial answer. */
TEST_FN value random_value(uint64_t *state, coop_type type, coop_op op)
{
    static const double special[] = {NAN, -NAN, 0.0, -0.0};
    if (!is_real(type)) return from_bits(value_type_of(type), test_random(state));
    if (op == COOP_SUM) return real_value(type, test_between(state, -9, 9));
    int pick = test_between(state, 0, 15);
    return real_value(type, pick < COUNT_OF(special) ? special[pick]
                                                     : (test_uniform(state) - 0.5) * (type == COOP_F16 ? 1e5 : 1e6));
}

/* The same elements on the host and on the device, where they end with their allocation. */
typedef struct {
    coop_type type;
    coop_index count;
    char *host, *device;
} array;

enum { POISON = 0x5a };

/* Filled with POISON. It starts `skew` elements past an aligned address. */
TEST_FN array new_array(coop_type type, coop_index count, int skew)
{
    size_t lead = (size_t)skew * bytes_of(type), bytes = lead + (size_t)count * bytes_of(type);
    char *host = memset(test_host(bytes), POISON, bytes);
    return (array){type, count, host + lead, (char *)test_upload(host, bytes) + lead};
}

TEST_FN value get(array a, coop_index i)
{
    value x = {0};
    memcpy(&x, a.host + (size_t)i * bytes_of(a.type), bytes_of(a.type));
    return x;
}

TEST_FN void set(array a, coop_index i, value x)
{
    memcpy(a.host + (size_t)i * bytes_of(a.type), &x, bytes_of(a.type));
}
TEST_FN void send(array a) { REQUIRE_OK(coop_upload(a.device, a.host, (size_t)a.count * bytes_of(a.type))); }

TEST_FN array random_array(coop_type type, coop_op op, coop_index count, int skew)
{
    uint64_t state = (uint64_t)count * 8 + type;
    array a = new_array(type, count, skew);
    for (coop_index i = 0; i < count; i++) set(a, i, random_value(&state, type, op));
    send(a);
    return a;
}

/* A copy of the array whose host side has what the device has now. */
TEST_FN array fetched(array a)
{
    a.host = test_download(a.device, (size_t)a.count * bytes_of(a.type));
    return a;
}

/* The device side must have the bits that the host side has, though any NaN will do for another. */
TEST_FN void check_array(array want)
{
    array got = fetched(want);
    coop_index i = 0;
    while (i < want.count
           && (get(got, i).u64 == get(want, i).u64
               || (isnan(number_in(want.type, get(got, i))) && isnan(number_in(want.type, get(want, i))))))
        i++;
    if (i == want.count)
        CHECK_EQUAL(i, want.count);
    else
        CHECK_THAT(false, "element %lld is %Lg, not %Lg", i, number_in(want.type, get(got, i)),
                   number_in(want.type, get(want, i)));
}

/* The checker takes too long over the largest arrays of most tests. */
TEST_FN bool is_traced(void) { return COOP__IS_CHECKED; }

#endif

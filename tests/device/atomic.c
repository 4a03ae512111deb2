/* Atomics: every operation and type, in device and shared memory, under contention; and what orders and fences give. */
#include "support/expect.h"
#include "support/value.h"

enum { THREADS = 96, BLOCKS = 3, ALL = THREADS * BLOCKS };
typedef COOP_SHAPE(block(THREADS), grid(BLOCKS)) shape;

/* The first seven are coop_op's, but for COOP_PRODUCT, whose number goes to the exchange. */
enum { EXCHANGE = COOP_PRODUCT, ADD_BY_CAS = OP_COUNT, OPERATIONS };

#define ON_NUMBERS(member)                                                                     \
    if (operation == COOP_SUM) old.member = coop_atomic_add(&target->member, x.member);        \
    if (operation == COOP_MIN) old.member = coop_atomic_min(&target->member, x.member);        \
    if (operation == COOP_MAX) old.member = coop_atomic_max(&target->member, x.member);        \
    if (operation == EXCHANGE) old.member = coop_atomic_exchange(&target->member, x.member);   \
    if (operation == ADD_BY_CAS) {                                                             \
        value seen = old;                                                                      \
        seen.member = coop_atomic_load(&target->member);                                       \
        do {                                                                                   \
            old = seen;                                                                        \
            seen.member = coop_atomic_cas(&target->member, old.member, old.member + x.member); \
        } while (seen.bits != old.bits);                                                       \
    }

#define ON_INTEGERS(member)                                                             \
    ON_NUMBERS(member)                                                                  \
    if (operation == COOP_AND) old.member = coop_atomic_and(&target->member, x.member); \
    if (operation == COOP_OR) old.member = coop_atomic_or(&target->member, x.member);   \
    if (operation == COOP_XOR) old.member = coop_atomic_xor(&target->member, x.member);

COOP_FN value update(value *target, value x, value_type type, int operation)
{
    value old = {0};
    switch (type) {
    case I32: ON_INTEGERS(i32) break;
    case U32: ON_INTEGERS(u32) break;
    case I64: ON_INTEGERS(i64) break;
    case U64: ON_INTEGERS(u64) break;
    case F32: ON_NUMBERS(f32) break;
    case F64: ON_NUMBERS(f64) break;
    case F16: old.f16 = coop_atomic_add(&target->f16, x.f16); break;
    default: old.bf16 = coop_atomic_add(&target->bf16, x.bf16); break;
    }
    return old;
}

/* The first two blocks update `targets[0]`, and the last a copy of `targets[1]`. Old values replace the operands. */
COOP_KERNEL(contend, shape, (value *, targets), (value *, operands), (value_type, type), (int, operation))
{
    COOP_SHARED(value, copy, 1);
    coop_group block = coop_this_block(self);
    value *own = &operands[coop_thread_grid_id(self)];
    if (coop_block_id(self) < BLOCKS - 1) {
        *own = update(&targets[0], *own, type, operation);
        return;
    }
    if (coop_is_root(COOP_THREAD, block)) *copy = targets[1];
    coop_sync(block); /* the copy is made before it is updated */
    *own = update(copy, *own, type, operation);
    coop_sync(block); /* and updated before it is returned */
    if (coop_is_root(COOP_THREAD, block)) targets[1] = *copy;
}

COOP_KERNEL(explicit_forms, shape, (test_report *, report), (long long *, integers), (float *, floats))
{
    long long *p = &integers[coop_thread_grid_id(self)];
    coop_atomic_store(p, 1LL << 40);
    EXPECT_EQUAL(coop_atomic_load_explicit(p, COOP_ACQUIRE, COOP_BLOCK), 1LL << 40);
    coop_atomic_store_explicit(p, 5, COOP_RELEASE, COOP_CLUSTER);
    EXPECT_EQUAL(coop_atomic_add_explicit(p, -8, COOP_ACQ_REL, COOP_GRID), 5);
    EXPECT_EQUAL(coop_atomic_max_explicit(p, 14, COOP_RELAXED, COOP_THREAD), -3);
    EXPECT_EQUAL(coop_atomic_min_explicit(p, 13, COOP_ACQUIRE, COOP_WARP), 14);
    EXPECT_EQUAL(coop_atomic_and_explicit(p, 7, COOP_RELEASE, COOP_BLOCK), 13);
    EXPECT_EQUAL(coop_atomic_or_explicit(p, 3, COOP_ACQ_REL, COOP_CLUSTER), 5);
    EXPECT_EQUAL(coop_atomic_xor_explicit(p, 9, COOP_RELAXED, COOP_GRID), 7);
    EXPECT_EQUAL(coop_atomic_exchange_explicit(p, 1, COOP_ACQUIRE, COOP_GRID), 14);
    EXPECT_EQUAL(coop_atomic_cas_explicit(p, 2, 3, COOP_ACQ_REL, COOP_BLOCK), 1);
    EXPECT_EQUAL(coop_atomic_cas_explicit(p, 1, 4, COOP_RELEASE, COOP_GRID), 1);
    EXPECT_EQUAL(coop_atomic_load((const long long *)p), 4);

    float *f = &floats[coop_thread_grid_id(self)];
    coop_atomic_store(f, 1.5F);
    EXPECT(coop_atomic_add_explicit(f, 2, COOP_ACQ_REL, COOP_BLOCK) == 1.5F);
    EXPECT(coop_atomic_min_explicit(f, -0.25F, COOP_RELEASE, COOP_GRID) == 3.5F);
    EXPECT(coop_atomic_load(f) == -0.25F);
}

/* Each warp's first lane waits its turn, adds to a plain counter, and passes the turn on. */
COOP_COOPERATIVE_KERNEL(take_turns, shape, (test_report *, report), (int *, turn), (int *, counter),
                        (bool, with_fences))
{
    if (coop_lane_id(self) != 0) return;
    int warps = (int)coop_warps_in_grid(self);
    for (int own = warps - 1 - (int)coop_warp_grid_id(self); own < 20 * warps; own += warps) {
        if (with_fences) {
            while (coop_atomic_load(turn) != own) continue;
            coop_fence(COOP_ACQUIRE, COOP_GRID);
            EXPECT_EQUAL((*counter)++, own);
            coop_fence(COOP_RELEASE, COOP_GRID);
            coop_atomic_store(turn, own + 1);
        } else {
            while (coop_atomic_load_explicit(turn, COOP_ACQUIRE, COOP_GRID) != own) continue;
            EXPECT_EQUAL((*counter)++, own);
            coop_atomic_add_explicit(turn, 1, COOP_RELEASE, COOP_GRID);
        }
    }
}

/* Lanes of one warp hold the lock in turn, which needs each to make progress by itself. */
COOP_KERNEL(locked_counter, shape, (int *, counters))
{
    COOP_SHARED(int, lock, 1);
    if (coop_thread_id(self) == 0) *lock = 0;
    coop_sync(coop_this_block(self)); /* the lock is free before anyone takes it */

    while (coop_atomic_cas_explicit(lock, 0, 1, COOP_ACQUIRE, COOP_BLOCK) != 0) continue;
    counters[coop_block_id(self)]++;
    coop_atomic_store_explicit(lock, 0, COOP_RELEASE, COOP_BLOCK);
}

/* Only a float sum in device memory takes subnormal operands and results as zeros. */
COOP_KERNEL(subnormals, shape, (test_report *, report), (value *, values))
{
    COOP_SHARED(float, sums, THREADS);
    float *shared = &sums[coop_thread_id(self)], tiny = 0x1p-140F;
    value *own = &values[coop_thread_grid_id(self)];
    coop_atomic_add(&own->f32, tiny);
    EXPECT_EQUAL(coop_atomic_exchange(&own->u32, 0x00800001), 0);
    coop_atomic_add(&own->f32, -0x1p-126F);
    EXPECT_EQUAL(coop_atomic_exchange(&own->u32, 0), 0);
    coop_atomic_add(&own->f64, 0x1p-1074);
    EXPECT_EQUAL(coop_atomic_exchange(&own->u64, 0), 1);
    coop_atomic_add(&own->f16, coop_f16_from_float(0x1p-24F));
    EXPECT_EQUAL(coop_atomic_exchange(&own->u32, 0), 1);
    *shared = 0;
    coop_atomic_add(shared, tiny);
    EXPECT(*shared == tiny);
}

#if COOP_HOST
static value canonical(value_type type, value x) { return is_nan(type, x) ? from_real(type, NAN) : x; }

/*
 * Updates form one chain from `first` to `last` only if the values before and after them are the same collection,
 * but for the two ends. A sum of hashes compares the collections.
 */
static void check_chain(value_type type, coop_op op, value first, value last, const value *operands, const value *olds,
                        int count)
{
    uint64_t before = scramble(canonical(type, last).bits), after = scramble(canonical(type, first).bits);
    value folded = first;
    for (int i = 0; i < count; i++) {
        value next = (int)op == EXCHANGE ? operands[i] : apply_op(type, op, olds[i], operands[i]);
        before += scramble(canonical(type, olds[i]).bits);
        after += scramble(canonical(type, next).bits);
        folded = apply_op(type, op, folded, operands[i]);
    }
    CHECK_THAT(before == after, "the old values form no chain");
    /* Each addition of halves rounds, so their sum depends on the order. */
    if ((int)op != EXCHANGE && type < F16) CHECK_EQUAL(canonical(type, last).bits, canonical(type, folded).bits);
}

/* `extreme` is the value that most operands have, or negative for random ones. */
static void check_contention(uint64_t *random, value_type type, int operation, int extreme)
{
    coop_op op = operation == ADD_BY_CAS ? COOP_SUM : (coop_op)operation;
    if (type >= F16 ? operation != COOP_SUM : is_float(type) && op > COOP_MAX) return;
    test_context("type %d, operation %d, extreme %d", (int)type, operation, extreme);

    value values[ALL + 2], *firsts = values + ALL;
    for (int i = 0; i < ALL + 2; i++) {
        bool narrow = operation == ADD_BY_CAS && is_signed(type); /* the kernel's own addition must not overflow */
        values[i] = plain_value(random, type, operation == EXCHANGE ? COOP_SUM : op, ALL);
        if (narrow) values[i] = from_bits(type, (uint64_t)test_between(random, -1000, 1000));
        if (extreme >= 0)
            values[i] = extreme_value(type, is_rare(random, THREADS) ? test_between(random, 0, 3) : extreme);
    }
    value *device = TEST_UPLOAD(value, values, ALL + 2);
    REQUIRE_OK(coop_launch(contend, (coop_config){0}, device + ALL, device, type, operation));
    const value *olds = TEST_DOWNLOAD(value, device, ALL + 2), *lasts = olds + ALL;

    const int in_device = ALL - THREADS;
    check_chain(type, op, firsts[0], lasts[0], values, olds, in_device);
    check_chain(type, op, firsts[1], lasts[1], values + in_device, olds + in_device, THREADS);
    test_release();
}

int main(void)
{
    test_begin();
    uint64_t random = 1;
    for (value_type type = I32; type < TYPE_COUNT; type++) {
        for (int operation = 0; operation < OPERATIONS; operation++) check_contention(&random, type, operation, -1);
        for (int extreme = 0; extreme < EXTREMES; extreme++) {
            check_contention(&random, type, COOP_MIN, extreme);
            check_contention(&random, type, COOP_MAX, extreme);
        }
    }
    test_context("%s", "");

    CHECK_KERNEL(coop_launch(explicit_forms, (coop_config){0}, device_report, TEST_DEVICE(long long, ALL),
                             TEST_DEVICE(float, ALL)));
    CHECK_KERNEL(coop_launch(subnormals, (coop_config){0}, device_report, TEST_DEVICE(value, ALL)));
    for (int with_fences = 0; with_fences <= 1; with_fences++)
        CHECK_KERNEL(coop_launch(take_turns, (coop_config){0}, device_report, TEST_DEVICE(int, 1), TEST_DEVICE(int, 1),
                                 with_fences));

    int *counters = TEST_DEVICE(int, BLOCKS);
    CHECK_OK(coop_launch(locked_counter, (coop_config){0}, counters));
    counters = TEST_DOWNLOAD(int, counters, BLOCKS);
    for (int i = 0; i < BLOCKS; i++) CHECK_EQUAL(counters[i], THREADS);
    return test_end();
}
#endif

/* Vectors move whole through device and shared memory, their views agree, and packing rounds as scalars do. */
#include <coop/coop.h>

#include "test.h"

enum { THREADS = 64, HALVES = 8 * THREADS };
typedef COOP_SHAPE(block(THREADS), grid(1)) one_block;

COOP__STATIC_ASSERT(sizeof(coop_vector) == 16, "a vector is 16 bytes");

/* Reverses the vectors' order, and inverts a byte of each. */
COOP_KERNEL(mirror, one_block, (uint8_t *, out), (const uint8_t *, in))
{
    COOP_SHARED(float, staged, 4 * THREADS);
    coop_index t = coop_thread_id(self);
    const void *anywhere[] = {in + t, in + (1LL << 40), staged, &t, 0};
    coop_prefetch(anywhere[t % 5]); /* which never faults */
    coop_store_vector(staged + 4 * t, t % 2 ? coop_load_vector(in + 16 * t) : coop_load_vector_streaming(in + 16 * t));
    coop_sync(coop_this_block(self)); /* every vector is staged */

    coop_vector v = coop_load_vector(staged + 4 * (THREADS - 1 - t));
    v.u8[13] = (uint8_t)~(v.u64[1] >> 40);
    if (t % 3)
        coop_store_vector(out + 16 * t, v);
    else
        coop_store_vector_streaming(out + 16 * t, v);
}

COOP_KERNEL(scale, one_block, (coop_f16 *, f16), (coop_bf16 *, bf16), (float, factor))
{
    coop_index first = 8 * coop_thread_id(self);
    float a[8], b[8];
    coop_unpack_f16(a, coop_load_vector(f16 + first));
    coop_unpack_bf16(b, coop_load_vector(bf16 + first));
    for (int i = 0; i < 8; i++) {
        a[i] *= factor;
        b[i] *= factor;
    }
    coop_store_vector(f16 + first, coop_pack_f16(a));
    coop_store_vector(bf16 + first, coop_pack_bf16(b));
}

#if COOP_HOST
static void check_mirror(const uint8_t *in)
{
    uint8_t *out = TEST_DEVICE(uint8_t, 16 * THREADS);
    REQUIRE_OK(coop_launch(mirror, (coop_config){0}, out, TEST_UPLOAD(uint8_t, in, 16 * THREADS)));
    out = TEST_DOWNLOAD(uint8_t, out, 16 * THREADS);
    for (int i = 0; i < 16 * THREADS; i++)
        CHECK_EQUAL(out[i], in[16 * (THREADS - 1 - i / 16) + i % 16] ^ (i % 16 == 13 ? 0xff : 0));
}

static void check_packing(const uint16_t *in)
{
    const float factor = -1.3F;
    coop_f16 *f16 = TEST_UPLOAD(coop_f16, in, HALVES);
    coop_bf16 *bf16 = TEST_UPLOAD(coop_bf16, in, HALVES);
    REQUIRE_OK(coop_launch(scale, (coop_config){0}, f16, bf16, factor));
    f16 = TEST_DOWNLOAD(coop_f16, f16, HALVES);
    bf16 = TEST_DOWNLOAD(coop_bf16, bf16, HALVES);
    for (int i = 0; i < HALVES; i++) {
        CHECK_EQUAL(f16[i].bits, coop_f16_from_float(coop_f16_to_float((coop_f16){in[i]}) * factor).bits);
        CHECK_EQUAL(bf16[i].bits, coop_bf16_from_float(coop_bf16_to_float((coop_bf16){in[i]}) * factor).bits);
    }
}

int main(void)
{
    test_begin();
    uint64_t state = 1;
    uint16_t in[HALVES];
    for (int i = 0; i < HALVES; i++) in[i] = (uint16_t)test_random(&state);
    check_mirror((const uint8_t *)in);
    check_packing(in);
    return test_end();
}
#endif

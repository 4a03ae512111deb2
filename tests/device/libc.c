/* The standard names work in a kernel, and their headers may be included without a guard. */
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier): for dup */

#include <coop/coop.h>

#ifndef __CUDACC_RTC__
#include <assert.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#endif

#include "test.h"

typedef COOP_SHAPE(block(1), grid(1)) one_thread;

typedef struct {
    char tag;
    int64_t value;
} record;

/* Sets a bit for each claim that fails. `one` keeps the compiler from deciding them. */
COOP_KERNEL(claims, one_thread, (uint32_t *, failed), (int, one))
{
    float infinity = INFINITY * (float)one, nan = NAN * (float)one, sine, cosine, whole;
    sincosf((float)one, &sine, &cosine);
    const bool holds[] = {
        isinf(infinity) && !isfinite(infinity) && infinity > FLT_MAX && HUGE_VAL > DBL_MAX,
        isnan(nan) && !isnan(infinity) && signbit(-infinity) && !signbit(infinity),
        abs(-one) == 1 && labs(-one * LONG_MAX) == LONG_MAX && llabs(LLONG_MIN + one) == LLONG_MAX,
        (uint32_t)-one == UINT32_MAX && (uint64_t)-one == UINT64_MAX && (size_t)-one == SIZE_MAX,
        (uint16_t)-one == USHRT_MAX && (int)((unsigned)-one >> 1) == INT_MAX && INT64_C(1) << 40 > INT32_MAX,
        (float)one + FLT_EPSILON > 1 && (float)one + FLT_EPSILON / 2 == 1 && one + DBL_EPSILON / 2 == 1,
        offsetof(record, value) == 8 && sizeof(uintptr_t) * CHAR_BIT == 64,
        fabsf(sine - 0.841471F) < 1e-6F && fabsf(cosine - 0.540302F) < 1e-6F
            && lroundf(exp10f(3.0F * (float)one)) == 1000,
        modff(2.5F * (float)one, &whole) == 0.5F && whole == 2 && scalbnf(3, one) == 6 && scalbn(3.0, -one) == 1.5,
    };
    for (unsigned i = 0; i < sizeof holds / sizeof holds[0]; i++) *failed |= (uint32_t)!holds[i] << i;
}

COOP_KERNEL(move_bytes, one_thread, (char *, text), (size_t, count))
{
    memcpy(text + 7, text + 1, count);
    memset(text + 1, '-', count);
}

COOP_KERNEL(print, one_thread, (short, small), (float, real))
{
    printf("plain\n");
    printf("%c %d %.2f %s %lld %d %x\n", 'a', small, (double)real, "text", 1LL << 40, small < 0, 255U);
}

COOP_KERNEL(insist, one_thread, (int, answer)) { assert(answer == 42); }

#if COOP_HOST
#include <unistd.h>

/* Runs the kernel `print` with standard output in a file. */
static void check_printing(void)
{
    FILE *file = tmpfile();
    int original = dup(STDOUT_FILENO);
    if (!file || original < 0) test_skip("standard output cannot be put in a temporary file");
    test_require(CHECK(fflush(stdout) == 0 && dup2(fileno(file), STDOUT_FILENO) >= 0));
    bool ran = !coop_launch(print, (coop_config){0}, -3, 0.25F) && !coop_synchronize();
    test_require(CHECK(fflush(stdout) == 0 && dup2(original, STDOUT_FILENO) >= 0 && ran));

    char text[100] = "";
    CHECK(pread(fileno(file), text, sizeof text - 1, 0) > 0);
    CHECK_THAT(strcmp(text, "plain\na -3 0.25 text 1099511627776 1 ff\n") == 0, "the kernel printed \"%s\"", text);
    close(original);
    fclose(file);
}

static coop_status run_insist(int answer)
{
    coop_status status = coop_launch(insist, (coop_config){0}, answer);
    return status ? status : coop_synchronize();
}

int main(void)
{
    test_begin();
    uint32_t *failed = TEST_DEVICE(uint32_t, 1);
    REQUIRE_OK(coop_launch(claims, (coop_config){0}, failed, 1));
    CHECK_EQUAL(*TEST_DOWNLOAD(uint32_t, failed, 1), 0);

    char *text = TEST_UPLOAD(char, "0123456789abc", 14);
    REQUIRE_OK(coop_launch(move_bytes, (coop_config){0}, text, 5));
    CHECK(strcmp(TEST_DOWNLOAD(char, text, 14), "0-----612345c") == 0);

    check_printing();

    /* Last, because a GPU is of no more use after a failed assertion. */
    test_release();
    CHECK_OK(run_insist(42));
#ifdef NDEBUG
    CHECK_OK(run_insist(0));
#else
    CHECK_EQUAL(run_insist(0), COOP_FAULT);
#endif
    return test_end();
}
#endif

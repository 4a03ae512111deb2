/*
 * Malformed PTX gets an error with its line, and never a crash.
 * Usage: parser sample.ptx [how many damaged copies to try]
 */
#include "support.h"

#include <ctype.h>

#define KERNEL(body) PTX_HEADER ".entry k()\n{\n" body "\n}\n"

static void check_errors(void)
{
    static const char *const errors[][2] = {
        {"", "x:1: expected .version, but the PTX ends"},
        {".version 8.0\n.target sm_90\n.address_size 32", "x:3: expected 64"},
        {PTX_HEADER "\n/* open", "x:5: this comment never ends"},
        {PTX_HEADER ".file 1 \"open\n", "x:4: this string never ends"},
        {PTX_HEADER ".global .u32 a[1] = {1, 2};", "x:4: `a` has too many initial values"},
        {PTX_HEADER ".global .u64 a[4000000000][4000000000];", "x:4: `a` is too large"},
        {PTX_HEADER ".global .u32 a = 1 / 0;", "x:4: a constant is divided by zero"},
        {PTX_HEADER ".global .u64 a = 18446744073709551616;", "x:4: expected a number of at most 64 bits"},
        {PTX_HEADER ".global .align 3 .u32 a;", "x:4: an alignment must be a power of two"},
        {KERNEL(".reg .b32 %r<2>;\nmov.b32 %r2, 0;"), "x:7: `%r2` is not declared"},
        {KERNEL("{ .reg .b32 t; }\nmov.b32 t, 0;"), "x:7: `t` is not declared"},
        {KERNEL(".reg .b32 t;\n.reg .b32 t;"), "x:7: `t` is already declared, on line 6"},
        {KERNEL("{ inner: }\nbra inner;"), "x:7: there is no label `inner`"},
        {KERNEL(".reg .b33 t;"), "x:6: `.b33` is no type"},
        {KERNEL("ret \x80;"), "x:6: the byte 0x80 has no place in PTX"},
        {KERNEL("ret;") ".entry k() {}", "x:8: `k` is defined twice"},
    };
    ptx_module *module = NULL;
    for (int i = 0; i < COUNT_OF(errors); i++)
        CHECK_ERROR(coop__ptx_parse(&module, "x", errors[i][0], strlen(errors[i][0])), COOP_INVALID, errors[i][1]);

    enum { DEPTH = 100000 };
    static const char start[] = PTX_HEADER ".entry k() { mov.b32 _, ";
    static char deep[sizeof start + DEPTH];
    for (const char *bracket = "([{-!~"; *bracket; bracket++) {
        memset(stpcpy(deep, start), *bracket, DEPTH);
        CHECK_ERROR(coop__ptx_parse(&module, "x", deep, strlen(deep)), COOP_INVALID, "x:4: brackets nest");
    }
}

static coop_status run(const char *text, const char *name, int threads, const void *const *arguments)
{
    ptx_module *module = NULL;
    REQUIRE_OK(coop__ptx_parse(&module, "x", text, strlen(text)));
    return coop__ptx_launch(coop__ptx_find(module, name)->function, linear_launch(1, threads, arguments), true);
}

/* As a Windows editor saves it. */
static void check_sample(const char *sample)
{
    char *text = TEST_HOST(char, 2 * strlen(sample) + 4), *end = stpcpy(text, "\xef\xbb\xbf");
    /* NOLINTNEXTLINE(*.uninitialized.Branch) */
    for (; *sample; *end++ = *sample++)
        if (*sample == '\n') *end++ = '\r';
    int *out = TEST_DEVICE(int, 32);
    CHECK(CAPTURED(run(text, "sample$1", 32, (const void *[]){(void *)&out})) == COOP_OK);
    CHECK_THAT(strcmp(reported.text, "106 1.5 k\n") == 0, "it printed %s", reported.text);
    const int *got = TEST_DOWNLOAD(int, out, 32);
    for (int t = 0; t < 32; t++) CHECK_EQUAL(got[t], 2 * t + 2 * (t ^ 1) + 100);

    out = NULL;
    CHECK_FAULT(run(text, "sample$1", 32, (const void *[]){(void *)&out}),
                "a */ \"strange\\\" ?\?/ p\303\244th.cu:9: error: [out-of-bounds]");
}

static void check_unsupported(void)
{
    CHECK_CLEAN(run(KERNEL("ret;\nfrobnicate.now;"), "k", 1, NULL));
    CHECK_FAULT(run(KERNEL("\nfrobnicate.now;"), "k", 1, NULL), "x:7: error: [unsupported]");
    CHECK_FAULT(run(KERNEL(".reg .f32 f;\nadd.rn.exactly.f32 f, f, f;"), "k", 1, NULL), "`add.rn.exactly.f32`");
    CHECK_FAULT(run(KERNEL(".reg .f32 f;\nadd.f32 f, f;"), "k", 1, NULL), "x:7: error: [unsupported]");
    CHECK_FAULT(run(KERNEL(".reg .u32 r;\nmov.u32 r, %pm0;"), "k", 1, NULL), "x:7: error: [unsupported]");
}

/* A word, or one other character, from a random place. */
static const char *pick_token(const char *text, uint64_t *state, int *length)
{
    const char *start = text + test_between(state, 0, (int)strlen(text) - 1);
    while (start > text && isalnum((unsigned char)*start) && isalnum((unsigned char)start[-1])) start--;
    for (*length = 1; isalnum((unsigned char)*start) && isalnum((unsigned char)start[*length]);) ++*length;
    return start;
}

/* The caller frees it. */
static char *damage(const char *text, uint64_t *state)
{
    static const char *const odd[] = {"", "_", "-1", "4294967295", "0f7fc00000", "{", "}", "[", "(", "!", "|", "b128"};
    int lost = 0, length = 0, kind = test_between(state, 0, 15);
    const char *at = pick_token(text, state, &lost), *new = pick_token(text, state, &length);
    char byte = (char)test_between(state, 1, 255), *result = NULL;
    if (kind == 0) lost = (int)strlen(at);
    if (kind == 1) lost = 0;
    if (kind == 2) lost = (int)strcspn(at, "\n");
    if (kind == 3) length = (int)strcspn(new, "\n");
    if (kind == 4) new = &byte, length = 1;
    if (kind == 5 || kind == 6) length = (int)strlen(new = odd[test_between(state, 0, COUNT_OF(odd) - 1)]);
    test_require(asprintf(&result, " %.*s%.*s%s", (int)(at - text), text, length, new, at + lost) >= 0);
    return result;
}

/* Returns whether it is still PTX. The copy has no zero byte after it, so a sanitizer sees any overrun. */
static bool try_damaged(const char *text, bool compiles)
{
    size_t bytes = strlen(text);
    char *copy = memcpy(test_host(bytes), text, bytes), *end = NULL; // NOLINT(bugprone-not-null-terminated-result)
    ptx_module *module = NULL;
    coop_status status = coop__ptx_parse(&module, "x", copy, bytes);
    test_release();
    if (status) {
        long line = strtol(coop_error() + strlen("x:"), &end, 10);
        CHECK_THAT(status == COOP_INVALID && line >= 1 && line <= count_text(text, "\n") + 1 && *end == ':', "%s",
                   coop_error());
        return false;
    }
    for (const ptx_symbol *symbol = module->symbols; symbol; symbol = symbol->next) {
        if (!symbol->function || !symbol->function->is_kernel) continue;
        status = coop__ptx_translate(symbol->function);
        if (!status && compiles) status = coop__ptx_compile(symbol->function->translated);
        CHECK_THAT(!status || (status == COOP_INVALID && strncmp(coop_error(), "x:", 2) == 0), "%s", coop_error());
        coop__ptx_forget(symbol->function);
    }
    coop__ptx_free(module);
    return true;
}

static void fuzz(const char *sample, long rounds)
{
    enum { PARSED_PER_COMPILATION = 100 };
    long parsed = 0;
    for (long round = 0; round < rounds; round++) {
        uint64_t state = (uint64_t)round;
        test_context("round %ld", round);
        char *text = damage(sample, &state);
        while (test_between(&state, 0, 2) == 0) {
            char *worse = damage(text, &state);
            free(text);
            text = worse;
        }
        parsed += try_damaged(text, parsed % PARSED_PER_COMPILATION == 0);
        free(text);
    }
    CHECK_THAT(parsed > rounds / 20 && parsed < rounds / 2, "%ld of %ld copies were parsed", parsed, rounds);
}

int main(int count, char **arguments)
{
    test_require(CHECK(count >= 2));
    char *sample = read_text(arguments[1]);
    check_errors();
    check_sample(sample);
    check_unsupported();
    fuzz(sample, count > 2 ? strtol(arguments[2], NULL, 10) : 10000);
    free(sample);
    return test_end();
}

/*
 * Every instruction that computes, with every choice of modifiers that the translator's tables allow.
 *
 * With a GPU, the same PTX runs there too, and each result is compared. Without one, the exact instructions must give
 * the digests in h100.txt, which this program printed on an H100, and the others must be near the true value.
 *
 * Usage: instructions h100.txt [more random rows]
 */
#include "generate.h"
#include "support.h"

#include <math.h>

enum { DIGESTED_ROWS = 2 * EDGE_ROWS, MOST_INSTRUCTIONS = 8192, PER_KERNEL = 256 };

static instruction instructions[MOST_INSTRUCTIONS];
static int count, rows = DIGESTED_ROWS;
static uint64_t *operands;

/* The tables allow these, but ptxas does not. */
static bool is_illegal(const ptx_step *s)
{
    ptx_type to = s->types[0], from = s->types[1];
    if (s->k) return to != s->types[3];
    if (!from || is_float(to) || is_float(from) || !HAS(s, sat) || is_signed(from) > is_signed(to)) return false;
    return bits_of(to) - is_signed(to) >= bits_of(from) - is_signed(from); /* nothing can saturate */
}

static void add(instruction it)
{
    coop__ptx_decode(&it.step, it.opcode);
    bool may_be_illegal = starts_with(it.opcode, "cvt.sat") || starts_with(it.opcode, "mma");
    if (it.step.types[0] == TYPE_b128 || (may_be_illegal && is_illegal(&it.step))) return;
    for (int i = 0; i < count; i++)
        if (strcmp(instructions[i].opcode, it.opcode) == 0) return;
    test_require(count < MOST_INSTRUCTIONS);
    instructions[count++] = it;
}

static void expand(instruction it, const char *pattern)
{
    size_t length = strcspn(pattern, " "), used = strlen(it.opcode);
    const char *rest = pattern + length + (pattern[length] == ' ');
    if (!length) {
        add(it);
        return;
    }
    if (pattern[length - 1] == '?') expand(it, rest);
    for (const char *choice = pattern; choice < pattern + length; choice += strcspn(choice, "|? ") + 1) {
        snprintf(it.opcode + used, sizeof it.opcode - used, "%s%.*s", used ? "." : "", (int)strcspn(choice, "|? "),
                 choice);
        expand(it, rest);
    }
}

static void list_instructions(void)
{
    static const char *const atomics[] = {
        "atom global|shared add u32|s32|u64|f32|f64", "atom global|shared add noftz f16|f16x2|bf16|bf16x2",
        "atom global min|max u32|s32|u64|s64",        "atom global inc|dec u32",
        "atom global and|or|xor|exch b32|b64",        "atom global cas b16|b32|b64"};
    for (int family = 0; coop__ptx_families[family]; family++) {
        for (const ptx_form *form = coop__ptx_families[family]; form->pattern; form++) {
            bool is_pure = family < PURE_FAMILIES && !strchr(form->operands, '+');
            bool exchanges = coop__ptx_families[family] == coop__ptx_warp && strchr(form->operands, '=')
                             && !starts_with(form->pattern, "activemask");
            instruction it = {.operands = form->operands,
                              .is_approximate = coop__ptx_families[family] == coop__ptx_approximations};
            if (is_pure || exchanges || starts_with(form->pattern, "mma") || starts_with(form->pattern, "movmatrix"))
                expand(it, form->pattern);
        }
    }
    for (int i = 0; i < COUNT_OF(atomics); i++) expand((instruction){0}, atomics[i]);
}

static uint64_t *operand_at(ptx_type type, int column, int row)
{
    return &operands[((size_t)type * COLUMNS + (size_t)column) * (size_t)rows + (size_t)row];
}

static uint64_t *run_translated(const char *text, int instructions_in_it)
{
    ptx_module *module = NULL;
    REQUIRE_OK(coop__ptx_parse(&module, "generated", text, strlen(text)));
    uint64_t *results = TEST_HOST(uint64_t, instructions_in_it *rows);
    const void *arguments[] = {(const void *)&operands, (const void *)&results};
    ptx_function *kernel = coop__ptx_find(module, "attempt")->function;
    REQUIRE_OK(coop__ptx_launch(kernel, linear_launch(rows / BLOCK, BLOCK, arguments), false));
    coop__ptx_forget(kernel);
    coop__ptx_free(module);
    return results;
}

/* The back end knows a kernel by its address, so each has its own. */
static uint64_t *run_on_gpu(const char *text, int first, int instructions_in_it)
{
    static struct {
        coop__image image;
        coop__module module;
        coop__kernel kernel;
    } codes[MOST_INSTRUCTIONS / PER_KERNEL], *code;
    code = &codes[first / PER_KERNEL];
    code->image = (coop__image){90, text, NULL};
    code->module = (coop__module){&code->image, 1, NULL};
    code->kernel = (coop__kernel){.name = "attempt",
                                  .file = "generated",
                                  .block = {BLOCK, 1, 1},
                                  .grid = {rows / BLOCK, 1, 1},
                                  .cluster = {1, 1, 1},
                                  .max_threads = BLOCK,
                                  .parameters = 2,
                                  .module = &code->module};
    uint64_t *from = TEST_UPLOAD(uint64_t, operands, TYPE_COUNT *COLUMNS *rows);
    uint64_t *results = TEST_DEVICE(uint64_t, instructions_in_it *rows);
    REQUIRE_OK(coop__launch(&code->kernel, &(coop_config){0}, (const void *[]){(void *)&from, (void *)&results}));
    return TEST_DOWNLOAD(uint64_t, results, instructions_in_it *rows);
}

static long double true_value(const ptx_step *s, long double a, long double b)
{
    if (HAS(s, sin) || HAS(s, cos)) return HAS(s, sin) ? sinl(a) : cosl(a);
    if (HAS(s, lg2) || HAS(s, ex2)) return HAS(s, lg2) ? log2l(a) : exp2l(a);
    if (HAS(s, sqrt) || HAS(s, rsqrt)) return HAS(s, sqrt) ? sqrtl(a) : 1 / sqrtl(a);
    return HAS(s, tanh) ? tanhl(a) : HAS(s, rcp) ? 1 / a : a / b;
}

/* What the PTX manual allows, for a result near x. It gives no figure for doubles, whose .ftz forms have 20 bits. */
static long double bound(const ptx_step *s, long double x)
{
    ptx_type type = element_of(s->types[0]);
    x = fabsl(x);
    if (type == TYPE_f64) return x * (HAS(s, ftz) ? 0x1p-19 : 0x1p-51);
    if (type == TYPE_f16) return HAS(s, tanh) ? exp2(-10.987) : x * exp2(-9.9);
    if (type == TYPE_bf16) return HAS(s, tanh) ? 0x1p-8 : x * 0x1p-7;
    if (HAS(s, sin) || HAS(s, cos)) return exp2(-20.5);
    if (HAS(s, lg2)) return fmaxl(x, 1) * 0x1p-22;
    if (HAS(s, rsqrt)) return x * exp2(-22.9);
    return x * (HAS(s, tanh) ? 0x1p-11 : HAS(s, rcp) || HAS(s, sqrt) ? 0x1p-23 : 0x1p-22);
}

static double element(const ptx_step *s, uint64_t bits, unsigned i, bool flushes)
{
    ptx_type type = element_of(s->types[0]);
    bits = element_at(s->types[0], bits, i);
    if (flushes && type == TYPE_f64) bits &= ~(uint64_t)UINT32_MAX; /* such a form reads only the upper word */
    return coop__ptx_widen(type, flushes ? coop__ptx_flush(type, bits) : bits);
}

/* To the true value or, if `other` is given, to that, which has an error of its own. */
static bool is_near(const ptx_step *s, int row, uint64_t got, const uint64_t *other)
{
    ptx_type type = s->types[0];
    for (unsigned i = 0; i < elements_in(type); i++) {
        double a = element(s, *operand_at(type, 0, row), i, HAS(s, ftz)), x = element(s, got, i, false);
        double b = element(s, *operand_at(type, 1, row), i, HAS(s, ftz));
        if ((HAS(s, sin) || HAS(s, cos)) && isfinite(a) && fabs(a) > 2 * M_PI) continue;
        if (!other && HAS(s, div) && HAS(s, approx) && fabs(b) > 0x1p126) continue;
        long double want = other ? element(s, *other, i, false) : true_value(s, a, b);
        double smallest = element(s, HAS(s, ftz) ? make_float(element_of(type), false, 1, 0) : 1, 0, false);
        double largest =
            element(s, make_float(element_of(type), false, 2 * bias_of(element_of(type)), -1ULL), 0, false);
        long double error = fabsl(fmaxl(fminl(want, largest), -largest) - fmax(fmin(x, largest), -largest));
        if (isnan(x) || isnan(want) ? !isnan(x) || !isnan(want) : error > (other ? 2 : 1) * bound(s, want) + smallest)
            return false;
    }
    return true;
}

/* `gpu` is null where there is none. */
static void compare(const instruction *it, const uint64_t *got, const uint64_t *gpu)
{
    int wrong = 0, row = 0;
    for (int r = rows; r--;) {
        if (it->is_approximate ? is_near(&it->step, r, got[r], NULL) && (!gpu || is_near(&it->step, r, got[r], gpu + r))
                               : got[r] == gpu[r])
            continue;
        wrong++;
        row = r;
    }
    ptx_type type = it->step.types[it->step.types[1] != TYPE_none];
    CHECK_THAT(!wrong, "%s is wrong in %d rows; of %llx, %llx, %llx it makes %llx, and the GPU %llx", it->opcode, wrong,
               (unsigned long long)*operand_at(type, 0, row), (unsigned long long)*operand_at(type, 1, row),
               (unsigned long long)*operand_at(type, 2, row), (unsigned long long)got[row],
               gpu ? (unsigned long long)gpu[row] : 0);
}

/* One for each opcode. It is a sum, so the order of the tables does not matter. */
static struct digest {
    char name[16];
    int forms;
    unsigned long long hash;
} digests[128];

static void add_to_digest(const instruction *it, const uint64_t *results)
{
    char name[sizeof digests->name] = "";
    memcpy(name, it->opcode, strcspn(it->opcode, "."));
    struct digest *digest = digests;
    while (digest->forms && strcmp(digest->name, name) != 0) digest++;
    memcpy(digest->name, name, sizeof name);
    digest->forms++;
    uint64_t hash = coop__hash_bytes(it->opcode, strlen(it->opcode));
    for (int row = 0; row < DIGESTED_ROWS; row++) hash = test_random(&hash) ^ results[row];
    digest->hash += hash;
}

static void check_digests(const char *path)
{
    char *known = read_text(path);
    for (const struct digest *digest = digests; digest->forms; digest++) {
        char line[64];
        snprintf(line, sizeof line, "\n%.15s %d %016llx\n", digest->name, digest->forms, digest->hash);
        if (test_on_gpu()) fputs(line + 1, stdout);
        CHECK_THAT(strstr(known, line), "the %d forms of %s differ from %s; a run on a GPU shows how", digest->forms,
                   digest->name, path);
    }
    free(known);
}

int main(int argument_count, char **arguments)
{
    coop_properties device;
    if (coop_get_properties(&device) == COOP_NO_DEVICE) test_skip(coop_error());
    if (test_on_gpu() && device.architecture != 90) test_skip("the translator has the bits of sm_90");
    if (argument_count > 2) rows += (int)strtol(arguments[2], NULL, 10) / BLOCK * BLOCK;
    list_instructions();
    operands = calloc((size_t)TYPE_COUNT * COLUMNS * (size_t)rows, sizeof *operands);
    test_require(operands);
    for (ptx_type type = TYPE_pred; type < TYPE_COUNT; type++)
        for (int i = 0; type != TYPE_b128 && i < COLUMNS * rows; i++)
            *operand_at(type, i / rows, i % rows) = make_operand(type, i / rows, i % rows);

    for (int first = 0; first < count; first += PER_KERNEL) {
        int some = count - first < PER_KERNEL ? count - first : PER_KERNEL;
        char *text = write_kernel(instructions + first, some, rows);
        const uint64_t *got = run_translated(text, some), *gpu = test_on_gpu() ? run_on_gpu(text, first, some) : NULL;
        for (int i = 0; i < some; i++) {
            const instruction *it = &instructions[first + i];
            if (gpu || it->is_approximate) compare(it, got + i * rows, gpu ? gpu + i * rows : NULL);
            if (!it->is_approximate) add_to_digest(it, (gpu ? gpu : got) + i * rows);
        }
        free(text);
        test_release();
    }
    free(operands);
    check_digests(arguments[1]);
    printf("%d instructions on %d rows\n", count, rows);
    return test_end();
}

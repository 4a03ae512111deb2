/*
 * Runs the cases of a CUDA file, as case.h describes them, under several schedules. On a GPU it runs only the twins.
 * Usage: cases FILE.cu FILE.ptx [the name of one case]
 */
#include "case.h"
#include "support.h"

#include "cpu/memory.h"
#include "cpu/report.h"

static char *source, *ptx;
static const char *source_name;

static coop_status launch_on_gpu(const ptx_function *function, const cuda_case *c, const void *const *arguments)
{
    static coop__image image = {.architecture = 90};
    static coop__module module = {.images = &image, .count = 1};
    static coop__kernel kernels[64], *next = kernels;
    image.ptx = ptx;
    *next = (coop__kernel){.name = function->symbol->name,
                           .file = source_name,
                           .block = {c->threads, 1, 1},
                           .grid = {c->blocks, 1, 1},
                           .cluster = {function->cluster[0] ? function->cluster[0] : 1, 1, 1},
                           .max_threads = c->threads,
                           .cooperative = !function->cluster[0] && c->blocks < 10,
                           .parameters = 3,
                           .module = &module};
    coop_status status = coop__launch(next++, &(coop_config){.shared_bytes = CASE_DYNAMIC_BYTES}, arguments);
    return status ? status : coop_synchronize();
}

static coop_status launch(ptx_function *function, const cuda_case *c, bool fixed, bool checked)
{
    int *zeros = TEST_DEVICE(int, CASE_INTS), *fresh = test_allocate(CASE_INTS * sizeof(int), true);
    const void *arguments[] = {(void *)&zeros, (void *)&fresh, &fixed};
    if (test_on_gpu()) return launch_on_gpu(function, c, arguments);
    coop__resolved_launch launch = linear_launch(c->blocks, c->threads, arguments);
    if (function->cluster[0]) launch.cluster[0] = function->cluster[0];
    launch.shared_bytes = CASE_DYNAMIC_BYTES;
    launch.workspace = TEST_DEVICE(int, 64);
    return coop__ptx_launch(function, launch, checked);
}

/* A case ends with the first brace that starts a line. */
static void check_named_lines(const cuda_case *c)
{
    int line = 1, named = 0;
    for (const char *at = source; line <= c->line || at[-1] != '\n' || *at != '}'; line += *at++ == '\n') {
        if (line < c->line || strncmp(at, "// named", strlen("// named")) != 0) continue;
        check_report(find_line(reported.text, source_name, line), source_name, line);
        named++;
    }
    CHECK(named);
}

/* A warning comes once for each line, and may stand beside an error. */
static void check_verdict(ptx_function *function, const cuda_case *c)
{
    bool is_error = *c->verdict == 'e';
    check_report(CAPTURED(launch(function, c, false, true)) == (is_error ? COOP_FAULT : COOP_OK), source_name, c->line);
    const char *text = reported.text, *level = is_error ? ": error: " : ": warning: ";
    int count = count_text(text, c->verdict);
    check_report(count == count_text(text, level) && (is_error ? count == 1 : count > 0) && strstr(text, c->mentions)
                     && strstr(text, function->translated->descriptor.name) && strstr(text, "threadIdx"),
                 source_name, c->line);
    check_named_lines(c);
    if (getenv("SHOW_REPORTS")) fputs(text, stdout);
}

static void run_case(ptx_function *function, const char *only)
{
    static const char *const seeds[] = {NULL, "1", "2", "3", "4"};
    REQUIRE_OK(coop__ptx_prepare(function));
    const char *name = function->translated->descriptor.name;
    const ptx_symbol *description = coop__ptx_find(function->module, coop__phrase("%s_case", name).text);
    if (!description || (only && strcmp(only, name) != 0)) return;
    const cuda_case *c = description->memory;
    for (int s = 0; s < (test_on_gpu() ? 1 : COUNT_OF(seeds)); s++) {
        test_context("%s, seed %s", name, seeds[s] ? seeds[s] : "unset");
        test_require(!(seeds[s] ? setenv("COOP_SEED", seeds[s], true) : unsetenv("COOP_SEED")));
        if (c->verdict && !test_on_gpu()) check_verdict(function, c);
        CHECK_CLEAN(launch(function, c, true, true));
        if (!seeds[s] && !test_on_gpu()) CHECK_CLEAN(launch(function, c, true, false));
        test_release();
    }
}

int main(int count, char **arguments)
{
    test_require(CHECK(count >= 3));
    source_name = strrchr(arguments[1], '/');
    source = read_text(arguments[1]);
    ptx = read_text(arguments[2]);
    static ptx_module *module;
    REQUIRE_OK(coop__ptx_parse(&module, arguments[2], ptx, strlen(ptx)));
    for (const ptx_symbol *symbol = module->symbols; symbol; symbol = symbol->next)
        if (symbol->function && symbol->function->is_kernel) run_case(symbol->function, arguments[3]);
    return test_end();
}

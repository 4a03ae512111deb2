/*
 * A compiler cache such as ccache takes equal output of -E to mean an equal object. So that output ends with a line
 * marker whose file name holds a hash of all that decides the GPU code: each pass's text, and the compilers.
 *
 * A cache may also skip -E where the files that the markers name are unchanged. It would then miss a header that only
 * a GPU pass reads, or a new compiler. It gives that shortcut up for this source, since no file has the marker's name.
 */
#include "preprocess.h"
#include "gpu.h"
#include "host.h"
#include "inspect.h"
#include "process.h"
#include "tools.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

static const char marker[] = "\n# 1 \"coopcc: GPU code ";

/* FNV-1a, over the lines that name no temporary file. */
static uint64_t add_text(uint64_t hash, char *text)
{
    char *rest = NULL;
    for (const char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        if (*line == '#' && is_temporary(line)) continue;
        do hash = (hash ^ (unsigned char)*line) * 0x100000001b3;
        while (*line++);
    }
    return hash;
}

/* As the caches do, this knows a compiler by its size and its time. */
static uint64_t add_program(uint64_t hash, const char *path)
{
    struct stat status = {0};
    if (!path || stat(path, &status) != 0) return hash;
    return add_text(hash, format("%s %jd %jd", path, (intmax_t)status.st_size, (intmax_t)status.st_mtime));
}

static uint64_t gpu_fingerprint(const options *o, const source_file *source)
{
    uint64_t hash = 0xcbf29ce484222325;
    hash = add_program(hash, host_compiler(o));
    hash = add_program(hash, find_gpu_compiler(o).path);
    hash = add_program(hash, find_ptxas(o));
    list texts = preprocess_for_gpu(o, source);
    for (size_t i = 0; i < texts.count; i++) hash = add_text(hash, read_file(texts.items[i], NULL));
    return hash;
}

bool preprocesses_one_source(const options *o)
{
    static const char *const other_output[] = {"-P", "-dM", "-M", "-MM", "-fsyntax-only", NULL};
    for (size_t i = 0; i < o->cc_arguments.count; i++) {
        if (is_one_of(o->cc_arguments.items[i], other_output)) return false;
    }
    struct stat status;
    return o->source_count == 1 && o->sources->is_c && stat(o->sources->name, &status) == 0 && S_ISREG(status.st_mode);
}

void preprocess_source(const options *o)
{
    run_or_exit(plain_host_command(o));
    if (!needs_gpu_code(o, o->sources)) return;
    o->sources->shows_no_math = false; /* the hash covers the names and the text of the math functions */
    const char *path = o->output ? o->output : "-";
    FILE *file = equal(path, "-") ? create_file(path) : fopen(path, "ab");
    if (!file) fail("cannot add to %s", path);
    fprintf(file, "%s%016" PRIx64 "\"\n", marker, gpu_fingerprint(o, o->sources));
    close_file(file, path);
}

void note_lost_gpu_code(const source_file *source)
{
    if (equal(suffix_of(source->name), ".i") && strstr(read_file(source->path, NULL), marker))
        note("%s is preprocessed, so its kernels are built for the CPU alone; compile the .c file", source->name);
}

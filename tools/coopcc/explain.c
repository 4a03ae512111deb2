#include "explain.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *path; /* null where the message names no line */
    long line;
    const char *text; /* the whole line of the message */
} first_error;

static bool mentions(const char *text, const char *const *phrases)
{
    while (*phrases && !strstr(text, *phrases)) phrases++;
    return *phrases != NULL;
}

/* clang and nvcc's preprocessor write "path:line:column: error", and nvcc's front end "path(line): error". */
static first_error find_first_error(const char *messages)
{
    const char *at = strstr(messages, "error");
    while (at && !after(at, "error: ") && !after(at, "error #")) at = strstr(at + 1, "error");
    if (!at) return (first_error){.text = ""};
    const char *start = at;
    while (start > messages && start[-1] != '\n') start--;
    first_error error = {.text = format("%.*s", (int)strcspn(start, "\n"), start)};

    for (const char *mark = start; mark < at && !error.path; mark++) {
        char *end = NULL;
        if ((*mark != ':' && *mark != '(') || !isdigit((unsigned char)mark[1])) continue;
        error.line = strtol(mark + 1, &end, 10);
        if (*end == ':' || after(end, "):")) error.path = format("%.*s", (int)(mark - start), start);
    }
    return error;
}

/* A guess from the source's layout: a definition at file scope starts with a letter in the first column. */
static bool is_in_device_code(first_error error)
{
    static const char *const device_heads[] = {"COOP_KERNEL", "COOP_COOPERATIVE_KERNEL", "COOP_FN", "COOP_CONSTANT",
                                               NULL};
    if (!error.path || !exists(error.path)) return false;
    if (after(error.path, installed("include"))) return true;
    bool inside = false;
    const char *line = read_file(error.path, NULL);
    for (long number = 1; number <= error.line && *line; number++) {
        size_t length = strcspn(line, "\n");
        if (isalpha((unsigned char)*line) || after(line, "#include"))
            inside = mentions(format("%.*s", (int)length, line), device_heads);
        line += length + (line[length] != '\0');
    }
    return inside;
}

const char *advice_for(gpu_compiler_kind compiler, const char *messages)
{
    static const char *const host_variable[] = {"is undefined in device code", "a host variable", NULL};
    static const char *const on_purpose[] = {"static assertion failed", "#error", NULL};
    static const char *const missing[] = {"file not found", "undeclared", "unknown type name", "incomplete", NULL};
    first_error error = find_first_error(messages);

    if (mentions(error.text, host_variable)) return "; declare a table that kernels read with COOP_CONSTANT";
    if (strstr(error.text, "calling a __host__ function") || strstr(error.text, "calling a constexpr __host__"))
        return "; declare a function that kernels call with COOP_FN";
    if (strstr(error.text, "'long double'")) return "; a GPU has no long double, so use double";
    if (mentions(error.text, on_purpose)) return "";
    if (is_in_device_code(error)) return compiler == NVCC ? "; note that nvcc compiles kernels as C++" : "";
    if (error.path && (compiler == NVCC || mentions(error.text, missing)))
        return "; is all host code under #if COOP_HOST?";
    return "";
}

#include "inspect.h"
#include "host.h"
#include "process.h"
#include "ptx.h"
#include "tools.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The compiler's messages, or null if it finds no error. */
static const char *syntax_errors(list command)
{
    ADD(&command, "-fsyntax-only");
    job task = {.command = command, .log = temporary("errors")};
    run_jobs(&task, 1);
    return task.succeeded ? NULL : read_file(task.log, NULL);
}

/* A compiler names the macros that an error came through. */
static bool comes_from_declaration(const char *error)
{
    static const char *const macros[] = {"COOP__KERNEL", "COOP__DECLARE_KERNEL", "COOP__SHAPE", "COOP__EACH",
                                         "COOP__FIRST"};
    for (size_t i = 0; i < sizeof macros / sizeof *macros; i++) {
        if (strstr(error, macros[i])) return true;
    }
    return false;
}

/* All errors after the first one would repeat it, once for each place that the macro puts its arguments in. */
void check_declarations(const options *o, const source_file *source)
{
    bool is_clang = host_compiler_is_clang(o);
    list command = inspection_command(o, source);
    /* clang names no macro where the mistake is in one of its arguments, and so the second error is needed too. */
    ADD(&command, is_clang ? "-ferror-limit=2" : "-Wfatal-errors", is_clang ? "-fmacro-backtrace-limit=0" : NULL);
    const char *error = syntax_errors(command);
    if (error && strstr(error, "coop needs C11"))
        fail("%s: coop needs C11 or later; compile with -std=c11 or -std=gnu11", source->name);
    if (!error || !comes_from_declaration(error)) return;

    command = inspection_command(o, source);
    ADD(&command, "-Wfatal-errors", is_clang ? "-fmacro-backtrace-limit=1" : "-ftrack-macro-expansion=0");
    const char *without_macros = syntax_errors(command);
    if (!without_macros) return;
    const char *end = strstr(without_macros, "\nnote: (skipping"); /* from there on, clang shows coop's macros */
    fprintf(stderr, "%.*s", end ? (int)(end + 1 - without_macros) : (int)strlen(without_macros), without_macros);
    if (!strstr(without_macros, "static assertion failed") && !strstr(without_macros, "static_assert failed")) {
        note("a shape is declared as: typedef COOP_SHAPE(block(256), grid(COOP_DYNAMIC)) shape;");
        note("and a kernel as: COOP_KERNEL(name, shape, (type, name), (type, name)) { ... }");
    }
    exit(EXIT_FAILURE);
}

void run_on_source(const options *o, const source_file *source, list command)
{
    const char *terminal = getenv("TERM");
    list colored = {0};
    ADD(&colored, command.items[0]);
    if (isatty(STDERR_FILENO) && terminal && !equal(terminal, "dumb")) ADD(&colored, "-fdiagnostics-color=always");
    add_array(&colored, command.items + 1, command.count - 1);

    job task = {.command = colored, .log = temporary("messages"), .keeps_output = true};
    run_jobs(&task, 1);
    const char *messages = read_file(task.log, NULL);
    if (!task.succeeded && strstr(messages, "coop")) check_declarations(o, source);
    fputs(messages, stderr);
    if (!task.succeeded) exit(EXIT_FAILURE);
}

void check_host_syntax(const options *o, const source_file *source)
{
    list command = inspection_command(o, source);
    ADD(&command, "-fsyntax-only");
    run_on_source(o, source, command);
}

/* Each kernel's definition leaves a marker and its name in quotes: see kernel.h. */
static bool has_kernels(const options *o, source_file *source)
{
    static const char marker[] = "coop__a_kernel_is_here(";
    const char *preprocessed = temporary("source.i");
    list command = inspection_command(o, source);
    ADD(&command, "-E", "-P", "-DCOOP__MARK_KERNELS", "-o", preprocessed);
    run_on_source(o, source, command);

    const char *text = read_file(preprocessed, NULL), *first = strstr(text, marker);
    source->shows_no_math = !strstr(text, "coop__math_is_called");
    for (const char *at = first; at; at = strstr(at + 1, marker)) {
        const char *name = strchr(at, '"') + 1;
        int length = (int)strcspn(name, "\"");
        for (int i = 0; i < length; i++) {
            if (!is_name_character(name[i]))
                fail("%s: PTX allows only ASCII in names, so rename the kernel %.*s", source->name, length, name);
        }
    }
    return first != NULL;
}

bool needs_gpu_code(const options *o, source_file *source)
{
    bool cpu_only = o->check || (o->gpu_compiler && equal(o->gpu_compiler, "none"));
    if (cpu_only || !source->is_c || !has_kernels(o, source)) return false;
    return find_gpu_compiler(o).kind != NO_GPU_COMPILER;
}

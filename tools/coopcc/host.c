#include "host.h"
#include "dependencies.h"
#include "inspect.h"
#include "process.h"
#include "tools.h"

#include <string.h>

/*
 * The checker borrows ThreadSanitizer's instrumentation, and supplies the hooks itself. The other flags keep every
 * access traced, and keep code from different lines apart so that a report names the right one.
 */
static void add_checker_flags(list *command, bool is_clang)
{
    ADD(command, "-g", "-fsanitize=thread", "-fno-builtin", "-fno-optimize-sibling-calls", "-fno-lto");
    if (is_clang) {
        ADD(command, "-gdwarf-4", "-fno-sanitize-thread-func-entry-exit", "-fno-vectorize", "-fno-slp-vectorize");
        ADD(command, "-mllvm", "-tsan-instrument-read-before-write", "-mllvm", "-enable-tail-merge=0");
        ADD(command, "-mllvm", "-simplifycfg-sink-common=0", "-mllvm", "-simplifycfg-hoist-common=0");
        ADD(command, "-mllvm", "-tsan-distinguish-volatile");
    } else {
        ADD(command, "-fno-tree-vectorize", "-fno-ipa-icf", "-fno-tree-tail-merge", "-fno-crossjumping");
        ADD(command, "-Wno-tsan", "--param=tsan-instrument-func-entry-exit=0", "--param=tsan-distinguish-volatile=1");
    }
}

static list begin_command(const options *o)
{
    list command = {0};
    ADD(&command, host_compiler(o), o->chose_optimization ? NULL : "-O2");
    return command;
}

static void add_coop_headers(const options *o, list *command)
{
    ADD(command, "-I", installed("include"), o->check ? "-DCOOP__CHECKED" : NULL);
}

/* A broadcast's x is set in one thread only. From version 14 on, clang assumes that every argument is set. */
static void allow_unset_arguments(const options *o, list *command)
{
    long clang = host_number(o, "__clang_major__");
    if (clang >= 14) ADD(command, "-Xclang", clang == 14 ? "-disable-noundef-analysis" : "-no-enable-noundef-analysis");
}

/* The GPU code goes before the user's own -include files, which may include coop.h. */
static list source_command(const options *o, const source_file *source, const char *gpu_header)
{
    list command = begin_command(o);
    if (gpu_header) ADD(&command, "-include", gpu_header);
    if (source->is_c) {
        ADD(&command, "-fstack-clash-protection"); /* so that a large array cannot jump over a fiber's guard page */
        allow_unset_arguments(o, &command);
    }
    add_list(&command, o->common);
    add_list(&command, o->compile_only);
    add_list(&command, preprocessor_flags_for(o, source));
    add_coop_headers(o, &command);
    if (o->check && source->is_c) add_checker_flags(&command, host_compiler_is_clang(o));
    if (source->language) ADD(&command, "-x", source->language);
    ADD(&command, source->path);
    return command;
}

list plain_host_command(const options *o)
{
    list command = begin_command(o);
    add_list(&command, o->cc_arguments);
    if (o->source_count) add_coop_headers(o, &command);
    return command;
}

list inspection_command(const options *o, const source_file *source)
{
    list command = source_command(o, source, NULL);
    ADD(&command, "-w");
    return command;
}

void compile_for_host(const options *o, const source_file *source, const char *gpu_header, const char *output,
                      list *dependency_files)
{
    list command = source_command(o, source, gpu_header);
    request_dependencies(o, &command, dependency_files);
    ADD(&command, o->last_stage == ASSEMBLY ? "-S" : "-c", "-o", output);
    run_on_source(o, source, command);
}

static const char *checker_library(void)
{
    if (!exists(beside(installed("lib/libcoop.a"), "libcoop_check.a")))
        fail(
            "this coop was built without the checker; --check needs one that was built with gcc 11 or clang 14, or later");
    return installed("lib/libcoop_check.a");
}

/* The static library, so that the program runs on machines without coop. */
void link_program(const options *o)
{
    list command = begin_command(o);
    add_list(&command, o->common);
    add_list(&command, o->linker);
    if (o->output) ADD(&command, "-o", o->output);
    if (!o->partial_link) {
        const char *checker = o->check ? checker_library() : NULL;
        ADD(&command, "-Wl,--start-group", checker, installed("lib/libcoop.a"), "-Wl,--end-group");
        ADD(&command, "-pthread", "-ldl", "-lm");
    }
    run_or_exit(command);
}

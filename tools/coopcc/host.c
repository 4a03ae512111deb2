#include "host.h"
#include "cuda/build.h"
#include "dependencies.h"
#include "inspect.h"
#include "instrument.h"
#include "process.h"
#include "tools.h"

#include <string.h>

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
static list compiler_and_flags(const options *o, const source_file *source, const char *gpu_header)
{
    list command = begin_command(o);
    if (gpu_header) ADD(&command, "-include", gpu_header);
    if (can_be_instrumented(source)) {
        ADD(&command, "-fstack-clash-protection"); /* so that a large array cannot jump over a fiber's guard page */
        allow_unset_arguments(o, &command);
    }
    add_list(&command, o->common);
    add_list(&command, o->compile_only);
    add_list(&command, preprocessor_flags_for(o, source));
    add_coop_headers(o, &command);
    if (o->check && can_be_instrumented(source)) add_checker_flags(o, &command);
    if (o->check) add_toolkit_headers(&command);
    return command;
}

static void add_source(const source_file *source, list *command)
{
    if (source->language) ADD(command, "-x", source->language);
    ADD(command, source->path);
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
    list command = compiler_and_flags(o, source, NULL);
    add_source(source, &command);
    ADD(&command, "-w");
    return command;
}

void compile_for_host(const options *o, const source_file *source, const char *gpu_header, const char *output,
                      list *dependency_files)
{
    list command = compiler_and_flags(o, source, gpu_header), input = {0};
    request_dependencies(o, &input, dependency_files);
    add_source(source, &input);
    if (o->check && can_be_instrumented(source)) {
        compile_instrumented(o, source, command, input, output);
        return;
    }
    add_list(&command, input);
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

static bool has_cxx_source(const options *o)
{
    for (size_t i = 0; i < o->source_count; i++)
        if (!o->sources[i].is_c && can_be_instrumented(&o->sources[i]) && !equal(suffix_of(o->sources[i].name), ".i"))
            return true;
    return false;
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
        if (checker) ADD(&command, "-Wl,--undefined=coop__checker_ring_0"); /* see src/check/CMakeLists.txt */
        ADD(&command, "-Wl,--start-group", checker, installed("lib/libcoop.a"), "-Wl,--end-group");
        ADD(&command, has_cxx_source(o) ? "-lstdc++" : NULL, "-pthread", "-ldl", "-lm");
    }
    run_or_exit(command);
}

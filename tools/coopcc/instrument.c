/* The checker borrows the instrumentation of the compilers' sanitizers, and supplies the hooks itself. */
#include "instrument.h"
#include "inspect.h"
#include "process.h"
#include "tools.h"

#include <string.h>

bool can_be_instrumented(const source_file *source)
{
    static const char *const assembly[] = {".s", ".S", ".sx", "assembler*", NULL};
    return !is_one_of(source->language ? source->language : suffix_of(source->name), assembly);
}

static void add_clang_flags(const options *o, list *command)
{
    ADD(command, "-gdwarf-4", "-fno-sanitize-thread-func-entry-exit", "-mllvm", "-tsan-distinguish-volatile");
    /* Every access stays traced, and code from different lines stays apart, so that a report names the right one. */
    ADD(command, "-mllvm", "-tsan-instrument-read-before-write", "-fno-vectorize", "-fno-slp-vectorize");
    ADD(command, "-mllvm", "-enable-tail-merge=0");
    ADD(command, "-mllvm", "-simplifycfg-sink-common=0", "-mllvm", "-simplifycfg-hoist-common=0");
    /* An index is checked against its array's type, and an inlined pointer against its variable, by a trap. */
    ADD(command, "-fsanitize=array-bounds", "-fsanitize-recover=array-bounds");
    long version = host_number(o, "__clang_major__");
    if (version >= 20) {
        ADD(command, "-fsanitize=local-bounds", "-fsanitize-trap=local-bounds", "-fno-sanitize-merge=local-bounds");
    } else if (version >= 18) {
        ADD(command, "-fsanitize=local-bounds", "-mllvm", "-bounds-checking-unique-traps");
    }
}

static void add_gcc_flags(list *command)
{
    ADD(command, "-Wno-tsan", "--param=tsan-instrument-func-entry-exit=0", "--param=tsan-distinguish-volatile=1");
    /* As for clang. */
    ADD(command, "-fno-tree-vectorize", "-fno-ipa-icf", "-fno-tree-tail-merge", "-fno-crossjumping");
    ADD(command, "-fno-ipa-sra"); /* an argument is read whole, since a piece of it alone may be unwritten */
    ADD(command, "-fsanitize=bounds,object-size", "-fsanitize-recover=bounds,object-size");
    ADD(command, "-fno-aggressive-loop-optimizations");
}

/* Their counters are the host's variables, which all of a kernel's threads would write. */
static void refuse_profiling(const options *o)
{
    static const char *const flags[] = {"--coverage", "-coverage", "-fprofile-arcs", "-fprofile-generate*", NULL};
    for (size_t i = 0; i < o->cc_arguments.count; i++) {
        if (is_one_of(o->cc_arguments.items[i], flags))
            fail("--check cannot go with %s; measure in a build of its own, with --gpu-compiler=none",
                 o->cc_arguments.items[i]);
    }
}

void add_checker_flags(const options *o, list *command)
{
    refuse_profiling(o);
    ADD(command, "-g", "-fsanitize=thread", "-fno-optimize-sibling-calls", "-fno-lto");
    /* Calls of the C library stay calls, which this header sends to the checker, in a file without coop.h too. */
    ADD(command, "-fno-builtin", "-U_FORTIFY_SOURCE", "-include", installed("include/coop/target/cpu/checked.h"));
    /* The checker finds the end of each frame's variables by these two. */
    ADD(command, "-fstack-protector-all", "-fno-omit-frame-pointer");
    if (host_compiler_is_clang(o)) {
        add_clang_flags(o, command);
    } else {
        add_gcc_flags(command);
    }
}

static list joined(list first, list second)
{
    list both = {0};
    add_list(&both, first);
    add_list(&both, second);
    return both;
}

static const char *stage_flag(const options *o) { return o->last_stage == ASSEMBLY ? "-S" : "-c"; }

static void compile_with_clang(const options *o, const source_file *source, list flags, list input, const char *output)
{
    const char *plain = temporary("plain.ll"), *prepared = temporary("prepared.ll");
    list front = joined(flags, input);
    ADD(&front, "-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes", "-fno-discard-value-names", "-o", plain);
    run_on_source(o, source, front);
    prepare_clang_ir(plain, prepared);
    ADD(&flags, "-Qunused-arguments", "-x", "ir", prepared, stage_flag(o), "-o", output);
    run_or_exit(flags);
}

static bool is_optimized(const options *o)
{
    bool optimizes = !o->chose_optimization;
    for (size_t i = 0; i < o->cc_arguments.count; i++)
        if (after(o->cc_arguments.items[i], "-O")) optimizes = !equal(o->cc_arguments.items[i], "-O0");
    return optimizes;
}

static bool builds_the_library(const options *o)
{
    for (size_t i = 0; i < o->preprocessor.count; i += 2)
        if (equal(o->preprocessor.items[i], "-D") && equal(o->preprocessor.items[i + 1], "COOP__LIBRARY")) return true;
    return false;
}

/* Tells whether the source uses whole structs at all, and which calls with them are left after inlining. */
static struct_uses run_gcc(const options *o, const source_file *source, list command)
{
    const char *first = temporary("first.txt"), *last = temporary("last.txt");
    ADD(&command, format("-fdump-tree-ssa-lineno-asmname=%s", first));
    ADD(&command, format("-fdump-tree-optimized-lineno-asmname=%s", last));
    run_on_source(o, source, command);
    return find_struct_uses(first).any ? (struct_uses){true, find_struct_uses(last).untraced_calls} : (struct_uses){0};
}

/*
 * gcc splits the load of a struct into pieces, of which one may be unwritten. Turning that off halves the checker's
 * speed, since groups then stay in memory too. gcc also does not trace a struct that a call takes straight from memory,
 * or returns into it. Inlining turns that into an assignment, which it does trace, but makes debugging harder. So only
 * a file that needs either cure is compiled again with it. libcoop's kernels pass only a thread's own structs to calls,
 * and would take thirty times as long to compile, so they get the first cure alone.
 */
static void compile_with_gcc(const options *o, const source_file *source, list flags, list input, const char *output)
{
    ADD(&flags, stage_flag(o), "-o", output);
    if (builds_the_library(o)) {
        ADD(&flags, "-fno-tree-sra");
        run_on_source(o, source, joined(flags, input));
        return;
    }
    struct_uses uses = run_gcc(o, source, joined(flags, input));
    if (!uses.any) return;

    ADD(&flags, "-w", "-fno-tree-sra");
    if (!uses.untraced_calls.count && is_optimized(o)) uses = run_gcc(o, source, joined(flags, input));
    if (!uses.untraced_calls.count) return;

    ADD(&flags, is_optimized(o) ? NULL : "-O1", "-finline");
    ADD(&flags, "-DCOOP__FLATTEN", "-Dnoinline=__unused__", "-D__noinline__=__unused__");
    list calls = run_gcc(o, source, joined(flags, input)).untraced_calls;
    for (size_t i = 0; i < calls.count; i++) {
        fprintf(stderr,
                "%s: warning: [unchecked] gcc cannot trace the struct that this call takes from memory or returns into "
                "it; copy it through a variable, or check with clang\n",
                calls.items[i]);
    }
}

void compile_instrumented(const options *o, const source_file *source, list flags, list input, const char *output)
{
    if (host_compiler_is_clang(o)) {
        compile_with_clang(o, source, flags, input, output);
    } else {
        compile_with_gcc(o, source, flags, input, output);
    }
}

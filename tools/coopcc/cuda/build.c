#include "build.h"
#include "command.h"
#include "stubs.h"

#include "../process.h"
#include "../response.h"
#include "../tools.h"

#include <fnmatch.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* nvcc splits an option at commas, and gives it to a shell. A response file takes coop's own paths past both. */
static void add_host_flags(const cuda_command *c, list *command, list flags)
{
    const char *path = temporary("flags");
    write_response_file(path, flags);
    ADD(command, c->is_nvcc ? "-Xcompiler" : NULL, format("@%s", path));
}

static bool host_is_clang(const cuda_command *c)
{
    const char *host = c->is_nvcc ? c->host_compiler : c->program;
    if (c->is_nvcc && !host) host = getenv("NVCC_CCBIN");
    if (host) host = find_program(host);
    if (!host) return false;
    list question = {0};
    ADD(&question, host, "--version");
    const char *answer = output_of(question);
    return answer && strstr(answer, "clang");
}

/* The host's accesses to pinned and managed memory are traced as a C kernel's are; see instrument.c. */
static list tracing_flags(const cuda_command *c)
{
    list flags = {0};
    ADD(&flags, "-g", "-fsanitize=thread", "-U__SANITIZE_THREAD__", "-U_FORTIFY_SOURCE", "-fno-lto",
        "-fno-optimize-sibling-calls");
    ADD(&flags, "-fno-builtin-memcpy", "-fno-builtin-memmove", "-fno-builtin-memset", "-fno-builtin-memcmp");
    ADD(&flags, "-include", installed("include/coop/target/cpu/cuda_host.h"), "-idirafter", installed("include"));
    if (host_is_clang(c)) {
        ADD(&flags, "-gdwarf-4", "-Qunused-arguments", "-fno-sanitize-thread-func-entry-exit");
        ADD(&flags, "-mllvm", "-tsan-distinguish-volatile");
    } else {
        ADD(&flags, "-Wno-tsan", "--param=tsan-instrument-func-entry-exit=0", "--param=tsan-distinguish-volatile=1");
    }
    return flags;
}

static list begin_command(const cuda_command *c)
{
    list command = {0};
    ADD(&command, c->program);
    if (c->host_compiler) ADD(&command, "-ccbin", c->host_compiler);
    if (c->is_nvcc)
        ADD(&command, "-forward-unknown-opts",
            format("-gencode=arch=compute_%s,code=compute_%s", c->architecture, c->architecture));
    return command;
}

static list compile_command(const cuda_command *c, const char *output)
{
    list command = begin_command(c);
    add_list(&command, c->flags);
    if (c->is_nvcc) ADD(&command, "--no-compress", c->debugs_device ? NULL : "-lineinfo");
    add_host_flags(c, &command, tracing_flags(c));
    if (output) ADD(&command, "-o", output);
    if (c->language) ADD(&command, "-x", c->language);
    return command;
}

static void compile_plainly(const cuda_command *c, const char *source, const char *object)
{
    list command = begin_command(c);
    ADD(&command, c->is_nvcc ? "-Xcompiler" : NULL, "-fPIC", "-w", "-c", source, "-o", object);
    run_or_exit(command);
}

/* The runtime joins the files of a -rdc build. So this step has nothing to do, but to give the build its object. */
static void link_device_code(const cuda_command *c)
{
    const char *source = temporary("empty.c");
    write_file(source, "", 0);
    compile_plainly(c, source, c->output ? c->output : "a_dlink.o");
}

static bool is_same_file(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev
           && first.st_ino == second.st_ino;
}

static void refuse_sources_as_output(const cuda_command *c)
{
    for (size_t i = 0; c->output && i < c->inputs.count; i++)
        if (is_cuda_source(c, i) && is_same_file(c->inputs.items[i], c->output))
            fail("the output, %s, is also a source", c->output);
}

static void refuse_shell_characters(const char *path)
{
    const char *found = path && path[0] != '-' ? strpbrk(path, "$`\"\\") : NULL;
    if (found) fail("nvcc gives file names to a shell, which would change the %c in %s; rename it", *found, path);
}

static void refuse_what_nvcc_garbles(const cuda_command *c)
{
    refuse_shell_characters(c->output);
    for (size_t i = 0; i < c->inputs.count; i++) {
        const char *path = c->inputs.items[i];
        if (!i || !equal(c->inputs.items[i - 1], "-Xlinker")) refuse_shell_characters(path);
        if (equal(suffix_of(path), ".cu") && strchr(base_name(path), ','))
            fail("nvcc cannot compile a file with a comma in its name; rename %s", path);
    }
}

/* Apart from the link, which must not get the sanitizer's own library, and may be tried more than once. */
static void compile_sources(cuda_command *c)
{
    for (size_t i = 0; i < c->inputs.count; i++) {
        if (!is_cuda_source(c, i)) continue;
        const char *object = temporary("source.o");
        list command = compile_command(c, object);
        ADD(&command, "-c", c->inputs.items[i]);
        run_or_exit(command);
        c->inputs.items[i] = object;
    }
}

static list link_command(const cuda_command *c, const char *stubs, bool finds_missing)
{
    const char *library = beside(installed("lib/libcoop.a"), "libcoop_cudart.so");
    if (!exists(library)) fail("this coop was built without the checker; %s is missing", library);
    list command = begin_command(c), flags = {0};
    add_list(&command, c->flags);
    if (c->is_nvcc) ADD(&command, "-cudart=none", "-cudadevrt=none", "--no-device-link");
    if (c->output) ADD(&command, "-o", c->output);
    add_list(&command, c->inputs);
    /* nvcc puts these ahead of the objects, where a linker would drop a library that is not yet needed. */
    ADD(&flags, "-Wl,--push-state,--no-as-needed", library, "-Wl,--pop-state", "-pthread");
    ADD(&flags, "-Xlinker", "-rpath", "-Xlinker", beside(library, ""), stubs, finds_missing ? "-Wl,-z,defs" : NULL);
    add_host_flags(c, &command, flags);
    return command;
}

static void link_with_stubs(const cuda_command *c)
{
    const char *stubs = NULL, *messages = NULL;
    job attempt = {0};
    setenv("LC_ALL", "C", 1); /* the linker's messages are read */
    for (list missing = {0};;) {
        attempt = (job){.command = link_command(c, stubs, c->is_shared), .log = temporary("link.txt")};
        run_jobs(&attempt, 1);
        messages = read_file(attempt.log, NULL);
        if (attempt.succeeded || !find_missing_functions(messages, &missing)) break;
        const char *source = temporary("stubs.c");
        write_stubs(source, missing);
        stubs = temporary("stubs.o");
        compile_plainly(c, source, stubs);
    }
    if (!attempt.succeeded && c->is_shared) { /* a library may leave other names undefined */
        run_or_exit(link_command(c, stubs, false));
        return;
    }
    fputs(messages, stderr);
    if (!attempt.succeeded) exit(EXIT_FAILURE);
}

static void build(const char *name, list arguments)
{
    list unchanged = {0};
    const char *program = find_program(name);
    if (!program && equal(name, "nvcc")) fail("a CUDA program needs nvcc, which is not on the PATH");
    if (!program) fail("%s was not found", name);
    ADD(&unchanged, program);
    add_list(&unchanged, arguments);
    /* A launcher also goes before the tools that make an archive. */
    if (fnmatch("*@(cc|++|cxx|clang)?(-+([0-9.]))", base_name(program), FNM_EXTMATCH) != 0) become(unchanged);

    cuda_command c = parse_cuda_command(program, arguments);
    if (!c.has_input) become(unchanged);
    refuse_sources_as_output(&c);
    if (c.is_nvcc) refuse_what_nvcc_garbles(&c);
    if (c.step == LINKS_DEVICE_CODE) {
        link_device_code(&c);
    } else if (c.step == COMPILES) {
        list command = compile_command(&c, c.output);
        add_list(&command, c.inputs);
        run_or_exit(command);
    } else {
        compile_sources(&c);
        link_with_stubs(&c);
    }
}

/* By the mark that target/cpu/cuda_host.h leaves. */
static bool is_checked_cuda(const char *path)
{
    static const char mark[] = "coop: checked CUDA";
    struct stat status;
    size_t bytes = 0;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode)) return false;
    const char *contents = read_file(path, &bytes);
    return memmem(contents, bytes, mark, sizeof mark) != NULL;
}

static bool names_checked_library(list arguments, const char *name)
{
    for (size_t i = 0; i < arguments.count; i++) {
        const char *folder = after(arguments.items[i], "-L");
        if (folder && !*folder) folder = arguments.items[i + 1];
        if (folder
            && (is_checked_cuda(format("%s/lib%s.a", folder, name))
                || is_checked_cuda(format("%s/lib%s.so", folder, name))))
            return true;
    }
    return false;
}

static bool is_for_nvcc(list arguments)
{
    static const char *const flags[] = {"-arch*",
                                        "--gpu-architecture*",
                                        "-gencode*",
                                        "--generate-code*",
                                        "-Xcompiler*",
                                        "--compiler-options*",
                                        "-ccbin*",
                                        "-rdc*",
                                        "--relocatable-device-code*",
                                        "-dc",
                                        "-dlink",
                                        "-G",
                                        "-xcu",
                                        "-x=cu",
                                        "--expt-*",
                                        "--extended-lambda",
                                        "--use_fast_math",
                                        "-use_fast_math",
                                        "--default-stream*",
                                        "--threads*",
                                        "--forward-unknown*",
                                        "-forward-unknown*",
                                        NULL};
    static const char *const linked[] = {".o", ".a", ".so", NULL};
    for (size_t i = 0; i < arguments.count; i++) {
        const char *argument = arguments.items[i], *before = i ? arguments.items[i - 1] : "";
        if (equal(before, "-o") || equal(before, "-include")) continue;
        if (is_one_of(argument, flags) || (equal(before, "-x") && equal(argument, "cu"))) return true;
        if (after(argument, "-l") && names_checked_library(arguments, argument + strlen("-l"))) return true;
        if (argument[0] == '-') continue;
        if (equal(suffix_of(argument), ".cu") || (is_one_of(suffix_of(argument), linked) && is_checked_cuda(argument)))
            return true;
    }
    return false;
}

bool build_if_cuda(const char *own_name, list arguments)
{
    list rest = {0};
    if (equal(base_name(own_name), "nvcc")) {
        build("nvcc", arguments);
        return true;
    }
    if (arguments.count && equal(arguments.items[0], "--check-cuda")) {
        if (arguments.count == 1 || arguments.items[1][0] == '-')
            fail("--check-cuda goes before a command, as in --check-cuda nvcc a.cu");
        add_array(&rest, arguments.items + 2, arguments.count - 2);
        build(arguments.items[1], rest);
        return true;
    }
    if (!arguments.count || !is_one_of("--check", arguments.items) || !is_for_nvcc(arguments)) return false;

    const char *nvcc = "nvcc";
    for (size_t i = 0; i < arguments.count; i++) {
        const char *argument = arguments.items[i], *compiler = after(argument, "--gpu-compiler=");
        if (compiler && strstr(base_name(compiler), "nvcc")) nvcc = compiler;
        if (equal(argument, "-v") && !(i && after(arguments.items[i - 1], "-X")))
            show_commands();
        else if (!compiler && !equal(argument, "--check"))
            ADD(&rest, argument);
    }
    build(nvcc, rest);
    return true;
}

void add_toolkit_headers(list *command)
{
    const char *nvcc = find_program("nvcc");
    char *real = nvcc ? realpath(nvcc, NULL) : NULL;
    if (!real) return;
    const char *folder = beside(real, "../include");
    glob_t targets = {0};
    if (glob(beside(real, "../targets/*/include"), 0, NULL, &targets) == 0) folder = format("%s", targets.gl_pathv[0]);
    ADD(command, "-idirafter", folder, "-idirafter", format("%s/cccl", folder));
    globfree(&targets);
    free(real);
}

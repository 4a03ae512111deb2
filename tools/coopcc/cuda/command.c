#include "command.h"

#include "../response.h"

#include <stdlib.h>
#include <string.h>

/* Each list has nvcc's short and long names for an option, and those of gcc and clang. */
static const char *const compile_steps[] = {"-c",       "--compile",
                                            "-dc",      "--device-c",
                                            "-dw",      "--device-w",
                                            "-lib",     "--lib",
                                            "-E",       "--preprocess",
                                            "-M",       "--generate-dependencies",
                                            "-MM",      "--generate-nonsystem-dependencies",
                                            "-S",       "-fsyntax-only",
                                            "-ptx",     "--ptx",
                                            "-cubin",   "--cubin",
                                            "-fatbin",  "--fatbin",
                                            "-cuda",    "--cuda",
                                            "-r",       "-dryrun",
                                            "--dryrun", NULL};

/* These take the next argument, unless = joins a value to them. */
static const char *const pairs[] = {"-D",
                                    "-U",
                                    "-I",
                                    "-L",
                                    "-include",
                                    "-isystem",
                                    "-iquote",
                                    "-idirafter",
                                    "-imacros",
                                    "-isysroot",
                                    "-target",
                                    "--sysroot",
                                    "--param",
                                    "-mllvm",
                                    "-T",
                                    "-u",
                                    "-z",
                                    "-MF",
                                    "-MT",
                                    "-MQ",
                                    "-Xassembler",
                                    "-Xpreprocessor",
                                    "-Xclang",
                                    "-Xcompiler",
                                    "--compiler-options",
                                    "--pre-include",
                                    "--define-macro",
                                    "--undefine-macro",
                                    "--include-path",
                                    "--system-include",
                                    "--library-path",
                                    "--dependency-output",
                                    "--dependency-target-name",
                                    NULL};
static const char *const nvcc_pairs[] = {"-std",
                                         "--std",
                                         "-O",
                                         "--optimize",
                                         "-m",
                                         "--machine",
                                         "-t",
                                         "--threads",
                                         "-rdc",
                                         "--relocatable-device-code",
                                         "-default-stream",
                                         "--default-stream",
                                         "-Werror",
                                         "--Werror",
                                         "-maxrregcount",
                                         "--maxrregcount",
                                         "-ftz",
                                         "--ftz",
                                         "-prec-div",
                                         "--prec-div",
                                         "-prec-sqrt",
                                         "--prec-sqrt",
                                         "-fmad",
                                         "--fmad",
                                         "-odir",
                                         "--output-directory",
                                         "-keep-dir",
                                         "--keep-dir",
                                         "-diag-error",
                                         "--diag-error",
                                         "-diag-suppress",
                                         "--diag-suppress",
                                         "-diag-warn",
                                         "--diag-warn",
                                         "-Xcudafe",
                                         "-Xcicc",
                                         "-Xptxas",
                                         "--ptxas-options",
                                         "-Xarchive",
                                         "--archive-options",
                                         "-split-compile",
                                         "--split-compile",
                                         "-dopt",
                                         "--dopt",
                                         "-ftemplate-depth",
                                         "--ftemplate-depth",
                                         "-ftemplate-backtrace-limit",
                                         "--ftemplate-backtrace-limit",
                                         "-Ofc",
                                         "--Ofast-compile",
                                         "-static-global-template-stub",
                                         "--static-global-template-stub",
                                         NULL};

/* They would hide the PTX, or bring in the real runtime. */
static const char *const dropped_flags[] = {
    "-lineinfo",    "--generate-line-info", "-dlto", "--dlink-time-opt", "-lto", "--lto",
    "-no-compress", "--no-compress",        NULL};
static const char *const dropped_pairs[] = {"-code",      "--gpu-code",       "-cudart",        "--cudart",
                                            "-cudadevrt", "--cudadevrt",      "-Xfatbin",       "--fatbin-options",
                                            "-Xnvlink",   "--nvlink-options", "-compress-mode", "--compress-mode",
                                            NULL};
static const char *const replaced_libraries[] = {"cuda",      "cudart",    "cudart_static", "cudadevrt", "culibos",
                                                 "cublas*",   "cudnn*",    "cufft*",        "curand*",   "cusolver*",
                                                 "cusparse*", "cutensor*", "nccl*",         "nppc*",     "nppi*",
                                                 "npps*",     "nvrtc*",    "nvJitLink*",    "nvidia-ml", NULL};

static const char *const source_suffixes[] = {".cu", ".c", ".cc", ".cpp", ".cxx", ".C", NULL};
static const char *const linked_suffixes[] = {".o", ".obj", ".a", ".so", NULL};

typedef struct {
    cuda_command result;
    list arguments;
    size_t next;
} parser;

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

/* The value of `name=value` or `name value`; null if the argument is none of the names. */
static const char *value_of(parser *p, const char *argument, const char *const *names)
{
    for (; *names; names++) {
        const char *rest = after(argument, *names);
        if (rest && *rest == '=') return rest + 1;
        if (!rest || *rest) continue;
        if (p->next == p->arguments.count) fail("%s needs a value", argument);
        return p->arguments.items[p->next++];
    }
    return NULL;
}

/* The same, where the value may also follow a name of one letter directly. */
static const char *joined_value_of(parser *p, const char *argument, const char *letter, const char *long_name)
{
    const char *value = value_of(p, argument, NAMES(letter, long_name));
    return value ? value : after(argument, letter);
}

/* The modelled device is an H100. So this keeps the newest architecture that such a GPU runs, or else the oldest. */
static void consider_architecture(cuda_command *c, const char *text)
{
    enum { H100 = 90 };
    text += strcspn(text, "0123456789");
    long number = strtol(text, NULL, 10), chosen = c->architecture ? strtol(c->architecture, NULL, 10) : 0;
    if (!number || (chosen && (number <= H100 ? chosen <= H100 && chosen >= number : chosen <= number))) return;
    c->architecture = format("%.*s", (int)strspn(text, "0123456789af"), text);
}

static bool read_nvcc_option(parser *p, const char *argument)
{
    cuda_command *c = &p->result;
    const char *architecture =
        value_of(p, argument, NAMES("-arch", "--gpu-architecture", "-gencode", "--generate-code"));
    const char *architectures = value_of(p, argument, NAMES("--gpu-arch"));
    const char *host = value_of(p, argument, NAMES("-ccbin", "--compiler-bindir", "--host-compiler"));
    const char *file = value_of(p, argument, NAMES("-optf", "--options-file"));
    if (is_one_of(argument, NAMES("-run", "--run"))) fail("%s is not supported; run the program yourself", argument);
    if (architecture) consider_architecture(c, architecture);
    for (const char *at = architectures; at; at = strchr(at + 1, ',')) consider_architecture(c, at);
    if (host) c->host_compiler = host;
    if (file) {
        list rest = {0};
        ADD(&rest, format("@%s", file));
        add_array(&rest, p->arguments.items + p->next, p->arguments.count - p->next);
        p->arguments = expand_response_files(rest);
        p->next = 0;
    }
    if (is_one_of(argument, NAMES("-G", "--device-debug"))) c->debugs_device = true;
    if (is_one_of(argument, NAMES("-dlink", "--device-link"))) c->step = LINKS_DEVICE_CODE;
    if (architecture || architectures || host || file || is_one_of(argument, dropped_flags)
        || value_of(p, argument, dropped_pairs))
        return true;
    size_t first = p->next;
    if (!value_of(p, argument, nvcc_pairs)) return false;
    ADD(&c->flags, argument, p->next > first ? p->arguments.items[first] : NULL);
    return true;
}

/* nvcc takes several names in one -l. */
static void read_libraries(cuda_command *c, const char *names)
{
    char *rest = NULL;
    for (char *name = strtok_r(format("%s", names), ",", &rest); name; name = strtok_r(NULL, ",", &rest))
        if (!is_one_of(name, replaced_libraries)) ADD(&c->inputs, format("-l%s", name));
    c->has_input = true;
}

static void read_file_name(cuda_command *c, const char *path)
{
    const char *name = after(base_name(path), "lib"), *suffix = name ? name + strcspn(name, ".") : "";
    c->has_input = true;
    if (is_one_of(suffix, NAMES(".a", ".so*"))
        && is_one_of(format("%.*s", (int)(suffix - name), name), replaced_libraries))
        return;
    ADD(&c->inputs, path);
}

/* NOLINTBEGIN(bugprone-assignment-in-if-condition): trying an option consumes it */
static void read_argument(parser *p, const char *argument)
{
    cuda_command *c = &p->result;
    const char *value = NULL;
    size_t first = p->next;
    if (argument[0] != '-' || !argument[1]) {
        read_file_name(c, argument);
    } else if (is_one_of(argument, NAMES("-lib", "-link", "-objtemp", "-opt-info=*", "-odir=*"))) {
        ADD(&c->flags, argument); /* nvcc's, and neither -l nor -o */
    } else if (c->is_nvcc && read_nvcc_option(p, argument)) {
        return;
    } else if ((value = joined_value_of(p, argument, "-o", "--output-file"))) {
        c->output = value;
    } else if ((value = joined_value_of(p, argument, "-x", "--x"))) {
        c->language = equal(value, "none") ? c->language : value;
    } else if ((value = joined_value_of(p, argument, "-l", "--library"))) {
        read_libraries(c, value);
    } else if ((value = value_of(p, argument, NAMES("-Xlinker", "--linker-options")))) {
        ADD(&c->inputs, "-Xlinker", value);
    } else if (after(argument, "-Wl,")) {
        ADD(&c->inputs, argument);
    } else {
        value_of(p, argument, pairs);
        ADD(&c->flags, argument, p->next > first ? p->arguments.items[first] : NULL);
    }
    if (is_one_of(argument, compile_steps) && c->step == LINKS) c->step = COMPILES;
    if (is_one_of(argument, NAMES("-shared", "--shared"))) c->is_shared = true;
}
/* NOLINTEND(bugprone-assignment-in-if-condition) */

cuda_command parse_cuda_command(const char *program, list arguments)
{
    parser p = {.result = {.program = program, .is_nvcc = strstr(base_name(program), "nvcc") != NULL},
                .arguments = arguments};
    while (p.next < p.arguments.count) read_argument(&p, p.arguments.items[p.next++]);
    if (!p.result.architecture) p.result.architecture = "90";
    return p.result;
}

bool is_cuda_source(const cuda_command *command, size_t input)
{
    const char *path = command->inputs.items[input];
    if ((path[0] == '-' && path[1]) || (input && equal(command->inputs.items[input - 1], "-Xlinker"))) return false;
    return command->language ? !is_one_of(suffix_of(path), linked_suffixes)
                             : is_one_of(suffix_of(path), source_suffixes);
}

#include "options.h"
#include "dependencies.h"
#include "process.h"

#include <stdlib.h>
#include <string.h>

static const char help[] =
    "usage: coopcc [option...] file...\n"
    "\n"
    "Compiles C files that hold coop kernels, for the GPU and for the CPU, and links them with\n"
    "the coop library. Options other than these are the host compiler's, as for cc.\n"
    "\n"
    "  --check               build for the CPU alone, with the race and memory checker\n"
    "                        (CUDA programs too: then the other options are nvcc's)\n"
    "  --check-cuda COMMAND  run one command of a CUDA build, such as nvcc's or g++'s, for the checker\n"
    "  --gpu-compiler=NAME   clang, nvcc, none, or the path of a clang or an nvcc\n"
    "                        (default: clang 19 or later, else nvcc, else none)\n"
    "  --gpu-arch=LIST       some of " ARCHITECTURE_NAMES " (default: 75,80,90)\n"
    "  --ptxas=NAME          the assembler that adds machine code to the PTX, or none\n"
    "                        (default: ptxas, if there is one)\n"
    "  --ptxas-options=LIST  flags for ptxas, with commas between them; also -Xptxas LIST\n"
    "  -lineinfo             line information in the GPU code, for profilers; -g gives it too\n"
    "  --host-compiler=NAME  a gcc or a clang (default: $COOP_CC, else cc)\n"
    "  --launcher NAME       the host compiler too, for use as CMake's C_COMPILER_LAUNCHER\n"
    "  --emit-ptx            write only the PTX, for one architecture (default: 75)\n"
    "  -v                    print each command\n"
    "  --help, --version\n"
    "\n"
    "Host code gets -O2 unless -O or -g is given. GPU code is always optimized.\n"
    "When the program runs, COOP_BACKEND=cpu or cuda picks the back end.\n";

/* These take a value, joined or as the next argument. */
static const char *const preprocessor_flags[] = {"-D",       "-U",      "-I",         "-include", "-imacros",
                                                 "-isystem", "-iquote", "-idirafter", NULL};

static const char *const common_pairs[] = {"--param",  "--sysroot", "-B",       "-target", "-specs",
                                           "-wrapper", "-dumpbase", "-dumpdir", NULL};
static const char *const compile_pairs[] = {
    "-Xclang",   "-mllvm",   "-Xassembler",  "-Xpreprocessor",     "-include-pch",
    "-isysroot", "-iprefix", "-iwithprefix", "-iwithprefixbefore", "-MJ",
    NULL};
static const char *const linker_pairs[] = {"-l", "-L", "-Xlinker", "-T", "-u", "-z", "-e", NULL};

static const char *const compile_flags[] = {"-Wa,*", "-Wp,*", "-nostdinc", NULL};
static const char *const linker_flags[] = {
    "-l*",     "-L*", "-Wl,*", "-T*",        "-shared*",  "-static*",      "-rdynamic",      "-pie",
    "-no-pie", "-s",  "-r",    "-fuse-ld=*", "-nostdlib", "-nostartfiles", "-nodefaultlibs", NULL};
static const char *const standard_flags[] = {"-std=c1*", "-std=c2*", "-std=gnu1*", "-std=gnu2*", NULL};
/* Each follows -f or -fno-. */
static const char *const language_features[] = {"short-enums",     "ms-extensions", "wrapv",
                                                "strict-aliasing", "fp-contract=*", NULL};
static const char *const preprocess_flags[] = {"-E", "-M", "-MM", "-fsyntax-only", NULL};
static const char *const debug_flags[] = {"-g", "-g1", "-g2", "-g3", "-ggdb*", "-gdwarf*", "-gline-tables-only", NULL};
static const char *const source_suffixes[] = {".c", ".i", ".s", ".S", ".cc", ".cpp", ".cxx", ".C", NULL};

typedef struct {
    options result;
    list arguments;
    size_t next;
    const char *language;
} parser;

static const char *take_value(parser *p, const char *flag)
{
    if (p->next == p->arguments.count) fail("%s needs a value", flag);
    return p->arguments.items[p->next++];
}

/* The value of `flag`, joined or not; null if the argument is another flag. */
static const char *value_of(parser *p, const char *argument, const char *flag)
{
    const char *joined = after(argument, flag);
    return joined && !*joined ? take_value(p, flag) : joined;
}

/* Reads `name=value` into `*value`; false if the argument is another option. */
static bool read_setting(const char *argument, const char *name, const char **value)
{
    const char *rest = after(argument, name);
    if (!rest || (*rest && *rest != '=')) return false;
    if (!*rest || !rest[1]) fail("%s needs a value, as in %s=VALUE", name, name);
    *value = rest + 1;
    return true;
}

/* As nvcc has it, commas part the flags. */
static void read_ptxas_flags(options *o, const char *text)
{
    char *rest = NULL;
    for (char *flag = strtok_r(format("%s", text), ", ", &rest); flag; flag = strtok_r(NULL, ", ", &rest))
        ADD(&o->ptxas_flags, flag);
}

static void stop_at(options *o, stage last)
{
    if (last > o->last_stage) o->last_stage = last;
}

__attribute__((noreturn)) static void answer(const char *text)
{
    write_file("-", text, strlen(text));
    exit(EXIT_SUCCESS);
}

static bool read_own_option(parser *p, const char *argument)
{
    options *o = &p->result;
    const char *value = NULL;
    if (equal(argument, "--help")) answer(help);
    if (equal(argument, "--version")) answer("coopcc " VERSION_TEXT "\n");

    if (equal(argument, "--check")) {
        o->check = true;
    } else if (equal(argument, "--emit-ptx")) {
        stop_at(o, PTX);
    } else if (equal(argument, "--launcher")) {
        const char *compiler = take_value(p, argument);
        if (!o->host_compiler) o->host_compiler = compiler;
    } else if (read_setting(argument, "--gpu-arch", &value)) {
        o->architectures = parse_architectures(value);
    } else if (equal(argument, "-lineinfo") || equal(argument, "--generate-line-info")) {
        o->asked_for_lines = true;
    } else if (equal(argument, "-Xptxas") || equal(argument, "--ptxas-options")) {
        read_ptxas_flags(o, take_value(p, argument));
    } else if (read_setting(argument, "-Xptxas", &value) || read_setting(argument, "--ptxas-options", &value)) {
        read_ptxas_flags(o, value);
    } else {
        return read_setting(argument, "--gpu-compiler", &o->gpu_compiler)
               || read_setting(argument, "--host-compiler", &o->host_compiler)
               || read_setting(argument, "--ptxas", &o->ptxas);
    }
    return true;
}

static bool read_dependency_option(parser *p, const char *argument)
{
    dependency_options *d = &p->result.dependencies;
    const char *path = value_of(p, argument, "-MF");
    const char *target = value_of(p, argument, "-MT");
    const char *unquoted = value_of(p, argument, "-MQ");

    if (path) {
        d->path = path;
    } else if (target || unquoted) {
        const char *quoted = target ? target : quote_for_make(unquoted);
        ADD(&d->targets, quoted);
    } else if (equal(argument, "-MD") || equal(argument, "-MMD")) {
        d->flag = argument;
    } else if (after(argument, "-Wp,-MD,") || after(argument, "-Wp,-MMD,")) {
        d->flag = after(argument, "-Wp,-MD,") ? "-MD" : "-MMD";
        d->path = strchr(argument + strlen("-Wp,"), ',') + 1;
    } else if (equal(argument, "-MP")) {
        d->phony = true;
    } else {
        return false;
    }
    return true;
}

static bool read_pair(parser *p, const char *argument)
{
    options *o = &p->result;
    list *to = NULL;
    if (is_one_of(argument, common_pairs)) to = &o->common;
    if (is_one_of(argument, compile_pairs)) to = &o->compile_only;
    if (is_one_of(argument, linker_pairs)) to = &o->linker;
    if (to) {
        const char *value = take_value(p, argument);
        ADD(to, argument, value);
        return true;
    }
    for (const char *const *flag = preprocessor_flags; *flag; flag++) {
        const char *value = value_of(p, argument, *flag);
        if (!value) continue;
        ADD(&o->preprocessor, *flag, value);
        return true;
    }
    return false;
}

static bool changes_meaning(const char *flag)
{
    const char *feature = after(flag, after(flag, "-fno-") ? "-fno-" : "-f");
    return feature ? is_one_of(feature, language_features) : is_one_of(flag, standard_flags);
}

static void read_flag(options *o, const char *flag)
{
    if (equal(flag, "-c")) {
        stop_at(o, OBJECT);
    } else if (equal(flag, "-S")) {
        stop_at(o, ASSEMBLY);
    } else if (is_one_of(flag, preprocess_flags)) {
        stop_at(o, PREPROCESS);
    } else if (equal(flag, "-v")) {
        show_commands();
    } else if (is_one_of(flag, linker_flags)) {
        ADD(&o->linker, flag);
    } else {
        ADD(is_one_of(flag, compile_flags) ? &o->compile_only : &o->common, flag);
    }
    if (changes_meaning(flag)) ADD(&o->language, flag);
    if (after(flag, "-O") || is_one_of(flag, debug_flags)) o->chose_optimization = true;
    if (is_one_of(flag, debug_flags) || equal(flag, "-g0")) o->asked_for_debugging = !strchr(flag, '0');
    if (equal(flag, "-r")) o->partial_link = true;
}

static void read_input(parser *p, const char *path)
{
    options *o = &p->result;
    const char *suffix = suffix_of(path);
    if (!p->language && equal(suffix, ".cu"))
        fail("%s is CUDA C++: add --check to check it, or compile it with nvcc and link its object", path);

    if (p->language || equal(path, "-") || is_one_of(suffix, source_suffixes)) {
        bool is_c = p->language ? equal(p->language, "c") : equal(suffix, ".c") || equal(path, "-");
        o->sources[o->source_count++] = (source_file){.name = path,
                                                      .path = path,
                                                      .language = is_c ? "c" : p->language,
                                                      .is_c = is_c,
                                                      .link_position = o->linker.count};
    } else {
        o->has_linker_input = true;
    }
    ADD(&o->linker, path);
}

static void read_cc_argument(parser *p, const char *argument)
{
    /* cc takes these as input too: `coopcc -L. -lprogram` links, and needs coop's library. */
    if (after(argument, "-l") || after(argument, "-Wl,") || equal(argument, "-Xlinker"))
        p->result.has_linker_input = true;
    if (argument[0] != '-' || !argument[1]) {
        read_input(p, argument);
    } else if (after(argument, "-o")) {
        p->result.output = value_of(p, argument, "-o");
    } else if (after(argument, "-x")) {
        const char *language = value_of(p, argument, "-x");
        p->language = equal(language, "none") ? NULL : language;
    } else if (!read_dependency_option(p, argument) && !read_pair(p, argument)) {
        read_flag(&p->result, argument);
    }
}

static void reject_conflicts(const options *o)
{
    bool one_output_each = o->last_stage != LINK && o->last_stage != PREPROCESS;
    if (one_output_each && o->output && o->source_count > 1) fail("-o names one file, but there are several sources");
    if (o->last_stage == PTX && o->architectures.count > 1) fail("--emit-ptx writes one architecture at a time");
    if (o->last_stage == PTX && o->check) fail("--check makes no GPU code, so it cannot go with --emit-ptx");
    for (size_t i = 0; o->check && i < o->common.count; i++) {
        const char *sanitizers = after(o->common.items[i], "-fsanitize=");
        if (sanitizers
            && (strstr(sanitizers, "address") || strstr(sanitizers, "thread") || strstr(sanitizers, "memory"))) {
            fail("--check traces memory itself, so it cannot go with %s", o->common.items[i]);
        }
    }
}

options parse_options(list arguments)
{
    parser p = {.arguments = arguments};
    options *o = &p.result;
    o->sources = allocate(arguments.count, sizeof *o->sources);
    while (p.next < arguments.count) {
        size_t first = p.next++;
        if (read_own_option(&p, arguments.items[first])) continue;
        read_cc_argument(&p, arguments.items[first]);
        add_array(&o->cc_arguments, arguments.items + first, p.next - first);
    }
    if (!o->architectures.count) o->architectures = parse_architectures(o->last_stage == PTX ? "75" : "75,80,90");
    reject_conflicts(o);
    return *o;
}

list preprocessor_flags_for(const options *o, const source_file *source)
{
    list flags = {0};
    if (source->is_copy) ADD(&flags, "-iquote", beside(source->name, "."));
    add_list(&flags, o->preprocessor);
    return flags;
}

/* coopcc compiles each C file that has kernels for the GPU, and then for the host with that GPU code inside. */
#include "cuda/build.h"
#include "dependencies.h"
#include "embed.h"
#include "host.h"
#include "inspect.h"
#include "preprocess.h"
#include "process.h"
#include "response.h"
#include "tools.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static void copy_file(const char *from, const char *to)
{
    size_t bytes = 0;
    const char *text = read_file(from, &bytes);
    write_file(to, text, bytes);
}

/* Several passes read a source, and standard input or a pipe can be read only once. */
static void save_stream(source_file *source)
{
    size_t bytes = 0;
    const char *text = read_file(source->name, &bytes);
    source->path = temporary(format("input%s", suffix_of(source->name)));
    source->is_copy = true;
    write_file(source->path, text, bytes);
}

/* The linker is given objects, so it would not notice that its output is a source. */
static void refuse_as_output(const options *o, const struct stat *source)
{
    struct stat output;
    if (o->output && stat(o->output, &output) == 0 && source->st_dev == output.st_dev
        && source->st_ino == output.st_ino) {
        fail("the output, %s, is also a source", o->output);
    }
}

static void prepare_source(const options *o, source_file *source)
{
    struct stat status;
    bool is_named = !equal(source->name, "-");
    if (is_named && stat(source->name, &status) != 0) fail("cannot read %s: %s", source->name, strerror(errno));
    if (is_named && S_ISREG(status.st_mode)) {
        refuse_as_output(o, &status);
    } else {
        save_stream(source);
    }
}

/* Older compilers cannot tell the checker which accesses are volatile. */
static void require_checking_compiler(const options *o)
{
    bool is_clang = host_compiler_is_clang(o);
    long version = host_number(o, is_clang ? "__clang_major__" : "__GNUC__");
    if (version < (is_clang ? 14 : 11)) {
        fail("--check needs gcc 11 or clang 14, or later, and %s is %s %ld; name another with --host-compiler",
             host_compiler(o), is_clang ? "clang" : "gcc", version);
    }
}

static void exit_on_errors(const options *o, const source_file *source, const gpu_code *code)
{
    if (!code->errors) return;
    /* A plain mistake is best told by the user's compiler. A source for --emit-ptx need not suit the host, though. */
    (o->last_stage == PTX ? check_declarations : check_host_syntax)(o, source);
    fputs(code->errors, stderr);
    exit(EXIT_FAILURE);
}

static void emit_ptx(const options *o, const source_file *source, const char *output, list *dependency_files)
{
    if (!source->is_c) fail("--emit-ptx takes C sources, and %s is not one", source->name);
    if (find_gpu_compiler(o).kind == NO_GPU_COMPILER) fail("--emit-ptx needs a GPU compiler");
    gpu_code code = compile_for_gpu(o, source, dependency_files);
    exit_on_errors(o, source, &code);
    copy_file(code.images[0].ptx, output);
}

/* A header that holds the source's GPU code, or null where it gets none. */
static const char *gpu_header_for(const options *o, source_file *source, list *dependency_files)
{
    note_lost_gpu_code(source);
    if (!needs_gpu_code(o, source)) return NULL;

    gpu_code code = compile_for_gpu(o, source, dependency_files);
    if (!code.errors) assemble_for_gpu(o, &code);
    exit_on_errors(o, source, &code);
    return embed_gpu_code(&code);
}

static const char *output_for(const options *o, const source_file *source)
{
    static const char *const suffixes[] = {[LINK] = ".o", [OBJECT] = ".o", [ASSEMBLY] = ".s", [PTX] = ".ptx"};
    const char *name = with_suffix(base_name(source->name), suffixes[o->last_stage]);
    if (o->last_stage == LINK) return temporary(name);
    if (o->output) return o->output;
    return format("./%s", name);
}

static void compile(options *o, source_file *source)
{
    list dependency_files = {0};
    const char *output = output_for(o, source);
    if (o->last_stage == PTX) {
        emit_ptx(o, source, output, &dependency_files);
    } else {
        compile_for_host(o, source, gpu_header_for(o, source, &dependency_files), output, &dependency_files);
    }
    write_dependencies(o, source, dependency_files);
    o->linker.items[source->link_position] = output;
}

int main(int argc, char **argv)
{
    if (getenv(INSIDE_COOPCC))
        fail("coopcc was started by coopcc; name a real C compiler with --host-compiler or COOP_CC");
    list arguments = {0};
    add_array(&arguments, (const char *const *)argv + 1, (size_t)argc - 1);
    arguments = expand_response_files(arguments);
    if (build_if_cuda(argv[0], arguments)) return EXIT_SUCCESS;
    options o = parse_options(arguments);

    bool has_input = o.source_count || (o.last_stage == LINK && o.has_linker_input);
    if (o.last_stage == PREPROCESS && preprocesses_one_source(&o)) {
        preprocess_source(&o);
        return EXIT_SUCCESS;
    }
    if (o.last_stage == PREPROCESS || (!has_input && o.last_stage == LINK && o.cc_arguments.count))
        become(plain_host_command(&o));
    if (!has_input) fail("there is no source file to compile; see coopcc --help");

    for (size_t i = 0; i < o.source_count; i++) prepare_source(&o, &o.sources[i]);
    if (o.check && o.source_count) require_checking_compiler(&o);
    /* A wrong name is an error even where no file has kernels. */
    if (o.gpu_compiler && !o.check) find_gpu_compiler(&o);

    for (size_t i = 0; i < o.source_count; i++) compile(&o, &o.sources[i]);
    if (o.last_stage == LINK) link_program(&o);
    return EXIT_SUCCESS;
}

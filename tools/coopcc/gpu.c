/* Warnings are left to the host pass, which sees the same kernels: otherwise each would come four times. */
#include "gpu.h"
#include "dependencies.h"
#include "process.h"
#include "ptx.h"
#include "response.h"
#include "tools.h"

#include <string.h>

/* The host's libc, as in -I/usr/include, must not come before the headers that are meant for a GPU. */
static void add_preprocessor_flag(list *command, const char *flag, const char *value)
{
    bool is_search_path = equal(flag, "-I") || equal(flag, "-isystem");
    bool holds_libc = is_search_path && exists(format("%s/stdio.h", value)) && exists(format("%s/unistd.h", value));
    ADD(command, holds_libc ? "-idirafter" : flag, value);
}

static void add_preprocessor_flags(const options *o, const source_file *source, list *command, list *dependency_files)
{
    list flags = preprocessor_flags_for(o, source);
    for (size_t i = 0; i < flags.count; i += 2) add_preprocessor_flag(command, flags.items[i], flags.items[i + 1]);
    add_preprocessor_flag(command, "-I", installed("include"));
    request_dependencies(o, command, dependency_files);
}

static list clang_command(const options *o, const source_file *source, const gpu_image *image, list *dependency_files)
{
    list command = {0};
    ADD(&command, find_gpu_compiler(o).path, "--target=nvptx64-nvidia-cuda",
        format("-march=sm_%d", image->architecture));
    /* The oldest PTX that serves, for the sake of old drivers. Clusters use st.async, which came with 8.1. */
    ADD(&command, image->architecture >= 90 ? "--cuda-feature=+ptx81" : "--cuda-feature=+ptx80");
    ADD(&command, "-O3", "-w", "-S", "-o", image->ptx);
    ADD(&command, "-fconvergent-functions");                 /* or a barrier may be copied into both arms of a branch */
    ADD(&command, "-Xclang", "-no-enable-noundef-analysis"); /* a broadcast's x is set in one thread only */
    add_list(&command, o->language);
    ADD(&command, "-nostdlibinc", "-isystem", installed("include/coop/libc"));
    add_preprocessor_flags(o, source, &command, dependency_files);
    ADD(&command, "-x", "c", source->path);
    return command;
}

/*
 * nvcc splits its arguments at commas and hands them to a shell, so it sees none of the user's. It compiles an empty
 * file. Its preprocessor gets the flags from a response file, and the source as one more -include.
 */
static list nvcc_command(const options *o, const source_file *source, const gpu_image *image, list *dependency_files)
{
    list hidden = {0};
    ADD(&hidden, "-include", "cuda_runtime.h");
    add_preprocessor_flags(o, source, &hidden, dependency_files);
    ADD(&hidden, "-include", source->path);
    const char *flags = temporary("flags"), *empty = temporary("empty.c");
    write_response_file(flags, hidden);
    write_file(empty, "", 0);

    bool fuse = true;
    for (size_t i = 0; i < o->language.count; i++) {
        const char *contract = after(o->language.items[i], "-ffp-contract=");
        if (contract) fuse = !equal(contract, "off");
    }
    list command = {0};
    ADD(&command, find_gpu_compiler(o).path, format("-arch=compute_%d", image->architecture), "-std=c++17", "-w");
    ADD(&command, fuse ? NULL : "--fmad=false", "-Xcompiler", format("@%s", flags));
    ADD(&command, "-ptx", "-o", image->ptx, "-x", "cu", empty);
    return command;
}

static const char *errors_in(const job *pass, const source_file *source, const gpu_image *image)
{
    if (!pass->succeeded) {
        return format("%scoopcc: error: %s failed on %s for sm_%d; is all host code under #if COOP_HOST?\n",
                      read_file(pass->log, NULL), base_name(pass->command.items[0]), source->name, image->architecture);
    }
    const char *symbol = undefined_symbol(read_file(image->ptx, NULL));
    if (!symbol) return NULL;
    return format("coopcc: error: the GPU code of %s uses '%s', which that file does not define for the GPU; define it "
                  "there, with COOP_FN for a function, or put host code under #if COOP_HOST\n",
                  source->name, symbol);
}

gpu_code compile_for_gpu(const options *o, const source_file *source, list *dependency_files)
{
    bool is_clang = find_gpu_compiler(o).kind == CLANG;
    gpu_code code = {.count = o->architecture_count};
    job passes[MOST_ARCHITECTURES] = {0};
    for (size_t i = 0; i < code.count; i++) {
        code.images[i] = (gpu_image){o->architectures[i], temporary("code.ptx"), NULL};
        passes[i].command = (is_clang ? clang_command : nvcc_command)(o, source, &code.images[i], dependency_files);
        passes[i].log = temporary("log");
    }
    run_jobs(passes, code.count);

    for (size_t i = 0; i < code.count && !code.errors; i++) {
        code.errors = errors_in(&passes[i], source, &code.images[i]);
        if (!code.errors && is_clang) hoist_launch_bounds(code.images[i].ptx);
    }
    return code;
}

void assemble_for_gpu(const options *o, gpu_code *code)
{
    const char *ptxas = find_ptxas(o);
    if (!ptxas) return;
    job passes[MOST_ARCHITECTURES] = {0};
    for (size_t i = 0; i < code->count; i++) {
        gpu_image *image = &code->images[i];
        image->cubin = temporary("code.cubin");
        ADD(&passes[i].command, ptxas, format("-arch=sm_%d", image->architecture), "-o", image->cubin, image->ptx);
        passes[i].log = temporary("log");
    }
    run_jobs(passes, code->count);

    for (size_t i = 0; i < code->count && !code->errors; i++) {
        if (passes[i].succeeded) continue;
        const char *log = read_file(passes[i].log, NULL);
        bool ptxas_is_old = strstr(log, "Unsupported .version") || strstr(log, "is not defined for option");
        code->images[i].cubin = NULL;
        if (!ptxas_is_old) {
            code->errors =
                format("%scoopcc: error: ptxas refused the code for sm_%d\n", log, code->images[i].architecture);
        }
    }
}

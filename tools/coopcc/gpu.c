/* Warnings are left to the host pass, which sees the same kernels: otherwise each would come four times. */
#include "gpu.h"
#include "dependencies.h"
#include "explain.h"
#include "long_double.h"
#include "process.h"
#include "ptx.h"
#include "response.h"
#include "static_shared.h"
#include "tools.h"
#include "types.h"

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
    ADD(command, "-DCOOP__PREFIX_ENTRIES");
    if (dependency_files) request_dependencies(o, command, dependency_files);
}

static bool wants_lines(const options *o) { return o->asked_for_lines || o->asked_for_debugging; }

/* This and nvcc_command leave it to the caller to say what is made, and where it goes. */
static list clang_command(const options *o, const source_file *source, const architecture *target,
                          list *dependency_files)
{
    if (target->first_clang) target = architecture_for_clang(target, gpu_clang_version(o));
    list command = {0};
    ADD(&command, find_gpu_compiler(o).path, "--target=nvptx64-nvidia-cuda", format("-march=sm_%s", target->name));
    ADD(&command, format("--cuda-feature=+ptx%d", target->ptx_version), "-O3", "-w", "-fno-crash-diagnostics");
    ADD(&command, wants_lines(o) ? "-gline-directives-only" : NULL);
    give_clang_host_types(o, &command);
    ADD(&command, "-fconvergent-functions");                 /* or a barrier may be copied into both arms of a branch */
    ADD(&command, "-Xclang", "-no-enable-noundef-analysis"); /* a broadcast's x is set in one thread only */
    add_list(&command, o->language);
    ADD(&command, "-nostdlibinc", "-isystem", installed("include/coop/libc"));
    ADD(&command, source->shows_no_math ? "-DCOOP__WITHOUT_MATH" : NULL);
    add_preprocessor_flags(o, source, &command, dependency_files);
    ADD(&command, "-x", "c", source->path);
    return command;
}

/*
 * nvcc splits its arguments at commas and hands them to a shell, so it sees none of the user's. It compiles an empty
 * file. Its preprocessor gets the flags from a response file, and the source as one more -include.
 */
static list nvcc_command(const options *o, const source_file *source, const architecture *target,
                         list *dependency_files)
{
    list command = {0}, hidden = {0};
    ADD(&command, find_gpu_compiler(o).path, format("-arch=compute_%s", target->name), "-std=c++17", "-w");
    ADD(&command, wants_lines(o) ? "-lineinfo" : NULL);
    give_nvcc_host_types(o, &command, &hidden);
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
    ADD(&command, fuse ? NULL : "--fmad=false", "-Xcompiler", format("@%s", flags));
    ADD(&command, "--keep", "--keep-dir", beside(empty, "."), "-x", "cu", empty);
    return command;
}

/* nvcc names the files that it keeps after its input. */
static const char *preprocessed_by_nvcc(const job *pass)
{
    size_t i = 0;
    while (!equal(pass->command.items[i], "cu")) i++;
    return read_file(with_suffix(pass->command.items[i + 1], ".cpp1.ii"), NULL);
}

static job pass_for(const options *o, const source_file *source, const architecture *target, list *dependency_files)
{
    bool is_clang = find_gpu_compiler(o).kind == CLANG;
    return (job){.command = (is_clang ? clang_command : nvcc_command)(o, source, target, dependency_files),
                 .log = temporary("log")};
}

/* clang's back end crashes on a long double, or leaves a call to a library. Its input tells whether that is why. */
static bool computes_with_long_double(const options *o, const source_file *source, const architecture *target)
{
    if (find_gpu_compiler(o).kind != CLANG) return false;
    list command = clang_command(o, source, target, NULL);
    ADD(&command, "-S", "-emit-llvm", "-o", "-");
    const char *code = output_of(command);
    return code && (strstr(code, " fp128 ") || strstr(code, " to fp128"));
}

static const char *errors_in(const options *o, const source_file *source, const job *pass, const gpu_image *image)
{
    gpu_compiler compiler = find_gpu_compiler(o);
    const char *ptx = pass->succeeded ? read_file(image->ptx, NULL) : NULL;
    const char *symbol = ptx ? undefined_symbol(ptx) : NULL;
    if ((!ptx || symbol) && computes_with_long_double(o, source, image->architecture))
        return format("coopcc: error: the GPU code of %s computes with long double, which a GPU lacks; use double\n",
                      source->name);
    if (!ptx) {
        const char *messages = read_file(pass->log, NULL);
        if (strstr(messages, "Symbol name with unsupported characters"))
            return format("coopcc: error: the GPU code of %s has a name outside ASCII, which PTX does not allow\n",
                          source->name);
        return format("%scoopcc: error: %s failed on %s for sm_%s%s\n", messages, base_name(compiler.path),
                      source->name, image->architecture->name, advice_for(compiler.kind, messages));
    }
    if (symbol) {
        return format(
            "coopcc: error: the GPU code of %s uses '%s', which that file does not define for the GPU; define it "
            "there, with COOP_FN for a function, or put host code under #if COOP_HOST\n",
            source->name, symbol);
    }
    if (compiler.kind == NVCC && has_long_double_member(preprocessed_by_nvcc(pass))) {
        return format(
            "coopcc: error: a struct or union in %s holds a long double, which nvcc lays out otherwise than the host; "
            "use double, or put the type under #if COOP_HOST\n",
            source->name);
    }
    return NULL;
}

/* Makes a compiler's PTX fit to be loaded. Returns the reason if it cannot be. */
static const char *finish_ptx(const options *o, const source_file *source, const gpu_image *image)
{
    if (find_gpu_compiler(o).kind == CLANG) hoist_launch_bounds(image->ptx);
    align_for_bulk_copies(image->ptx);
    const char *taken = restore_kernel_names(image->ptx);
    if (taken) {
        return format(
            "coopcc: error: the name '%s' is taken by a function or variable in the GPU code of %s; rename the kernel\n",
            taken, source->name);
    }
    size_t bytes = 0;
    const char *kernel = kernel_with_too_much_shared(read_file(image->ptx, NULL), &bytes);
    if (!kernel) return NULL;
    return format(
        "coopcc: error: the kernel %s in %s has %zu bytes of static shared memory for sm_%s, coop's own scratch included, "
        "and the limit is %d (48 KiB); put large arrays in dynamic shared memory, with shared_bytes and coop_dynamic_shared\n",
        kernel, source->name, bytes, image->architecture->name, MOST_STATIC_SHARED_BYTES);
}

static gpu_code run_passes(const options *o, const source_file *source, list *dependency_files)
{
    gpu_code code = {.count = o->architectures.count};
    job passes[MOST_ARCHITECTURES] = {0};
    for (size_t i = 0; i < code.count; i++) {
        code.images[i] = (gpu_image){o->architectures.items[i], temporary("code.ptx"), NULL};
        passes[i] = pass_for(o, source, code.images[i].architecture, dependency_files);
        ADD(&passes[i].command, find_gpu_compiler(o).kind == CLANG ? "-S" : "-ptx", "-o", code.images[i].ptx);
    }
    run_jobs(passes, code.count);

    for (size_t i = 0; i < code.count && !code.errors; i++) {
        code.errors = errors_in(o, source, &passes[i], &code.images[i]);
        if (!code.errors) code.errors = finish_ptx(o, source, &code.images[i]);
    }
    return code;
}

/* Code that only a GPU pass sees may call math functions after all. */
gpu_code compile_for_gpu(const options *o, const source_file *source, list *dependency_files)
{
    list first_dependencies = {0};
    gpu_code code = run_passes(o, source, &first_dependencies);
    if (!code.errors || !strstr(code.errors, "coop__math_was_left_out")) {
        add_list(dependency_files, first_dependencies);
        return code;
    }
    source_file with_math = *source;
    with_math.shows_no_math = false;
    return run_passes(o, &with_math, dependency_files);
}

list preprocess_for_gpu(const options *o, const source_file *source)
{
    list texts = {0};
    job passes[MOST_ARCHITECTURES] = {0};
    for (size_t i = 0; i < o->architectures.count; i++) {
        passes[i] = pass_for(o, source, o->architectures.items[i], NULL);
        ADD(&passes[i].command, "-E");
        ADD(&texts, passes[i].log);
    }
    run_jobs(passes, o->architectures.count);
    return texts;
}

/* Where a ptxas is too old for the code, the driver compiles the PTX. */
void assemble_for_gpu(const options *o, gpu_code *code)
{
    const char *ptxas = find_ptxas(o);
    if (!ptxas && o->ptxas_flags.count) note("no ptxas is run, so its options have no effect");
    if (!ptxas) return;
    job passes[MOST_ARCHITECTURES] = {0};
    for (size_t i = 0; i < code->count; i++) {
        gpu_image *image = &code->images[i];
        image->cubin = temporary("code.cubin");
        ADD(&passes[i].command, ptxas, format("-arch=sm_%s", image->architecture->name),
            wants_lines(o) ? "-lineinfo" : NULL);
        add_list(&passes[i].command, o->ptxas_flags);
        ADD(&passes[i].command, "-o", image->cubin, image->ptx);
        passes[i].log = temporary("log");
    }
    run_jobs(passes, code->count);

    for (size_t i = 0; i < code->count && !code->errors; i++) {
        const char *log = read_file(passes[i].log, NULL), *name = code->images[i].architecture->name;
        if (passes[i].succeeded) {
            if (o->ptxas_flags.count) fputs(log, stderr);
            continue;
        }
        code->images[i].cubin = NULL;
        if (strstr(log, "is not defined for option 'gpu-name'")) {
            note("%s does not know sm_%s, so that GPU gets PTX and no machine code", ptxas, name);
        } else if (strstr(log, "any known instruction: 'st.async'")) {
            code->errors =
                "coopcc: error: clusters need the nvcc of CUDA 12.1 or later; use that, or --gpu-arch=75,80\n";
        } else if (!strstr(log, "Unsupported .version")) {
            code->errors = format("%scoopcc: error: ptxas refused the code for sm_%s\n", log, name);
        }
    }
}

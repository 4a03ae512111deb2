/*
 * How long a kernel takes to reach PTX for sm_90, with coop.h and with CUB. The build defines where things are: COOPCC,
 * NVCC, KERNELS (this folder), COOP_INCLUDE, CUDA_INCLUDE and PTX_FILE, which is scratch. HAVE_CLANG is 1 or 0.
 */
#include "../harness/bench.h"

#include <nvrtc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { RUNS = 5 }; /* after the run that is checked, which warms the caches */

static char *read_text(const char *path)
{
    FILE *file = fopen(path, "rb");
    char *text = NULL;
    size_t capacity = 0;
    if (!file || getdelim(&text, &capacity, '\0', file) < 0) bench_fail("cannot read %s", path);
    fclose(file);
    return text;
}

/* Frees the text. */
static void check_ptx(char *ptx)
{
    if (!strstr(ptx, ".entry timed_kernel") || !strstr(ptx, "shfl.sync")) bench_fail("the PTX lacks the kernel");
    free(ptx);
}

static void must(nvrtcResult result)
{
    if (result != NVRTC_SUCCESS) bench_fail("%s", nvrtcGetErrorString(result));
}

static void print_log(nvrtcProgram program)
{
    size_t size;
    must(nvrtcGetProgramLogSize(program, &size));
    char *log = bench_host_alloc(size);
    must(nvrtcGetProgramLog(program, log));
    fputs(log, stderr);
    free(log);
}

static void compile_with_nvrtc(void *source)
{
    const char *options[] = {"-arch=compute_90", "-no-cache", "-I" COOP_INCLUDE, "-I" CUDA_INCLUDE,
                             "-I" CUDA_INCLUDE "/cccl"};
    nvrtcProgram program;
    must(nvrtcCreateProgram(&program, source, "kernel.cu", 0, NULL, NULL));
    nvrtcResult result = nvrtcCompileProgram(program, sizeof options / sizeof *options, options);
    if (result != NVRTC_SUCCESS) print_log(program);
    must(result);

    size_t size;
    must(nvrtcGetPTXSize(program, &size));
    char *ptx = bench_host_alloc(size);
    must(nvrtcGetPTX(program, ptx));
    check_ptx(ptx);
    must(nvrtcDestroyProgram(&program));
}

static double time_nvrtc(const char *path)
{
    char *source = read_text(path);
    compile_with_nvrtc(source);
    double time = bench_time_host(compile_with_nvrtc, source, RUNS);
    free(source);
    return time;
}

static double time_ptx_command(const char *const *command)
{
    remove(PTX_FILE);
    bench_run_command(command);
    check_ptx(read_text(PTX_FILE));
    return bench_time_command(command, RUNS);
}

static double time_clang(const char *path)
{
    const char *command[] = {COOPCC, "--gpu-compiler=clang", "--gpu-arch=90", "--emit-ptx", path, "-o", PTX_FILE, NULL};
    return time_ptx_command(command);
}

static double time_nvcc(const char *path)
{
    const char *command[] = {NVCC,         "-x", "cu", "-arch=compute_90", "-ptx", "-I",
                             COOP_INCLUDE, path, "-o", PTX_FILE,           NULL};
    return time_ptx_command(command);
}

static bool wanted_with_clang(const char *row)
{
    if (!HAVE_CLANG && bench_wanted(row))
        fprintf(stderr, "%s: skipped under clang: there is no clang 19 or later\n", row);
    return HAVE_CLANG && bench_wanted(row);
}

int main(int argc, char **argv)
{
    bench_begin(argc, argv);
    const char *one = "one block reduce", *twenty = "twenty collectives";
    if (bench_wanted("compile_nvrtc")) {
        bench_record("compile_nvrtc", one, "NVRTC", "coop", time_nvrtc(KERNELS "/one.c"));
        bench_record("compile_nvrtc", one, "NVRTC", "CUB, NVRTC", time_nvrtc(KERNELS "/one.cu"));
    }
    if (wanted_with_clang("compile_clang")) {
        bench_record("compile_clang", one, "clang", "coop", time_clang(KERNELS "/one.c"));
        bench_record("compile_clang", one, "clang", "CUB, nvcc", time_nvcc(KERNELS "/one.cu"));
    }
    if (bench_wanted("compile_twenty")) {
        bench_record("compile_twenty", twenty, "NVRTC", "coop", time_nvrtc(KERNELS "/twenty.c"));
        bench_record("compile_twenty", twenty, "NVRTC", "CUB, NVRTC", time_nvrtc(KERNELS "/twenty.cu"));
        bench_record("compile_twenty", twenty, "nvcc", "coop", time_nvcc(KERNELS "/twenty.c"));
        double cub = time_nvcc(KERNELS "/twenty.cu");
        bench_record("compile_twenty", twenty, "nvcc", "CUB, nvcc", cub);
        if (wanted_with_clang("compile_twenty")) {
            bench_record("compile_twenty", twenty, "clang", "coop", time_clang(KERNELS "/twenty.c"));
            bench_record("compile_twenty", twenty, "clang", "CUB, nvcc", cub);
        }
    }
    return bench_end();
}

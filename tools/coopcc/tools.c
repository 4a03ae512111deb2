#include "tools.h"
#include "process.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

enum { OLDEST_CLANG = 19, NEWEST_CLANG_SOUGHT = 40 };

static const char *resolve(const char *path) { return path ? realpath(path, allocate(PATH_MAX, 1)) : NULL; }

static const char *own_path(void)
{
    const char *path = resolve("/proc/self/exe");
    if (!path) path = resolve((const char *)getauxval(AT_EXECFN)); // NOLINT(performance-no-int-to-ptr)
    if (!path) fail("cannot find coopcc's own executable: %s", strerror(errno));
    return path;
}

const char *installed(const char *relative_path)
{
    const char *expected = beside(own_path(), format("../%s", relative_path));
    const char *path = resolve(expected);
    if (!path) fail("%s is missing; coopcc's bin, include and lib folders must stay side by side", expected);
    return path;
}

static bool is_program(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

const char *find_program(const char *name)
{
    if (strchr(name, '/')) return is_program(name) ? name : NULL;
    const char *folders = getenv("PATH");
    for (const char *folder = folders ? folders : "/usr/bin:/bin"; folder;) {
        int length = (int)strcspn(folder, ":");
        const char *path = length ? format("%.*s/%s", length, folder, name) : format("./%s", name);
        const char *target = is_program(path) ? resolve(path) : NULL;
        if (target && !equal(target, own_path())) return path;
        folder = folder[length] ? folder + length + 1 : NULL;
    }
    return NULL;
}

const char *host_compiler(const options *o)
{
    static const char *found;
    if (found) return found;

    /* CC is no guide: in a build that uses coopcc, that is coopcc. */
    const char *name = o->host_compiler ? o->host_compiler : getenv("COOP_CC");
    if (name && *name) {
        found = find_program(name);
        if (!found) fail("the host compiler '%s' was not found; it must be one program, and not coopcc", name);
    }
    if (!found) found = find_program("cc");
    if (!found) found = find_program("gcc");
    if (!found) found = find_program("clang");
    if (!found) fail("there is no cc, gcc or clang on the PATH; name a C compiler with --host-compiler or COOP_CC");
    return found;
}

static const char *ask(const char *program, const char *question)
{
    list command = {0};
    ADD(&command, program, question);
    const char *answer = output_of(command);
    return answer ? answer : "";
}

/* Only the flags that can change a predefined macro are given, since others may write files or print. */
static const char *host_macros(const options *o)
{
    static const char *const with_value[] = {"-target", "--sysroot", "-specs", NULL};
    static const char *const alone[] = {"-m*",
                                        "-std=*",
                                        "-ansi",
                                        "--target=*",
                                        "--sysroot=*",
                                        "-specs=*",
                                        "-fsigned-char",
                                        "-fno-signed-char",
                                        "-funsigned-char",
                                        "-fno-unsigned-char",
                                        "-fshort-wchar",
                                        "-fno-short-wchar",
                                        NULL};
    list command = {0};
    ADD(&command, host_compiler(o));
    for (size_t i = 0; i < o->common.count; i++) {
        const char *const *flag = &o->common.items[i];
        if (is_one_of(*flag, with_value)) ADD(&command, flag[0], flag[1]);
        if (is_one_of(*flag, alone)) ADD(&command, *flag);
    }
    const char *probe = temporary("probe.c");
    static const char text[] = "#if __has_include(<features.h>)\n#include <features.h>\n#endif\n";
    write_file(probe, text, strlen(text));
    ADD(&command, "-E", "-dM", "-w", probe);
    job task = {.command = command, .log = temporary("macros")};
    run_jobs(&task, 1);
    const char *output = read_file(task.log, NULL);
    if (task.succeeded) return output;
    fputs(output, stderr);
    exit(EXIT_FAILURE);
}

const char *host_macro(const options *o, const char *name)
{
    static const char *macros;
    if (!macros) macros = host_macros(o);
    const char *start = format("#define %s ", name), *line = strstr(macros, start);
    if (!line) return NULL;
    const char *value = line + strlen(start);
    return format("%.*s", (int)strcspn(value, "\n"), value);
}

long host_number(const options *o, const char *name)
{
    const char *value = host_macro(o, name);
    return value ? strtol(value, NULL, 0) : 0;
}

bool host_compiler_is_clang(const options *o) { return host_macro(o, "__clang__") != NULL; }

static bool is_new_enough(const char *clang) { return strtol(ask(clang, "-dumpversion"), NULL, 10) >= OLDEST_CLANG; }

static const char *find_clang(void)
{
    for (int version = NEWEST_CLANG_SOUGHT; version >= OLDEST_CLANG; version--) {
        const char *path = find_program(format("clang-%d", version));
        if (path) return path;
    }
    const char *path = find_program("clang");
    return path && is_new_enough(path) ? path : NULL;
}

static gpu_compiler named_gpu_compiler(const char *name)
{
    if (equal(name, "none")) return (gpu_compiler){NO_GPU_COMPILER, NULL};
    if (equal(name, "clang")) {
        const char *path = find_clang();
        if (!path) fail("--gpu-compiler=clang: there is no clang %d or later on the PATH", OLDEST_CLANG);
        return (gpu_compiler){CLANG, path};
    }

    bool is_nvcc = strstr(base_name(name), "nvcc") != NULL;
    if (!is_nvcc && !strstr(base_name(name), "clang"))
        fail("--gpu-compiler=%s: give clang, nvcc, none, or the path of a clang or an nvcc", name);
    const char *path = find_program(name);
    if (!path) fail("--gpu-compiler=%s: that program was not found", name);
    if (!is_nvcc && !is_new_enough(path)) fail("--gpu-compiler=%s: coop needs clang %d or later", name, OLDEST_CLANG);
    return (gpu_compiler){is_nvcc ? NVCC : CLANG, path};
}

static gpu_compiler any_gpu_compiler(void)
{
    const char *path = find_clang();
    if (path) return (gpu_compiler){CLANG, path};
    path = find_program("nvcc");
    if (path) return (gpu_compiler){NVCC, path};
    note(
        "found neither clang %d or later nor nvcc, so kernels are built for the CPU alone (--gpu-compiler=none hides this)",
        OLDEST_CLANG);
    return (gpu_compiler){NO_GPU_COMPILER, NULL};
}

gpu_compiler find_gpu_compiler(const options *o)
{
    static bool searched;
    static gpu_compiler found;
    if (!searched) found = o->gpu_compiler ? named_gpu_compiler(o->gpu_compiler) : any_gpu_compiler();
    searched = true;
    return found;
}

long gpu_clang_version(const options *o)
{
    static long version;
    if (!version) version = strtol(ask(find_gpu_compiler(o).path, "-dumpversion"), NULL, 10);
    return version;
}

const char *find_ptxas(const options *o)
{
    if (o->ptxas) {
        if (equal(o->ptxas, "none")) return NULL;
        const char *path = find_program(o->ptxas);
        if (!path) fail("--ptxas=%s: that program was not found", o->ptxas);
        return path;
    }
    gpu_compiler compiler = find_gpu_compiler(o);
    const char *own = compiler.kind == NVCC ? find_program(beside(compiler.path, "ptxas")) : NULL;
    return own ? own : find_program("ptxas");
}

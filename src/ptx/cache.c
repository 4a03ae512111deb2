/*
 * Compiles a kernel's C, and keeps the result in $XDG_CACHE_HOME/coop.
 *
 * A file there is named by the hash of its C, the compiler and coop's version. It is a shared object, followed by that
 * text and by a hash of the whole, and it is used only if both are right. It gets its name by a rename, so that other
 * processes see all of it or nothing. Where the cache cannot be written, the work is done in a temporary folder.
 */
#include "kernel.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    char text[PATH_MAX];
} path;

/* One that is too long is empty, and so names nothing. */
__attribute__((format(printf, 1, 2))) static path path_of(const char *format, ...)
{
    path result;
    va_list arguments;
    va_start(arguments, format);
    if (vsnprintf(result.text, sizeof result.text, format, arguments) >= PATH_MAX) result.text[0] = '\0';
    va_end(arguments);
    return result;
}

static const char *setting(const char *name, const char *otherwise)
{
    const char *value = getenv(name);
    return value && *value ? value : otherwise;
}

static path cache_folder(void)
{
    const char *root = setting("XDG_CACHE_HOME", NULL), *home = setting("HOME", NULL);
    if (!root && !home) return (path){""};
    path parent = root ? path_of("%s", root) : path_of("%s/.cache", home), folder = path_of("%s/coop", parent.text);
    mkdir(parent.text, S_IRWXU);
    mkdir(folder.text, S_IRWXU);
    return folder;
}

/* The caller frees it. */
static char *read_file(const char *name, size_t *bytes)
{
    struct stat status;
    FILE *file = stat(name, &status) == 0 && S_ISREG(status.st_mode) ? fopen(name, "rbe") : NULL;
    if (!file) return NULL;
    char *contents = malloc((size_t)status.st_size + 1);
    if (contents) *bytes = fread(contents, 1, (size_t)status.st_size, file);
    fclose(file);
    return contents;
}

static bool append(const char *name, const void *data, size_t bytes)
{
    FILE *file = fopen(name, "abe");
    if (!file) return false;
    bool written = fwrite(data, 1, bytes, file) == bytes;
    return !fclose(file) && written;
}

static bool seal(const char *object, const char *text)
{
    size_t bytes = 0;
    char *contents = append(object, text, strlen(text)) ? read_file(object, &bytes) : NULL;
    uint64_t hash = coop__hash_bytes(contents, bytes);
    free(contents);
    return bytes && append(object, &hash, sizeof hash);
}

static bool is_sound(const char *object, const char *text)
{
    size_t bytes = 0, length = strlen(text);
    char *contents = read_file(object, &bytes);
    bool sound = contents && bytes > length + sizeof(uint64_t);
    if (sound) {
        bytes -= sizeof(uint64_t);
        uint64_t hash = coop__hash_bytes(contents, bytes);
        sound =
            memcmp(contents + bytes, &hash, sizeof hash) == 0 && memcmp(contents + bytes - length, text, length) == 0;
    }
    free(contents);
    return sound;
}

static bool load(ptx_kernel *kernel, const char *object)
{
    void *library = dlopen(object, RTLD_NOW | RTLD_LOCAL), *entry = library ? dlsym(library, "f0") : NULL;
    memcpy((void *)&kernel->entry, (const void *)&entry, sizeof entry);
    return entry;
}

/*
 * Optimizing takes more than linear time in a function's size, and about ten times as long as not doing so. Most of a
 * checked kernel's time goes into the checker anyway.
 */
static const char *optimization_for(const ptx_kernel *kernel)
{
    enum { MOST_OPTIMIZED_INSTRUCTIONS = 2000 };
    return kernel->instructions <= MOST_OPTIMIZED_INSTRUCTIONS ? "-O1" : "-O0";
}

static coop_status run_compiler(const ptx_kernel *kernel, const char *compiler, const char *source, const char *object)
{
    const char *arguments[] = {compiler,
                               optimization_for(kernel),
                               "-fwrapv",
                               "-fno-strict-aliasing",
                               "-ffp-contract=off",
                               "-fno-math-errno",
                               "-fstack-clash-protection",
                               "-w",
                               "-pipe",
                               "-fPIC",
                               "-shared",
                               "-nostartfiles",
                               "-o",
                               object,
                               source,
                               "-lm",
                               NULL};
    pid_t child = 0;
    int status = 0, error = posix_spawnp(&child, compiler, NULL, NULL, (char *const *)arguments, environ);
    if (error)
        return coop__fail(COOP_FAILED, "cannot run the C compiler `%s` for kernel %s: %s; name one with COOP_CC",
                          compiler, kernel->descriptor.name, strerror(error));
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
    if (!status) return COOP_OK;
    return coop__fail(COOP_FAILED, "the C compiler `%s` failed on kernel %s", compiler, kernel->descriptor.name);
}

/* Works in a new folder within `parent`. `published` is null where the result is for this process alone. */
static coop_status build(ptx_kernel *kernel, const char *compiler, const char *text, const char *parent,
                         const char *published)
{
    static unsigned builds; /* the loader knows an object by its path, and a folder's name may come again */
    path folder = path_of("%s/coop-XXXXXX", parent);
    if (!mkdtemp(folder.text))
        return coop__fail(COOP_FAILED, "cannot make a folder in %s to compile a kernel: %s", parent, strerror(errno));
    path source = path_of("%s/kernel.c", folder.text), object = path_of("%s/kernel%u.so", folder.text, builds++);
    coop_status status = append(source.text, text, strlen(text))
                             ? run_compiler(kernel, compiler, source.text, object.text)
                             : coop__fail(COOP_FAILED, "cannot write %s: %s", source.text, strerror(errno));
    bool is_sealed = !status && published && seal(object.text, text);
    if (!status && !load(kernel, object.text))
        status = coop__fail(COOP_FAILED, "cannot load kernel %s: %s", kernel->descriptor.name, dlerror());
    if (!status && is_sealed) rename(object.text, published);
    unlink(object.text);
    unlink(source.text);
    rmdir(folder.text);
    return status;
}

coop_status coop__ptx_compile(ptx_kernel *kernel)
{
    if (kernel->entry) return COOP_OK;
    const char *compiler = setting("COOP_CC", "cc");
    char *text = NULL;
    if (asprintf(&text, "/* coop %d, compiler %016llx */\n%s", COOP_VERSION,
                 (unsigned long long)coop__hash_bytes(compiler, strlen(compiler)), kernel->source)
        < 0)
        return coop__fail(COOP_NO_MEMORY, "there is no memory left to compile %s", kernel->descriptor.name);

    path folder = cache_folder();
    path object = path_of("%s/%016llx.so", folder.text, (unsigned long long)coop__hash_bytes(text, strlen(text)));
    bool is_cached = folder.text[0]
                     && ((is_sound(object.text, text) && load(kernel, object.text))
                         || build(kernel, compiler, text, folder.text, object.text) == COOP_OK);
    coop_status status = is_cached ? COOP_OK : build(kernel, compiler, text, setting("TMPDIR", "/tmp"), NULL);
    free(text);
    if (status) return status;
    free(kernel->source);
    kernel->source = NULL;
    return COOP_OK;
}

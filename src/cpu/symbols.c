/* From an instruction to the user's source line, by way of addr2line. */
#include "report.h"

#include "runtime/locks.h"

#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <search.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <execinfo.h>
#endif

typedef struct {
    uintptr_t pc;
    phrase path, address;       /* as addr2line wants them */
    unsigned long long unloads; /* after one, the path may name another file */
} code_object;

/* Under qemu or valgrind, /proc/PID/exe is the tool. It serves only for a program whose file is gone. */
static phrase program_path(void)
{
    char *path = realpath("/proc/self/exe", NULL);
    phrase found = coop__phrase("%s", path ? path : "");
    if (!path || strcmp(found.text, path) != 0) found = coop__phrase("/proc/%ld/exe", (long)getpid());
    free(path);
    return found;
}

static int match_object(struct dl_phdr_info *info, size_t size, void *data)
{
    (void)size;
    code_object *object = data;
    uintptr_t address = object->pc - info->dlpi_addr;
    for (int i = 0; i < info->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &info->dlpi_phdr[i];
        if (segment->p_type != PT_LOAD || address - segment->p_vaddr >= segment->p_memsz) continue;
        object->path = *info->dlpi_name ? coop__phrase("%s", info->dlpi_name) : program_path();
        object->unloads = info->dlpi_subs;
        object->address = coop__phrase("%#llx", (unsigned long long)address);
        return 1;
    }
    return 0;
}

/* Its output is one "file:line" for each inlined frame, innermost first. Null if no such program starts. */
static FILE *start_addr2line(code_object *object, pid_t *child)
{
    static const char *const programs[] = {"addr2line", "llvm-addr2line"};
    int ends[2];
    if (pipe2(ends, O_CLOEXEC)) return NULL;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    bool started = false;
    for (size_t i = 0; i < sizeof programs / sizeof *programs && !started; i++) {
        char *arguments[] = {(char *)programs[i], "-i", "-e", object->path.text, object->address.text, NULL};
        started = posix_spawnp(child, programs[i], &actions, NULL, arguments, environ) == 0;
    }
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    FILE *output = started ? fdopen(ends[0], "r") : NULL;
    if (!output) close(ends[0]);
    return output;
}

static bool starts_with(const char *text, const char *prefix) { return strncmp(text, prefix, strlen(prefix)) == 0; }

/* nvcc names its own headers by way of its bin folder, but CCCL's, which are system headers, by their real path. */
bool coop__is_library_file(const char *path)
{
    static const char *const marks[] = {"include/coop/", "/bin/../targets/", "/bin/../include/", "/include/cccl/",
                                        "/include/c++/", ".cudafe1.",
                                        /* NVIDIA's headers also come in wheels, and in copies of its repository. */
                                        "/nvidia/cu13/include/", "include/cub/", "include/thrust/", "include/cuda/__",
                                        "include/cuda/std/", "cub/cub/", "thrust/thrust/", "libcudacxx/include/"};
    for (size_t i = 0; i < sizeof marks / sizeof *marks; i++)
        if (strstr(path, marks[i])) return true;
    size_t src = sizeof __FILE__ - sizeof "cpu/symbols.c"; /* the length of the path of coop's src/ */
    return starts_with(path, "/usr/local/cuda") || starts_with(path, "/usr/include/")
           || (src && strncmp(path, __FILE__, src) == 0);
}

/* Debug information has whole paths. The kernel's own file gets the name that the compiler's messages gave it. */
static const char *as_compiled(const coop__kernel *kernel, const char *path)
{
    size_t length = strlen(path), given = strlen(kernel->file);
    bool same = length > given && path[length - given - 1] == '/' && strcmp(path + length - given, kernel->file) == 0;
    return same ? kernel->file : path;
}

typedef enum { IN_USER_CODE, IN_LIBRARY, NO_LINES, NO_TOOL } lookup;

static lookup read_frames(FILE *frames, phrase *place)
{
    lookup result = NO_LINES;
    char frame[4096];
    while (fgets(frame, sizeof frame, frames)) {
        char *colon = strrchr(frame, ':');
        long line = colon ? strtol(colon + 1, NULL, 10) : 0;
        if (result == IN_USER_CODE || line <= 0) continue;
        *colon = '\0';
        result = coop__is_library_file(frame) ? IN_LIBRARY : IN_USER_CODE;
        if (result == IN_USER_CODE) *place = coop__phrase("%s:%ld", frame, line);
    }
    return result;
}

static lookup run_addr2line(code_object *object, phrase *place)
{
    pid_t child = 0;
    FILE *frames = start_addr2line(object, &child);
    if (!frames) return NO_TOOL;
    lookup result = read_frames(frames, place);
    fclose(frames);
    while (waitpid(child, NULL, 0) < 0 && errno == EINTR) continue;
    return result;
}

typedef struct {
    phrase key, place;
    lookup result;
} known_line;

static void *tree; /* of known lines */

static int compare_known(const void *a, const void *b)
{
    return strcmp(((const known_line *)a)->key.text, ((const known_line *)b)->key.text);
}

/* Starting a process is slow, so the answers are kept. PATH decides who gives them. The caller holds LOCK_SYMBOLS. */
static known_line find_line(code_object *object)
{
    const char *search = getenv("PATH");
    known_line line = {.key = coop__phrase("%llu %s %s %s", object->unloads, object->address.text, object->path.text,
                                           search ? search : "")};
    known_line *const *found = (known_line *const *)tfind(&line, &tree, compare_known);
    if (found) line = **found;
    if (!found) line.result = run_addr2line(object, &line.place);
    known_line *kept = found || line.result == NO_TOOL ? NULL : malloc(sizeof *kept);
    if (kept && !tsearch(memcpy(kept, &line, sizeof line), &tree, compare_known)) free(kept);
    return line;
}

COOP__AT_UNLOAD static void forget_lines(void)
{
    coop__lock(LOCK_SYMBOLS);
    tdestroy(tree, free);
    tree = NULL;
    coop__unlock(LOCK_SYMBOLS);
}

static lookup look_up(const coop__kernel *kernel, const void *pc, phrase *place)
{
    code_object object = {.pc = (uintptr_t)pc}, home = {.pc = (uintptr_t)kernel->thread};
    if (!dl_iterate_phdr(match_object, &object) || !dl_iterate_phdr(match_object, &home)
        || strcmp(object.path.text, home.path.text) != 0)
        return NO_LINES;
    known_line line = find_line(&object);
    if (line.result != IN_USER_CODE) return line.result;
    char *colon = strrchr(line.place.text, ':');
    if (colon) *colon = '\0';
    *place = coop__phrase("%s:%s", as_compiled(kernel, line.place.text), colon ? colon + 1 : "");
    return IN_USER_CODE;
}

source_place coop__locate(const coop__kernel *kernel, code_origin origin)
{
    coop__site site = origin.site;
    source_place place = {coop__phrase("%s:%d", site ? site->file : kernel->file, site ? site->line : kernel->line),
                          false, NULL};
    coop__lock(LOCK_SYMBOLS); /* a fork meanwhile would also copy the loader's lock, or the pipe's writing end */
    lookup result = origin.pc ? look_up(kernel, origin.pc, &place.name) : IN_LIBRARY;
    coop__unlock(LOCK_SYMBOLS);
    place.is_exact = result == IN_USER_CODE;
    if (result == NO_TOOL)
        place.caveat = "the line given is the thread's last coop call, or its kernel: install addr2line (binutils) "
                       "for the exact one";
    if (result == NO_LINES)
        place.caveat = "the line given is the thread's last coop call, or its kernel: the instruction has no line "
                       "information (-g gives it, and stripping removes it)";
    return place;
}

call_chain coop__callers(void)
{
    call_chain callers = {0};
#ifdef __GLIBC__
    callers.count = backtrace(callers.frames, sizeof callers.frames / sizeof *callers.frames);
#endif
    return callers;
}

source_place coop__locate_caller(const call_chain *callers)
{
    for (int i = 0; i < callers->count; i++) {
        code_object object = {.pc = (uintptr_t)callers->frames[i] - 1};
        coop__lock(LOCK_SYMBOLS);
        known_line line =
            dl_iterate_phdr(match_object, &object) ? find_line(&object) : (known_line){.result = NO_LINES};
        coop__unlock(LOCK_SYMBOLS);
        if (line.result == IN_USER_CODE) return (source_place){line.place, true, NULL};
    }
    return (source_place){coop__phrase("%s", program_invocation_short_name), false,
                          "the line of the host's code is not known: that needs addr2line (binutils), and -g"};
}

#include "support.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void report(const char *kind, const char *message, va_list arguments)
{
    fprintf(stderr, "coopcc: %s: ", kind);
    vfprintf(stderr, message, arguments);
    fputc('\n', stderr);
}

void fail(const char *message, ...)
{
    va_list arguments;
    va_start(arguments, message);
    report("error", message, arguments);
    va_end(arguments);
    exit(EXIT_FAILURE);
}

void note(const char *message, ...)
{
    va_list arguments;
    va_start(arguments, message);
    report("note", message, arguments);
    va_end(arguments);
}

typedef union allocation {
    union allocation *previous;
    max_align_t alignment;
} allocation;

void *allocate(size_t count, size_t size)
{
    static allocation *volatile last; /* keeps all of them in reach, so that leak checkers stay quiet */
    allocation *block = count <= (SIZE_MAX - sizeof *block) / size ? calloc(1, sizeof *block + count * size) : NULL;
    if (!block) fail("out of memory");
    block->previous = last;
    last = block;
    return block + 1;
}

char *format(const char *pattern, ...)
{
    va_list arguments;
    va_start(arguments, pattern);
    int length = vsnprintf(NULL, 0, pattern, arguments);
    va_end(arguments);
    if (length < 0) fail("an argument is too long");

    char *text = allocate((size_t)length + 1, 1);
    va_start(arguments, pattern);
    vsnprintf(text, (size_t)length + 1, pattern, arguments);
    va_end(arguments);
    return text;
}

bool equal(const char *a, const char *b) { return strcmp(a, b) == 0; }

const char *after(const char *text, const char *prefix)
{
    size_t length = strlen(prefix);
    return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

bool is_one_of(const char *text, const char *const *words)
{
    for (; *words; words++) {
        size_t stem = strcspn(*words, "*");
        if (strncmp(text, *words, stem) == 0 && ((*words)[stem] || !text[stem])) return true;
    }
    return false;
}

void add_array(list *to, const char *const *items, size_t count)
{
    if (to->count + count >= to->capacity) {
        to->capacity = 2 * (to->count + count + 1);
        const char **grown = (const char **)allocate(to->capacity, sizeof *grown);
        for (size_t i = 0; i < to->count; i++) grown[i] = to->items[i];
        to->items = grown;
    }
    for (size_t i = 0; i < count; i++) {
        if (items[i]) to->items[to->count++] = items[i];
    }
}

void add_list(list *to, list from) { add_array(to, from.items, from.count); }

const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *suffix_of(const char *path)
{
    const char *dot = strrchr(base_name(path), '.');
    return dot ? dot : path + strlen(path);
}

char *with_suffix(const char *path, const char *suffix)
{
    return format("%.*s%s", (int)(suffix_of(path) - path), path, suffix);
}

char *beside(const char *path, const char *name) { return format("%.*s%s", (int)(base_name(path) - path), path, name); }

bool exists(const char *path) { return access(path, F_OK) == 0; }

char *read_file(const char *path, size_t *bytes)
{
    bool is_standard = equal(path, "-");
    FILE *file = is_standard ? stdin : fopen(path, "rb");
    if (!file) fail("cannot read %s: %s", path, strerror(errno));

    size_t length = 0, capacity = 1 << 16;
    char *text = allocate(capacity + 1, 1);
    while ((length += fread(text + length, 1, capacity - length, file)) == capacity) {
        capacity *= 4;
        text = memcpy(allocate(capacity + 1, 1), text, length);
    }
    if (ferror(file)) fail("cannot read %s: %s", path, strerror(errno));
    if (!is_standard) fclose(file);
    if (bytes) *bytes = length;
    return text;
}

FILE *create_file(const char *path)
{
    FILE *file = equal(path, "-") ? fdopen(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0), "wb") : fopen(path, "wb");
    if (!file) fail("cannot write %s: %s", path, strerror(errno));
    return file;
}

void close_file(FILE *file, const char *path)
{
    bool failed = ferror(file);
    if (fclose(file) != 0 || failed) fail("cannot write %s: %s", path, strerror(errno));
}

void write_file(const char *path, const char *text, size_t bytes)
{
    FILE *file = create_file(path);
    fwrite(text, 1, bytes, file);
    close_file(file, path);
}

#include "ptx.h"
#include "support.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char bounds_marker[] = "// coop.bounds ";

static void write_bounds(FILE *file, const char *marker)
{
    char *end = NULL;
    long threads = strtol(marker + strlen(bounds_marker), &end, 10);
    long blocks = strtol(end, NULL, 10);
    fprintf(file, "\n.maxntid %ld, 1, 1", threads);
    if (blocks > 0) fprintf(file, "\n.minnctapersm %ld", blocks);
}

void hoist_launch_bounds(const char *path)
{
    const char *rest = read_file(path, NULL);
    FILE *file = create_file(path);
    for (const char *entry = strstr(rest, ".entry "), *next = NULL; entry; entry = next) {
        next = strstr(entry + 1, ".entry ");
        const char *body = strstr(entry, "\n{");
        const char *marker = body ? strstr(body, bounds_marker) : NULL;
        if (!marker || (next && marker > next)) continue;
        fwrite(rest, 1, (size_t)(body - rest), file);
        write_bounds(file, marker);
        rest = body;
    }
    fputs(rest, file);
    close_file(file, path);
}

static bool may_take_bulk_copies(const char *declaration)
{
    enum { LEAST_BYTES = 1024 };
    const char *name = declared_name(declaration), *size = declaration + strcspn(declaration, "[;");
    if (equal(name, "coop__dynamic_storage")) return true;
    return strstr(name, "coop__storage_") && *size == '[' && strtol(size + 1, NULL, 10) >= LEAST_BYTES;
}

void align_for_bulk_copies(const char *path)
{
    static const char plain[] = ".shared .align 16 ";
    const char *rest = read_file(path, NULL);
    if (!strstr(rest, "cp.async.bulk")) return;
    FILE *file = create_file(path);
    for (const char *at = NULL; (at = strstr(rest, plain)); rest = at + strlen(plain)) {
        fwrite(rest, 1, (size_t)(at - rest), file);
        fputs(may_take_bulk_copies(at) ? ".shared .align 128 " : plain, file);
    }
    fputs(rest, file);
    close_file(file, path);
}

bool is_name_character(char c) { return isalnum((unsigned char)c) || c == '_' || c == '$'; }

const char *declared_name(const char *declaration)
{
    const char *result = after(declaration, ".func");
    if (result) {
        result += strspn(result, " \t");
        declaration = *result == '(' ? result + strcspn(result, ")") : result;
    }
    const char *end = declaration + strcspn(declaration, "([;=\n");
    while (end > declaration && !is_name_character(end[-1])) end--;
    const char *start = end;
    while (start > declaration && is_name_character(start[-1])) start--;
    return format("%.*s", (int)(end - start), start);
}

const char *undefined_symbol(const char *ptx)
{
    static const char keyword[] = "\n.extern ";
    static const char *const in_driver[] = {"vprintf", "__assertfail", "malloc", "free", NULL};
    for (const char *line = strstr(ptx, keyword); line; line = strstr(line + 1, keyword)) {
        const char *declaration = line + strlen(keyword);
        if (after(declaration, ".shared")) continue; /* dynamic shared memory */
        const char *name = declared_name(declaration);
        if (!is_one_of(name, in_driver)) return name;
    }
    return NULL;
}

static const char entry_prefix[] = "coop__entry__";

/* The names of the functions and variables at file scope, where lines are not indented. */
static list other_symbols(const char *ptx)
{
    static const char *const kinds[] = {".func*", ".global *", ".const *", ".shared *", NULL};
    static const char *const linkages[] = {".visible *", ".extern *", ".weak *", ".common *", NULL};
    list names = {0};
    for (const char *line = strstr(ptx, "\n."); line; line = strstr(line + 1, "\n.")) {
        const char *text = is_one_of(line + 1, linkages) ? strchr(line, ' ') + 1 : line + 1;
        const char *name = is_one_of(text, kinds) ? declared_name(text) : NULL;
        ADD(&names, name);
    }
    ADD(&names, "WARP_SZ", "_");
    return names;
}

const char *restore_kernel_names(const char *path)
{
    const char *rest = read_file(path, NULL);
    list taken = other_symbols(rest);
    for (const char *entry = strstr(rest, ".entry "); entry; entry = strstr(entry + 1, ".entry ")) {
        const char *name = after(declared_name(entry), entry_prefix);
        if (name && is_one_of(name, taken.items)) return name;
    }

    /* The prefix also starts the names of the entry's parameters. Inside a longer name it can stay. */
    FILE *file = create_file(path);
    for (const char *at = strstr(rest, entry_prefix); at; at = strstr(at + 1, entry_prefix)) {
        if (is_name_character(at[-1])) continue;
        fwrite(rest, 1, (size_t)(at - rest), file);
        rest = at + strlen(entry_prefix);
    }
    fputs(rest, file);
    close_file(file, path);
    return NULL;
}

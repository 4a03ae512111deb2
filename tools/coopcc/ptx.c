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

static bool is_name_character(char c) { return isalnum((unsigned char)c) || c == '_' || c == '$'; }

/* Of ".func (.param .b32 result) name(...);" or ".global .align 4 .b8 name[8];". */
static const char *declared_name(const char *declaration)
{
    const char *result = after(declaration, ".func");
    if (result) {
        result += strspn(result, " \t");
        declaration = *result == '(' ? result + strcspn(result, ")") : result;
    }
    const char *end = declaration + strcspn(declaration, "([;\n");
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

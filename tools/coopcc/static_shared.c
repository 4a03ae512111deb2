#include "static_shared.h"
#include "ptx.h"
#include "support.h"

#include <stdlib.h>
#include <string.h>

/* A function's definition, or a variable in shared memory. */
typedef struct symbol {
    const char *name;
    const char *body, *end;  /* a function's */
    size_t bytes, alignment; /* a variable's */
    bool is_kernel;
    const struct symbol *reached_from; /* the last kernel that was found to use it */
} symbol;

typedef struct {
    symbol *items; /* in the order of the text */
    symbol **by_name;
    size_t count;
} symbol_table;

static const char *next_line(const char *line)
{
    const char *end = strchr(line, '\n');
    return end ? end + 1 : NULL;
}

static const char *without_linkage(const char *line)
{
    line += strspn(line, " \t");
    const char *rest = after(line, ".visible ");
    if (!rest) rest = after(line, ".weak ");
    return rest ? rest : line;
}

/* Of ".shared .align 16 .b8 name[1024];" or ".shared .f32 name;". */
static symbol read_variable(const char *declaration)
{
    symbol variable = {.name = declared_name(declaration), .bytes = 1};
    for (const char *at = declaration; *at && *at != ';'; at++) {
        if (after(at, ".align ")) variable.alignment = strtoul(at + strlen(".align "), NULL, 10);
        if (*at == '[') variable.bytes *= strtoul(at + 1, NULL, 10);
        size_t bits = at[0] == '.' && at[1] ? strtoul(at + 2, NULL, 10) : 0;
        if (bits) variable.bytes *= at[1] == 'v' ? bits : bits / 8;
    }
    if (!variable.alignment) variable.alignment = 1;
    return variable;
}

/* With `to` null, this only counts them. A function's body runs between braces that start their lines. */
static size_t read_symbols(const char *ptx, symbol *to)
{
    size_t count = 0;
    const char *head = NULL;
    symbol *function = NULL;
    for (const char *line = ptx; line; line = next_line(line)) {
        const char *text = without_linkage(line);
        if (after(text, ".entry") || after(text, ".func")) head = text;
        if (after(text, ".shared ")) {
            if (to) to[count] = read_variable(text);
            count++;
        } else if (head && *line == '{') {
            function = to ? &to[count] : NULL;
            if (function)
                *function = (symbol){.name = declared_name(head), .body = line, .is_kernel = after(head, ".entry")};
            head = NULL;
            count++;
        } else if (function && *line == '}') {
            function->end = line;
        }
    }
    return count;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp((*(symbol *const *)a)->name, (*(symbol *const *)b)->name);
}

/* Adds up what the kernel reaches. The result leaves out the padding that the best order of variables would save. */
static size_t bytes_used(const symbol_table *table, symbol *kernel, symbol **pending, char *word)
{
    size_t bytes = 0, most_padding = 0, waiting = 0;
    kernel->reached_from = kernel;
    pending[waiting++] = kernel;
    while (waiting) {
        const symbol *next = pending[--waiting];
        size_t padding = next->body ? 0 : (next->alignment - next->bytes % next->alignment) % next->alignment;
        bytes += next->bytes + padding;
        if (padding > most_padding) most_padding = padding;

        for (const char *at = next->body; at && next->end && at < next->end; at++) {
            size_t length = 0;
            while (is_name_character(*at)) word[length++] = *at++;
            if (!length) continue;
            word[length] = '\0';
            const symbol *key = &(symbol){.name = word};
            symbol **used = (symbol **)bsearch((const void *)&key, (const void *)table->by_name, table->count,
                                               sizeof *table->by_name, compare_names);
            if (!used || (*used)->reached_from == kernel) continue;
            (*used)->reached_from = kernel;
            pending[waiting++] = *used;
        }
    }
    return bytes - most_padding;
}

const char *kernel_with_too_much_shared(const char *ptx, size_t *bytes)
{
    symbol_table table = {.count = read_symbols(ptx, NULL)};
    table.items = allocate(table.count, sizeof *table.items);
    read_symbols(ptx, table.items);

    size_t in_file = 0;
    table.by_name = (symbol **)allocate(table.count, sizeof *table.by_name);
    for (size_t i = 0; i < table.count; i++) {
        table.by_name[i] = &table.items[i];
        in_file += table.items[i].bytes + table.items[i].alignment;
    }
    if (in_file <= MOST_STATIC_SHARED_BYTES) return NULL;

    qsort((void *)table.by_name, table.count, sizeof *table.by_name, compare_names);
    symbol **pending = (symbol **)allocate(table.count, sizeof *pending);
    char *word = allocate(strlen(ptx) + 1, 1);
    for (size_t i = 0; i < table.count; i++) {
        if (!table.items[i].is_kernel) continue;
        *bytes = bytes_used(&table, &table.items[i], pending, word);
        if (*bytes > MOST_STATIC_SHARED_BYTES) return table.items[i].name;
    }
    return NULL;
}

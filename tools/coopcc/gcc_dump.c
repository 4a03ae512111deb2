/*
 * Reads gcc's listings of the program. A function and a call in it look like this:
 *
 *     ;; Function height (height, funcdef_no=353, ...)
 *       [bodies.c:23:14] _11 = height ([bodies.c:23:14] *_7);
 */
#include "instrument.h"

#include <regex.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#define IN_MEMORY "(\\*[A-Za-z_]|[A-Za-z0-9_.]+(\\(D\\))?->|MEM[^&]*\\*[^&]*\\])"
#define HEADING "\n;; Function "
#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.$"

typedef struct {
    const char *name;
    char *text;
    bool is_reached;
} function;

typedef struct {
    void *functions; /* a tree, by name */
    list to_read;    /* the texts of those reached */
    struct_uses uses;
    regex_t noise, call, memory, load;
} dump_reader;

static int by_name(const void *a, const void *b)
{
    return strcmp(((const function *)a)->name, ((const function *)b)->name);
}

static void keep(void *f) { (void)f; }

static void reach(dump_reader *reader, function *f)
{
    if (!f->is_reached) ADD(&reader->to_read, f->text);
    f->is_reached = true;
}

/* Ends each function's text with a zero. The kernels' own are reached from the start. */
static void split_functions(dump_reader *reader, char *dump)
{
    for (char *heading = strstr(dump, HEADING); heading; heading = strstr(heading + 1, HEADING)) {
        char *end = strstr(heading, ", funcdef_no="), *start = end;
        if (!end) return;
        while (start > heading && start[-1] != '(') start--;
        *heading = '\0';
        function *f = allocate(1, sizeof *f);
        *f = (function){format("%.*s", (int)(end - start), start), end, false};
        if (!tsearch(f, &reader->functions, by_name)) fail("there is no memory left");
        if (strstr(f->name, "coop__thread__")) reach(reader, f);
    }
}

/* Any mention of a function counts, since one whose address is taken may be called. */
static void reach_named_functions(dump_reader *reader, char *text)
{
    while (*(text += strcspn(text, NAME_CHARACTERS))) {
        char *end = text + strspn(text, NAME_CHARACTERS), following = *end;
        *end = '\0';
        function **found = (function **)tfind(&(function){.name = text}, &reader->functions, by_name);
        if (found) reach(reader, *found);
        *end = following;
        text = end;
    }
}

/* Null for a statement of coop's headers, whose structs are the thread's own. */
static const char *place_of(const char *statement)
{
    const char *start = after(statement, "  ["), *end = start ? strstr(start, "] ") : NULL;
    const char *column = end ? memrchr(start, ':', (size_t)(end - start)) : NULL;
    if (!column || strstr(statement, "coop__body__")) return NULL; /* that passes the arguments, which nothing writes */
    char *place = format("%.*s", (int)(column - start), start);
    return strstr(place, "include/coop/") ? NULL : place;
}

static bool matches(const regex_t *pattern, const char *text) { return regexec(pattern, text, 0, NULL, 0) == 0; }

/* A number is loaded into a value such as _5 or x_7, which is not declared as a variable of that name would be. */
static bool is_value(const char *name, const char *declarations)
{
    const char *suffix = strrchr(name, '_');
    if (!suffix || !suffix[1] || suffix[1 + strspn(suffix + 1, "0123456789")]
        || strspn(name, NAME_CHARACTERS) < strlen(name))
        return false;
    return suffix == name || !strstr(declarations, format(" %s;\n", name));
}

static void read_statement(dump_reader *reader, char *statement, const char *declarations)
{
    const char *place = place_of(statement);
    if (!place) return;
    for (regmatch_t noise; regexec(&reader->noise, statement, 1, &noise, 0) == 0;)
        memmove(statement + noise.rm_so, statement + noise.rm_eo, strlen(statement + noise.rm_eo) + 1);

    struct_uses *uses = &reader->uses;
    if (matches(&reader->call, statement) && matches(&reader->memory, statement)) {
        uses->any = true;
        bool is_listed = uses->untraced_calls.count && is_one_of(place, uses->untraced_calls.items);
        if (!is_listed && !after(place, "/usr/include/")) ADD(&uses->untraced_calls, place);
    } else if (matches(&reader->load, statement)) {
        uses->any |= !is_value(format("%.*s", (int)strcspn(statement + 2, " "), statement + 2), declarations);
    }
}

struct_uses find_struct_uses(const char *dump)
{
    dump_reader reader = {0};
    if (!exists(dump)) return reader.uses;
    /* Noise is a place or a string. An operand in memory is *p, p->member, or a MEM[] of no variable's address. */
    if (regcomp(&reader.noise, "\\[[^][]*:[0-9]+:[0-9]+( discrim [0-9]+)?\\] |\"([^\"\\\\]|\\\\.)*\"", REG_EXTENDED)
        || regcomp(&reader.call, "^  ([^=]* =(\\{v\\})? )?[A-Za-z_][^ ]* \\(.*\\);$", REG_EXTENDED | REG_NOSUB)
        || regcomp(&reader.memory, "(^  |\\(|, )" IN_MEMORY, REG_EXTENDED | REG_NOSUB)
        || regcomp(&reader.load, "^  [^=]* =(\\{v\\})? \\(?" IN_MEMORY, REG_EXTENDED | REG_NOSUB))
        fail("there is no memory left");

    split_functions(&reader, read_file(dump, NULL));
    for (size_t i = 0; i < reader.to_read.count; i++) {
        char *text = (char *)reader.to_read.items[i];
        reach_named_functions(&reader, text);
        const char *body = strstr(text, "  <bb "), *declarations = format("%.*s", body ? (int)(body - text) : 0, text);
        while (text) read_statement(&reader, strsep(&text, "\n"), declarations);
    }
    tdestroy(reader.functions, keep);
    regfree(&reader.noise);
    regfree(&reader.call);
    regfree(&reader.memory);
    regfree(&reader.load);
    return reader.uses;
}

#include "barriers.h"

#include <ctype.h>
#include <elf.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { ALL_BARRIERS = 16 };

/* The numbers are those of the toolkit's cuda_occupancy.h. From sm_90 on, the driver's own limit holds as well. */
int coop__barriers_per_multiprocessor(int architecture)
{
    if (architecture < 80) return 32;
    if (architecture == 89 || architecture == 101 || architecture == 110 || architecture / 10 == 12) return 24;
    return architecture > 80 && architecture < 90 ? 16 : 64;
}

static int larger(int a, int b) { return a > b ? a : b; }

/* A kernel's attributes are records: a format, a tag, and 16 bits that are the value or the size of what follows. */
static int barriers_in_attributes(const unsigned char *record, size_t bytes)
{
    enum { RECORD_BYTES = 4, SIZED_FORMAT = 4, BARRIERS_TAG = 0x4c };
    for (const unsigned char *end = record + bytes; end - record >= RECORD_BYTES;) {
        if (record[1] == BARRIERS_TAG) return record[2];
        record += RECORD_BYTES + (record[0] == SIZED_FORMAT ? record[2] | record[3] << 8 : 0);
    }
    return 0;
}

static bool is_section_of(const char *name, const char *prefix, const char *kernel)
{
    return strncmp(name, prefix, strlen(prefix)) == 0 && strcmp(name + strlen(prefix), kernel) == 0;
}

/* Older assemblers put the count in bits 20 to 26 of the code section's flags, and newer ones in an attribute. */
int coop__barriers_in_cubin(const void *cubin, const char *kernel)
{
    const unsigned char *file = cubin;
    if (memcmp(file, ELFMAG, SELFMAG) != 0 || file[EI_CLASS] != ELFCLASS64) return -1;
    Elf64_Ehdr header;
    Elf64_Shdr names, section;
    memcpy(&header, file, sizeof header);
    memcpy(&names, file + header.e_shoff + header.e_shstrndx * sizeof names, sizeof names);

    int count = -1;
    for (size_t i = 0; i < header.e_shnum; i++) {
        memcpy(&section, file + header.e_shoff + i * sizeof section, sizeof section);
        const char *name = (const char *)file + names.sh_offset + section.sh_name;
        if (is_section_of(name, ".text.", kernel)) count = larger(count, (int)(section.sh_flags >> 20 & 0x7f));
        if (is_section_of(name, ".nv.info.", kernel))
            count = larger(count, barriers_in_attributes(file + section.sh_offset, section.sh_size));
    }
    return count;
}

/* A word of PTX, such as bar.sync, %r1 or 64; a string; or one other character. The text's end is an empty one. */
typedef struct {
    const char *start, *end;
} token;

static bool in_word(char c) { return isalnum((unsigned char)c) || (c && strchr("_$%.", c)); }

static token token_after(token last)
{
    const char *at = last.end;
    for (;;) {
        while (isspace((unsigned char)*at)) at++;
        if (at[0] != '/' || (at[1] != '/' && at[1] != '*')) break;
        const char *closer = at[1] == '/' ? "\n" : "*/", *close = strstr(at + 2, closer);
        at = close ? close + strlen(closer) : at + strlen(at);
    }
    const char *end = at;
    if (*at == '"') {
        for (end++; *end && *end != '"' && *end != '\n'; end++) end += end[0] == '\\' && end[1];
    } else {
        while (in_word(*end)) end++;
    }
    return (token){at, end + (*end && (end == at || *at == '"'))};
}

static token token_of(const char *word) { return (token){word, word + strlen(word)}; }
static bool begins(token t, const char *prefix) { return strncmp(t.start, prefix, strlen(prefix)) == 0; }

static bool same(token a, token b)
{
    return a.end - a.start == b.end - b.start && memcmp(a.start, b.start, (size_t)(a.end - a.start)) == 0;
}

static bool is(token t, const char *word) { return same(t, token_of(word)); }

/* A function's text, from its opening brace to its closing one. */
typedef struct {
    const char *start, *end;
    token name;
    bool is_reached;
} function;

/* From the token after .entry or .func. A declaration gives a function without a start. */
static function read_function(token t)
{
    function found = {0};
    int parentheses = 0, braces = 0;
    for (; *t.start && *t.start != '{' && *t.start != ';'; t = token_after(t)) {
        parentheses += (*t.start == '(') - (*t.start == ')');
        if (!parentheses && !found.name.start && in_word(*t.start) && *t.start != '.') found.name = t;
    }
    if (*t.start == '{') found.start = t.start;
    while (*t.start && (braces += (*t.start == '{') - (*t.start == '}'))) t = token_after(t);
    found.end = t.end;
    return found;
}

static token first_token(const function *f) { return token_after((token){f->start, f->start}); }

/* Inline assembly gets even a constant in a register, which one mov then sets. Any other id reserves all barriers. */
static int barriers_up_to(token id, const function *f)
{
    int writes = 0;
    token value = id;
    for (token t = first_token(f), last = t; !isdigit((unsigned char)*id.start) && t.start < f->end;
         last = t, t = token_after(t)) {
        bool is_first_operand = same(t, id) && *last.start != ',' && !begins(last, "bar");
        if (is_first_operand && writes++ == 0 && begins(last, "mov.")) value = token_after(token_after(t));
    }
    long number = writes <= 1 && isdigit((unsigned char)*value.start) ? strtol(value.start, NULL, 0) : ALL_BARRIERS;
    return number < ALL_BARRIERS ? (int)number + 1 : ALL_BARRIERS;
}

/* The count for one function and all that it can reach. A call through a pointer can reach any but a kernel. */
static int visit(function *f, function *callees, size_t count)
{
    int barriers = 0;
    bool in_call = false;
    f->is_reached = true;
    for (token t = first_token(f); t.start < f->end && barriers < ALL_BARRIERS; t = token_after(t)) {
        size_t length = (size_t)(t.end - t.start);
        bool is_barrier = begins(t, "bar.") || begins(t, "barrier.");
        if (is_barrier && !memmem(t.start, length, ".warp", 5) && !memmem(t.start, length, ".cluster", 8)) {
            token id = token_after(t);
            if (memmem(t.start, length, ".red", 4)) id = token_after(token_after(id)); /* the result comes first */
            barriers = larger(barriers, barriers_up_to(id, f));
        }
        in_call = (in_call || is(t, "call") || begins(t, "call.")) && *t.start != ';';
        bool is_indirect = is(t, ".callprototype") || is(t, ".calltargets");
        for (size_t i = 0; (in_call || is_indirect) && i < count; i++) {
            if (!callees[i].is_reached && (is_indirect || same(t, callees[i].name)))
                barriers = larger(barriers, visit(&callees[i], callees, count));
        }
    }
    return barriers;
}

int coop__barriers_in_ptx(const char *ptx, const char *kernel)
{
    size_t most = 1, count = 0;
    for (const char *at = ptx; (at = strstr(at, ".func")); at++) most++;
    function *callees = malloc(most * sizeof *callees), entry = {0};
    if (!callees) return ALL_BARRIERS;

    for (token t = token_after((token){ptx, ptx}); *t.start; t = token_after(t)) {
        if (!is(t, ".func") && !is(t, ".entry")) continue;
        function f = read_function(token_after(t));
        if (f.start && f.name.start && is(t, ".func")) callees[count++] = f;
        if (f.start && f.name.start && is(f.name, kernel)) entry = f;
        t.end = f.end;
    }
    int barriers = entry.start ? visit(&entry, callees, count) : 0;
    free(callees);
    return barriers;
}

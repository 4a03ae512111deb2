/* COOP_IGNORE is a list, separated by commas, of entries of three forms: kind, FILE:LINE and kind@FILE:LINE. */
#include "filter.h"

#include "runtime/backend.h"

#include <stdlib.h>
#include <string.h>

/* The errors after which a launch can go on, and then every other kind that a warning can have. */
static const char kinds[] = "data-race, out-of-bounds, misaligned, uninitialized, dead-block, "
                            "mismatch, overflow, unchecked, unwaited-copy, shared-limit, failed-call";

typedef struct {
    const char *start;
    size_t length;
} span;

/* A part that the entry lacks is empty. */
typedef struct {
    span kind, place;
} entry;

static bool equals(span a, const char *text, size_t length)
{
    return a.length == length && !memcmp(a.start, text, length);
}

static bool is_kind(span name)
{
    for (const char *kind = kinds; *kind; kind += strspn(kind, ", ")) {
        size_t length = strcspn(kind, ",");
        if (equals(name, kind, length)) return true;
        kind += length;
    }
    return false;
}

static bool is_place(span place)
{
    const char *colon = memrchr(place.start, ':', place.length), *end = place.start + place.length;
    return colon && colon > place.start && colon + 1 < end && colon[1] != '0'
           && colon + 1 + strspn(colon + 1, "0123456789") == end;
}

/* Takes the list's next entry, without the spaces around it. */
static span next_text(const char **list)
{
    *list += strspn(*list, " ");
    span text = {*list, strcspn(*list, ",")};
    *list += text.length + (text.start[text.length] == ',');
    while (text.length && text.start[text.length - 1] == ' ') text.length--;
    return text;
}

/* A path may hold an @ too, so what stands before one is a kind only if it looks like one. */
static entry parse(span text)
{
    size_t word = strspn(text.start, "abcdefghijklmnopqrstuvwxyz-");
    if (word == text.length) return (entry){.kind = text};
    if (!word || text.start[word] != '@') return (entry){.place = text};
    return (entry){{text.start, word}, {text.start + word + 1, text.length - word - 1}};
}

coop_status coop__read_ignored(report_filter *filter)
{
    const char *list = getenv("COOP_IGNORE");
    filter->ignored = list ? list : "";
    filter->names_lines = false;
    for (list = filter->ignored; *list;) {
        span text = next_text(&list);
        entry e = parse(text);
        filter->names_lines |= e.place.start != NULL;
        if (text.length && (!e.kind.start || is_kind(e.kind)) && (!e.place.start || is_place(e.place))) continue;
        return coop__fail(COOP_INVALID,
                          "COOP_IGNORE names \"%.*s\", but takes kind, FILE:LINE or kind@FILE:LINE, separated by "
                          "commas; the kinds that can be turned off are %s",
                          (int)text.length, text.start, kinds);
    }
    return COOP_OK;
}

/* Only whole names match: "sum.c:3" ends "src/sum.c:3", but not "checksum.c:3". */
static bool ends_in(const char *place, span ending)
{
    if (ending.length > 2 && !memcmp(ending.start, "./", 2)) ending = (span){ending.start + 2, ending.length - 2};
    size_t length = strlen(place);
    if (length < ending.length) return false;
    const char *tail = place + length - ending.length;
    return equals(ending, tail, ending.length) && (tail == place || *tail == '/' || tail[-1] == '/');
}

bool coop__ignores(const report_filter *filter, const char *kind, const char *place)
{
    for (const char *list = filter->ignored; *list;) {
        entry e = parse(next_text(&list));
        if ((!e.kind.start || equals(e.kind, kind, strlen(kind)))
            && (!e.place.start || (place && ends_in(place, e.place))))
            return true;
    }
    return false;
}

#include "long_double.h"
#include "support.h"

#include <ctype.h>
#include <string.h>

/* A reader of the tokens of preprocessed text, as far as the search for long double needs them. */
typedef struct {
    const char *next, *token;
    size_t length;
    char before; /* the first character of the token before this one */
    bool in_system_header;
} reader;

static bool is_word_character(char c) { return isalnum((unsigned char)c) || c == '_'; }

static size_t token_length(const char *text)
{
    size_t length = 1;
    if (*text == '"' || *text == '\'') {
        while (text[length] && text[length] != *text && text[length] != '\n')
            length += text[length] == '\\' && text[length + 1] ? 2 : 1;
        return length + (text[length] == *text);
    }
    while (is_word_character(*text) && is_word_character(text[length])) length++;
    return length;
}

/* A line marker that ends with 3 or 3 4 starts a system header's text. */
static bool read_token(reader *r)
{
    r->before = *r->token;
    while (*(r->next += strspn(r->next, " \t\r\n"))) {
        r->token = r->next;
        r->length = *r->next == '#' ? strcspn(r->next, "\n") : token_length(r->next);
        r->next += r->length;
        if (after(r->token, "# ")) r->in_system_header = r->next[-2] == ' ' && strchr("34", r->next[-1]);
        if (*r->token != '#' && !r->in_system_header) return true;
    }
    return false;
}

static bool token_is(const reader *r, const char *word)
{
    return strncmp(r->token, word, r->length) == 0 && !word[r->length];
}

bool has_long_double_member(const char *text)
{
    list aliases = {0}; /* of long double, by typedef */
    struct declaration {
        bool is_typedef, has_long, has_double, is_indirect, starts_record;
        const char *name;
        size_t name_length;
    } now = {0};
    int record_depth = 0;
    for (reader r = {.next = text, .token = ";"}; read_token(&r);) {
        bool is_alias = false;
        for (size_t i = 0; i < aliases.count; i++) is_alias |= token_is(&r, aliases.items[i]);
        now.has_long |= is_alias || token_is(&r, "long");
        now.has_double |= is_alias || token_is(&r, "double");
        now.is_typedef |= token_is(&r, "typedef");
        now.is_indirect |= *r.token == '*' || *r.token == '(';
        now.starts_record |= token_is(&r, "struct") || token_is(&r, "union");
        if (is_word_character(*r.token) && !isdigit((unsigned char)*r.token)) {
            now.name = r.token;
            now.name_length = r.length;
        }
        if (*r.token == '{' && (record_depth || (now.starts_record && !strchr(")=", r.before)))) record_depth++;
        if (*r.token == '}' && record_depth) record_depth--;
        if (*r.token == ';' && now.has_long && now.has_double && !now.is_indirect) {
            if (record_depth) return true;
            const char *name = format("%.*s", (int)now.name_length, now.name);
            if (now.is_typedef) ADD(&aliases, name);
        }
        if (strchr("{};", *r.token)) now = (struct declaration){0};
    }
    return false;
}

/* From text to tokens. The text need not end with a zero byte. */
#include "parser.h"

#include "runtime/backend.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void coop__ptx_reject(ptx_parser *p, int line, const char *format, ...)
{
    char reason[300];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    longjmp(*p->arena->escape, (int)coop__fail(COOP_INVALID, "%s:%d: %s", p->module->name, line, reason));
}

void coop__ptx_expected(ptx_parser *p, const char *what)
{
    enum { MOST_SHOWN = 60 };
    ptx_token found = p->token;
    if (found.kind == END) coop__ptx_reject(p, found.line, "expected %s, but the PTX ends", what);
    coop__ptx_reject(p, found.line, "expected %s, but found `%.*s`", what,
                     found.length < MOST_SHOWN ? (int)found.length : MOST_SHOWN, found.text);
}

static char peek(const ptx_parser *p, ptrdiff_t ahead) { return (char)(p->end - p->at > ahead ? p->at[ahead] : '\0'); }
static bool is_digit(char c) { return c >= '0' && c <= '9'; }
static bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$'; }
static bool is_in(char c, const char *set) { return c && strchr(set, c); }

static void skip_comment(ptx_parser *p)
{
    int line = p->line;
    for (p->at += 2; peek(p, 0) != '*' || peek(p, 1) != '/'; p->line += *p->at++ == '\n')
        if (p->at == p->end) coop__ptx_reject(p, line, "this comment never ends");
    p->at += 2;
}

static void skip_blanks(ptx_parser *p)
{
    for (;;) {
        char c = peek(p, 0);
        if (c == ' ' || (c >= '\t' && c <= '\r')) {
            p->line += *p->at++ == '\n';
        } else if (c == '/' && peek(p, 1) == '/') {
            while (p->at < p->end && *p->at != '\n') p->at++;
        } else if (c == '/' && peek(p, 1) == '*') {
            skip_comment(p);
        } else {
            return;
        }
    }
}

static void skip_word(ptx_parser *p)
{
    for (p->at++; is_letter(peek(p, 0)) || is_digit(peek(p, 0));) p->at++;
}

/* A sign belongs to a decimal number after its exponent's letter, and never to a hexadecimal one. */
static void skip_number(ptx_parser *p)
{
    bool is_decimal = !is_in(peek(p, 1), "xXfFdD");
    skip_word(p);
    if (is_decimal && peek(p, 0) == '.') skip_word(p);
    if (is_decimal && is_in(p->at[-1], "eE") && is_in(peek(p, 0), "+-")) skip_word(p);
}

static void skip_string(ptx_parser *p)
{
    for (p->at++; peek(p, 0) != '"'; p->at++) {
        if (peek(p, 0) == '\\') p->at++;
        if (!peek(p, 0) || *p->at == '\n') coop__ptx_reject(p, p->line, "this string never ends");
    }
    p->at++;
}

static token_kind skip_token(ptx_parser *p)
{
    char c = peek(p, 0), next = peek(p, 1);
    if (p->at == p->end) return END;
    if (is_letter(c) || c == '%') {
        skip_word(p);
        return WORD;
    }
    if (c == '.' && (is_letter(next) || is_digit(next))) {
        for (skip_word(p); peek(p, 0) == ':' && peek(p, 1) == ':'; skip_word(p)) p->at++;
        return DOTTED;
    }
    if (is_digit(c)) {
        skip_number(p);
        return NUMBER;
    }
    if (c == '"') {
        skip_string(p);
        return STRING;
    }
    if (!is_in(c, ",;:()[]{}<>+-*/&|^~!@="))
        coop__ptx_reject(p, p->line, "the byte 0x%02x has no place in PTX", (unsigned char)c);
    p->at += c == next && is_in(c, "<>") ? 2 : 1;
    return PUNCTUATION;
}

ptx_token coop__ptx_advance(ptx_parser *p)
{
    ptx_token current = p->token;
    skip_blanks(p);
    const char *start = p->at;
    token_kind kind = skip_token(p);
    p->token = (ptx_token){kind, start, (size_t)(p->at - start), p->line};
    return current;
}

const char *coop__ptx_string(ptx_parser *p)
{
    ptx_token token = expect_kind(p, STRING, "a string");
    char *text = coop__arena_take(p->arena, token.length), *to = text;
    for (const char *from = token.text + 1; from < token.text + token.length - 1; to++) {
        bool is_escape = *from == '\\';
        from += is_escape;
        unsigned octal = 0, digits = 0;
        for (; is_escape && digits < 3 && *from >= '0' && *from <= '7'; digits++)
            octal = octal * 8 + (unsigned)(*from++ - '0');
        *to = (char)(digits ? (char)octal : *from++);
    }
    return text;
}

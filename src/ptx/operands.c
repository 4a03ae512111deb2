/* Parses operands, initializers and the constant expressions in them. */
#include "instructions/formats.h"
#include "parser.h"

#include <errno.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

static void descend(ptx_parser *p)
{
    if (++p->nesting > MAX_NESTING) coop__ptx_reject(p, p->token.line, "brackets nest more than %d deep", MAX_NESTING);
}

/* The program may have chosen a locale that writes a decimal comma. */
static double read_decimal(ptx_parser *p, const char *text, char **end)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain) coop__arena_fail(p->arena);
    double x = strtod_l(text, end, plain);
    freelocale(plain);
    return x;
}

static ptx_operand number(ptx_parser *p)
{
    char text[128] = "", *end = text;
    if (p->token.kind != NUMBER || p->token.length >= sizeof text) coop__ptx_expected(p, "a number");
    size_t length = p->token.length;
    memcpy(text, p->token.text, length);
    int prefix = text[0] == '0' && length > 2 ? text[1] | ('a' ^ 'A') : 0;
    ptx_operand result = {.kind = INTEGER};
    errno = 0;
    if ((prefix == 'f' && length == 2 + 8) || (prefix == 'd' && length == 2 + 16)) {
        result = (ptx_operand){.kind = prefix == 'f' ? SINGLE : DOUBLE, .value = strtoull(text + 2, &end, 16)};
    } else if (prefix != 'x' && strpbrk(text, ".eE")) {
        result = (ptx_operand){.kind = DOUBLE, .value = double_bits(read_decimal(p, text, &end))};
        errno = 0;
    } else {
        result.value = prefix == 'b' ? strtoull(text + 2, &end, 2) : strtoull(text, &end, 0);
        end += *end == 'U';
    }
    if (*end || errno) coop__ptx_expected(p, "a number of at most 64 bits");
    coop__ptx_advance(p);
    return result;
}

uint64_t coop__ptx_literal(const ptx_operand *number, ptx_type type)
{
    bool wants_single = type == TYPE_f32 || (number->kind == DOUBLE && type == TYPE_b32);
    if (number->kind == DOUBLE && wants_single) return coop__ptx_narrow(TYPE_f32, as_double(number->value), TO_NEAREST);
    if (number->kind == SINGLE && type == TYPE_f64) return double_bits(coop__ptx_widen(TYPE_f32, number->value));
    return number->value;
}

static ptx_operand expression(ptx_parser *p, int least_precedence);

static uint64_t integer_in(ptx_parser *p, ptx_operand x)
{
    if (x.kind != INTEGER) coop__ptx_reject(p, p->token.line, "an integer belongs here, not a float");
    return x.value;
}

static ptx_operand term(ptx_parser *p)
{
    ptx_operand x = {.kind = INTEGER};
    descend(p);
    if (accept(p, "(")) {
        x = expression(p, 1);
        expect(p, ")");
    } else if (accept(p, "-")) {
        x = term(p);
        x.value = x.kind == INTEGER ? -x.value : x.value ^ (uint64_t)1 << (x.kind == SINGLE ? 31 : 63);
    } else if (accept(p, "+")) {
        x = term(p);
    } else if (accept(p, "~")) {
        x.value = ~integer_in(p, term(p));
    } else if (accept(p, "WARP_SZ")) {
        x.value = COOP_WARP_SIZE;
    } else {
        x = number(p);
    }
    p->nesting--;
    return x;
}

static int precedence_at(const ptx_parser *p)
{
    static const char *const levels[][2] = {{"|", "|"}, {"^", "^"}, {"&", "&"}, {"<<", ">>"}, {"+", "-"}, {"*", "/"}};
    for (int i = 0; p->token.kind == PUNCTUATION && i < (int)(sizeof levels / sizeof *levels); i++)
        if (is_at(p, levels[i][0]) || is_at(p, levels[i][1])) return i + 1;
    return 0;
}

static uint64_t operate(ptx_parser *p, ptx_token sign, uint64_t a, uint64_t b)
{
    switch (*sign.text) {
    case '|': return a | b;
    case '^': return a ^ b;
    case '&': return a & b;
    case '<': return a << b % 64;
    case '>': return (uint64_t)((int64_t)a >> b % 64);
    case '+': return a + b;
    case '-': return a - b;
    case '*': return a * b;
    default:
        if (!b) coop__ptx_reject(p, sign.line, "a constant is divided by zero");
        return b == UINT64_MAX ? -a : (uint64_t)((int64_t)a / (int64_t)b);
    }
}

static ptx_operand expression(ptx_parser *p, int least_precedence)
{
    ptx_operand x = term(p);
    for (int precedence; (precedence = precedence_at(p)) >= least_precedence;) {
        uint64_t left = integer_in(p, x);
        ptx_token sign = coop__ptx_advance(p);
        x.value = operate(p, sign, left, integer_in(p, expression(p, precedence + 1)));
    }
    return x;
}

uint32_t coop__ptx_count(ptx_parser *p, uint32_t most)
{
    int line = p->token.line;
    uint64_t count = integer_in(p, expression(p, 1));
    if (count > most) coop__ptx_reject(p, line, "this number must be from 0 to %u", most);
    return (uint32_t)count;
}

static uint64_t offset(ptx_parser *p) { return is_at(p, "+") || is_at(p, "-") ? integer_in(p, expression(p, 1)) : 0; }

static ptx_operand named(ptx_parser *p)
{
    ptx_token name = expect_kind(p, WORD, "a name");
    ptx_operand x = {.kind = NAME};
    x.symbol = coop__ptx_look_up(p, name, &x.index);
    bool has_suffix = p->token.kind == DOTTED && p->token.text == name.text + name.length;
    if (has_suffix) name.length += coop__ptx_advance(p).length;
    if (!x.symbol) {
        int special = coop__ptx_special_register(name.text, name.length);
        if (special < 0)
            coop__ptx_reject(p, name.line, "`%.60s` is not declared",
                             coop__arena_text(p->arena, name.text, name.length));
        x = (ptx_operand){.kind = SPECIAL, .index = (uint32_t)special};
    } else if (has_suffix) {
        x.kind = EXOTIC;
    }
    x.value = offset(p);
    return x;
}

static ptx_operand *items_until(ptx_parser *p, const char *closer, ptx_operand *(*item)(ptx_parser *))
{
    ptx_operand *first = NULL, **last = &first;
    while (!accept(p, closer)) {
        if (last != &first && !accept(p, ",")) coop__ptx_expected(p, closer);
        *last = item(p);
        last = &(*last)->next;
    }
    return first;
}

static bool is_at_name(const ptx_parser *p) { return p->token.kind == WORD && !is_at(p, "WARP_SZ"); }

/* The token after the current one. */
static ptx_parser ahead(const ptx_parser *p)
{
    ptx_parser copy = *p;
    coop__ptx_advance(&copy);
    return copy;
}

static bool is_before_name(const ptx_parser *p)
{
    ptx_parser next = ahead(p);
    return is_at_name(&next) || (is_at(p, "(") && is_at(&next, ")"));
}

ptx_operand *coop__ptx_operand(ptx_parser *p)
{
    ptx_operand *x = NEW(p->arena, ptx_operand);
    descend(p);
    if (accept(p, "_")) {
        x->kind = SINK;
    } else if (accept(p, "!")) {
        *x = *coop__ptx_operand(p);
        x->is_negated = !x->is_negated;
    } else if (accept(p, "[")) {
        const ptx_operand *inside = items_until(p, "]", coop__ptx_operand);
        *x = inside && !inside->next && !inside->is_address ? *inside : (ptx_operand){.kind = EXOTIC};
        x->is_address = true;
    } else if (accept(p, "{")) {
        *x = (ptx_operand){.kind = VECTOR, .items = items_until(p, "}", coop__ptx_operand)};
    } else if (is_at(p, "(") && is_before_name(p)) {
        expect(p, "(");
        *x = (ptx_operand){.kind = LIST, .items = items_until(p, ")", coop__ptx_operand)};
    } else if (is_at(p, "-") && is_before_name(p)) {
        expect(p, "-");
        named(p);
        x->kind = EXOTIC;
    } else {
        *x = is_at_name(p) ? named(p) : expression(p, 1);
    }
    p->nesting--;
    return x;
}

/* `name+offset`, or `generic(name)+offset`, which is the same address here. */
static ptx_operand address_constant(ptx_parser *p)
{
    int line = p->token.line;
    ptx_parser next = ahead(p);
    bool is_generic = is_at(&next, "(") && accept(p, "generic") && accept(p, "(");
    ptx_operand x = named(p);
    if (is_generic) expect(p, ")");
    x.value += offset(p);
    if (x.kind != NAME || (x.symbol->kind != FUNCTION && x.symbol->space != GLOBAL && x.symbol->space != CONSTANT))
        coop__ptx_reject(p, line, "an initializer may name only a function, or a global or constant variable");
    x.symbol->has_address = true;
    return x;
}

/* A packed struct has an address byte by byte, each as a mask such as 0xFF00(name). */
static ptx_operand *initial_value(ptx_parser *p)
{
    ptx_operand *x = NEW(p->arena, ptx_operand);
    *x = is_at_name(p) ? address_constant(p) : expression(p, 1);
    if (x->kind != INTEGER || !x->value || !accept(p, "(")) return x;
    uint32_t byte = (uint32_t)__builtin_ctzll(x->value) / 8;
    *x = address_constant(p);
    x->index = byte;
    expect(p, ")");
    return x;
}

ptx_operand *coop__ptx_initializer(ptx_parser *p)
{
    return accept(p, "{") ? items_until(p, "}", initial_value) : initial_value(p);
}

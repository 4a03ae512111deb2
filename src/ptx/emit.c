/* Writes the C of an instruction that has a form. */
#include "translator.h"

#include <string.h>

/* An instruction's operand, with what its form says of it. */
typedef struct {
    const ptx_operand *first; /* of its values; null for a second result that is left out */
    uint32_t count;
    ptx_type type;
    bool is_result;
} typed_operand;

const char *coop__ptx_c_type(ptx_type type)
{
    if (is_signed(type)) return coop__ptx_types[type].name;
    switch (bits_of(type)) {
    case 1: return "_Bool";
    case 8: return "u8";
    case 16: return "u16";
    case 32: return "u32";
    default: return "u64";
    }
}

static bool is_shared(const ptx_symbol *symbol) { return symbol->kind == VARIABLE && symbol->space == SHARED; }

bool coop__ptx_is_readable(const ptx_operand *operand, ptx_type type)
{
    if (operand->is_negated && type != TYPE_pred) return false;
    if (is_register(operand)) return (operand->symbol->type == TYPE_b128) == (type == TYPE_b128);
    if (type == TYPE_b128) return false;
    switch (operand->kind) {
    case SPECIAL: return coop__ptx_can_read(operand->index);
    case INTEGER: return !is_float(type) || !operand->value;
    case SINGLE:
    case DOUBLE: return bits_of(type) >= 32 && elements_in(type) == 1;
    case NAME: {
        const ptx_symbol *symbol = operand->symbol->definition;
        if (is_shared(symbol)) return !symbol->is_extern || !symbol->bytes;
        if (symbol->kind != VARIABLE && symbol->kind != FUNCTION) return false;
        return bits_of(type) == 64 && (symbol->kind == FUNCTION || !symbol->is_extern);
    }
    default: return false;
    }
}

void coop__ptx_emit_value(ptx_translator *x, const ptx_operand *operand, ptx_type type)
{
    EMIT(x, "(%s)%s(", coop__ptx_c_type(type), operand->is_negated ? "!" : "");
    if (is_register(operand))
        EMIT(x, "r%u_%u", operand->symbol->number, operand->index);
    else if (operand->kind == SPECIAL)
        EMIT(x, "t->read(t, %u)", operand->index);
    else if (operand->kind != NAME)
        EMIT(x, "%#llxull", (unsigned long long)coop__ptx_literal(operand, type));
    else if (is_on_stack(operand->symbol))
        EMIT(x, "(u64)v%u", operand->symbol->number);
    else
        EMIT(x, "A[%u]", coop__ptx_symbol_number(x, operand->symbol->definition));
    if ((operand->kind == NAME || operand->kind == SPECIAL) && operand->value)
        EMIT(x, " + %#llxull", (unsigned long long)operand->value);
    EMIT(x, ")");
}

static bool is_writable(const ptx_operand *operand, ptx_type type)
{
    return operand->kind == SINK
           || (is_register(operand) && !operand->is_negated && !operand->value && coop__ptx_is_readable(operand, type));
}

/* Only a shared address fits in 32 bits here. A variable's own name needs its own space, or none. */
static bool is_address(const ptx_step *step, const ptx_operand *operand)
{
    if (!operand->is_address || !coop__ptx_is_readable(operand, TYPE_u64)) return false;
    bool takes_shared = strstr(step->statement->opcode, ".shared");
    if (is_register(operand)) return takes_shared || bits_of(operand->symbol->type) == 64;
    return operand->kind != NAME || !is_shared(operand->symbol) || takes_shared;
}

/* `letters` starts at the operand's. */
static bool fits(const ptx_step *step, const char *letters, const ptx_operand *operand, typed_operand *typed)
{
    typed->first = operand;
    if (*letters == 'm') return is_address(step, operand);
    if (operand->is_address) return false;
    if (operand->kind == VECTOR) {
        typed->first = operand->items;
        typed->count = 0;
        for (const ptx_operand *item = operand->items; item; item = item->next) typed->count++;
    }
    if (letters[1] == '+' ? !typed->count || (operand->kind != VECTOR && *letters == 'R' && !step->m)
                          : typed->count != (letters[1] == '*' ? step->vector : 1))
        return false;
    const ptx_operand *item = typed->first;
    for (uint32_t i = 0; i < typed->count; i++, item = item->next)
        if (item->is_address || !(typed->is_result ? is_writable : coop__ptx_is_readable)(item, typed->type))
            return false;
    return true;
}

/* Pairs the statement's operands with the form's letters, and gives each its place in t->v. */
static bool bind(ptx_step *step, typed_operand typed[MAX_OPERANDS])
{
    const ptx_operand *operand = step->statement->operands;
    const char *letters = step->form->operands, *results_end = strchr(letters, '=');
    uint32_t values = 0;
    step->operands = 0;
    for (const char *letter = letters; *letter; letter++) {
        if (strchr("=|*+?", *letter)) continue;
        bool is_second = letter > letters && letter[-1] == '|';
        if (!operand && letter[1] == '?') break;
        typed_operand *next = &typed[step->operands++];
        *next = (typed_operand){NULL, 1, coop__ptx_operand_type(step, *letter), results_end && letter < results_end};
        if (!is_second || (operand && operand->is_piped)) {
            if (!operand || operand->is_piped != is_second || !fits(step, letter, operand, next)) return false;
            operand = operand->next;
        }
        values += next->type == TYPE_b128 ? 2 * next->count : next->count;
        if (values > MAX_VALUES) return false;
        step->first[step->operands] = (uint8_t)values;
    }
    return !operand;
}

/* Starts the assignment to a register, whose value comes next. */
static void emit_target(ptx_translator *x, const ptx_operand *operand, ptx_type type)
{
    if (operand->kind != SINK) EMIT(x, "r%u_%u = ", operand->symbol->number, operand->index);
    EMIT(x, "(%s)", coop__ptx_c_type(type));
}

static void emit_expression(ptx_translator *x, const ptx_step *step, const typed_operand *typed)
{
    emit_target(x, typed->first, typed->type);
    EMIT(x, "(");
    for (const char *c = step->form->code; *c; c++) {
        if (*c != '$') {
            fputc(*c, x->out);
        } else if (*++c == 'T') {
            fputs(coop__ptx_c_type(step->types[0]), x->out);
        } else {
            coop__ptx_emit_value(x, typed[*c - '0'].first, typed[*c - '0'].type);
        }
    }
    EMIT(x, ");");
}

/* A register of 128 bits is two variables, and takes two places. */
static void emit_moves(ptx_translator *x, const ptx_step *step, const typed_operand *typed, bool results)
{
    for (int i = 0; i < step->operands; i++) {
        const ptx_operand *item = typed[i].first;
        if (!item || typed[i].is_result != results) continue;
        bool is_wide = typed[i].type == TYPE_b128;
        for (uint32_t at = step->first[i]; at < step->first[i + 1]; at += 1 + is_wide, item = item->next) {
            if (item->kind == SINK) continue;
            if (results) {
                emit_target(x, item, typed[i].type);
                EMIT(x, "t->v[%u]; ", at);
            } else {
                EMIT(x, "t->v[%u] = ", at);
                coop__ptx_emit_value(x, item, typed[i].type);
                EMIT(x, "; ");
            }
            if (is_wide && results) EMIT(x, "h%u_%u = t->v[%u]; ", item->symbol->number, item->index, at + 1);
            if (is_wide && !results) EMIT(x, "t->v[%u] = h%u_%u; ", at + 1, item->symbol->number, item->index);
        }
    }
}

/* A load or store at a fixed place within a parameter needs no check. */
static bool emit_parameter_access(ptx_translator *x, const ptx_step *step, const typed_operand *typed)
{
    if (step->space != PARAMETER || step->operands != 2 || !strchr(step->form->operands, 'm')) return false;
    bool stores = HAS(step, st);
    const ptx_operand *address = typed[!stores].first, *item = typed[stores].first;
    ptx_type type = step->types[0];
    if (address->kind != NAME || !is_on_stack(address->symbol) || type == TYPE_b128
        || step->bytes > address->symbol->bytes || address->value > address->symbol->bytes - step->bytes)
        return false;
    for (uint32_t i = 0; i < step->vector; i++, item = item->next) {
        if (!stores) emit_target(x, item, type);
        EMIT(x, "AT(%s, v%u + %llu)", coop__ptx_c_type(type), address->symbol->number,
             (unsigned long long)address->value + i * bits_of(type) / 8);
        if (stores) {
            EMIT(x, " = ");
            coop__ptx_emit_value(x, item, type);
        }
        EMIT(x, "; ");
    }
    return true;
}

bool coop__ptx_emit_form(ptx_translator *x, ptx_step step)
{
    typed_operand typed[MAX_OPERANDS] = {0};
    for (const ptx_form *const *family = coop__ptx_families; *family; family++) {
        for (step.form = *family; step.form->pattern; step.form++) {
            if (!coop__ptx_matches(step.form->pattern, step.statement->opcode) || !bind(&step, typed)) continue;
            step.run = step.form->run;
            if (step.form->code && typed->first) {
                emit_expression(x, &step, typed);
            } else if (step.run && !emit_parameter_access(x, &step, typed)) {
                emit_moves(x, &step, typed, false);
                EMIT(x, "run(t, %u); ", coop__ptx_add_step(x, step));
                emit_moves(x, &step, typed, true);
            }
            return true;
        }
    }
    return false;
}

/*
 * Writes the PTX that tries instructions. Thread r loads row r of the operands into %a_TYPE_COLUMN, and each
 * instruction's results are folded into the 64 bits of %out, which it stores.
 */
#ifndef TESTS_PTX_GENERATE_H
#define TESTS_PTX_GENERATE_H

#include "operands.h"
#include "ptx/step.h"

typedef struct {
    char opcode[96];
    const char *operands; /* as a form has them */
    ptx_step step;
    bool is_approximate;
} instruction;

static bool starts_with(const char *text, const char *start) { return strncmp(text, start, strlen(start)) == 0; }

static unsigned register_bits(ptx_type type) { return bits_of(type) == 8 ? 16 : bits_of(type); }

static void fold(FILE *out, unsigned bits, int number)
{
    if (bits == 1)
        fprintf(out, "selp.u64 %%wide, 1, 0, %%d1_%d;\n", number);
    else
        fprintf(out, "cvt.u64.u%u %%wide, %%d%u_%d;\n", bits, bits, number);
    fputs("mad.lo.u64 %out, %out, 0x9e3779b97f4a7c15, %wide;\n", out);
}

/* These operands must be constants, or are undefined beyond some range. */
static const char *fixed_operand(const instruction *it, int column, bool is_last)
{
    if (is_last && strstr(it->opcode, ".sync") && !it->step.m) return "0xffffffff";
    if (is_last && starts_with(it->opcode, "lop3")) return "0x6b";
    return column == 1 && starts_with(it->opcode, "fns") ? "%lane" : NULL;
}

static void write_plain(FILE *out, const instruction *it)
{
    const char *letter = it->operands;
    unsigned bits = register_bits(coop__ptx_operand_type(&it->step, *letter));
    bool carries = HAS(&it->step, cc) || HAS(&it->step, addc) || HAS(&it->step, subc) || HAS(&it->step, madc);
    bool has_second = letter[1] == '|' && !starts_with(it->opcode, "match.any") && it->step.types[0] != TYPE_f16
                      && it->step.types[0] != TYPE_bf16;
    if (carries) fprintf(out, "%s.cc.u32 %%d32_1, %%a_u32_6, %%a_u32_7;\n", *it->opcode == 's' ? "sub" : "add");
    fprintf(out, "%s %%d%u_0%s", it->opcode, bits, has_second ? "|%d1_1" : "");
    letter = strchr(letter, '=') + 1;
    for (int column = 0; letter[column]; column++) {
        const char *fixed = fixed_operand(it, column, !letter[column + 1]);
        ptx_type type = coop__ptx_operand_type(&it->step, letter[column]);
        if (fixed)
            fprintf(out, ", %s", fixed);
        else
            fprintf(out, ", %%a_%s_%d", coop__ptx_types[type].name, column);
    }
    fputs(";\n", out);
    if (carries) fprintf(out, "%s.u32 %%d32_1, 0, 0;\n", *it->opcode == 's' ? "subc" : "addc");
    if (carries || has_second) fold(out, carries ? 32 : 1, 1);
    fold(out, bits, 0);
}

/* The thread's word starts as the first operand. */
static void write_atomic(FILE *out, const instruction *it)
{
    const char *type = coop__ptx_types[it->step.types[0]].name;
    const char *space = it->step.space == SHARED ? "shared" : "global", *word = it->step.space == SHARED ? "own" : "to";
    unsigned bits = bits_of(it->step.types[0]);
    fprintf(out, "st.%s.b%u [%%%s], %%a_%s_0;\n", space, bits, word, type);
    fprintf(out, "%s %%d%u_1, [%%%s], %%a_%s_1", it->opcode, bits, word, type);
    if (HAS(&it->step, cas)) fprintf(out, ", %%a_%s_2", type);
    fprintf(out, ";\nld.volatile.%s.b%u %%d%u_0, [%%%s];\n", space, bits, bits, word);
    fold(out, bits, 0);
}

/* Floats keep only their sign and two more bits, so that every sum is exact, in any order. */
static void write_fragment(FILE *out, char *list, ptx_type type, uint32_t elements, int first)
{
    unsigned bits = type == TYPE_f64 ? 64 : 32, width = bits_of(type);
    uint64_t kept = is_float(type) ? 0 : mask_of(bits), two = 0;
    for (unsigned at = 0; is_float(type) && at < bits; at += width) {
        unsigned low = width - 2 - (unsigned)coop__ptx_types[type].exponent_bits;
        kept |= ((uint64_t)1 << (width - 1) | (uint64_t)3 << low) << at;
        two |= (uint64_t)1 << (width - 2) << at;
    }
    for (int i = 0; i < (int)(elements * width / COOP_WARP_SIZE / bits); i++) {
        int r = first + i;
        fprintf(out, "mad.lo.u%u %%d%u_%d, %%a_u%u_%d, %d, %%a_u%u_%d;\n", bits, bits, r, bits, i, 1234567 * r + 1,
                bits, first / COLUMNS);
        fprintf(out, "and.b%u %%d%u_%d, %%d%u_%d, %#llx;\n", bits, bits, r, bits, r, (unsigned long long)kept);
        fprintf(out, "or.b%u %%d%u_%d, %%d%u_%d, %#llx;\n", bits, bits, r, bits, r, (unsigned long long)two);
        list += sprintf(list, "%s%%d%u_%d", i ? ", " : "", bits, r);
    }
}

static void write_product(FILE *out, const instruction *it)
{
    const ptx_step *s = &it->step;
    char a[128], b[128], c[128];
    write_fragment(out, a, s->types[1], s->m * s->k, COLUMNS);
    write_fragment(out, b, s->types[2], s->n * s->k, 2 * COLUMNS);
    write_fragment(out, c, s->types[3], s->m * s->n, 0);
    fprintf(out, "%s {%s}, {%s}, {%s}, {%s};\n", it->opcode, c, a, b, c);
    unsigned bits = s->types[0] == TYPE_f64 ? 64 : 32;
    for (int i = 0; i < (int)(s->m * s->n * bits_of(s->types[0]) / COOP_WARP_SIZE / bits); i++) fold(out, bits, i);
}

enum { BLOCK = 128 };

static void write_loads(FILE *out, int rows)
{
    for (ptx_type type = TYPE_pred; type < TYPE_COUNT; type++) {
        if (type == TYPE_b128) continue;
        const char *name = coop__ptx_types[type].name;
        fprintf(out, type == TYPE_pred ? ".reg .pred" : ".reg .b%u", register_bits(type));
        fprintf(out, " %%a_%s_<%d>;\n", name, COLUMNS);
        for (int column = 0; column < COLUMNS; column++) {
            size_t offset = ((size_t)type * COLUMNS + (size_t)column) * (size_t)rows * sizeof(uint64_t);
            if (type == TYPE_pred)
                fprintf(out, "ld.global.u64 %%wide, [%%from+%zu];\nsetp.ne.u64 %%a_pred_%d, %%wide, 0;\n", offset,
                        column);
            else
                fprintf(out, "ld.global.b%u %%a_%s_%d, [%%from+%zu];\n", register_bits(type), name, column, offset);
        }
    }
}

/* The caller frees it. */
static char *write_kernel(const instruction *instructions, int count, int rows)
{
    char *text = NULL;
    size_t bytes = 0;
    FILE *out = open_memstream(&text, &bytes);
    test_require(out);
    fprintf(out,
            ".version 8.7\n.target sm_90\n.address_size 64\n"
            ".visible .entry attempt(.param .u64 operands, .param .u64 results)\n{\n"
            ".reg .pred %%d1_<2>;\n.reg .b16 %%d16_<2>;\n.reg .b32 %%lane, %%own, %%d32_<24>;\n"
            ".reg .b64 %%from, %%to, %%out, %%wide, %%d64_<24>;\n.shared .b64 words[%d];\n"
            "mov.u32 %%lane, %%laneid;\nmov.u32 %%d32_0, %%tid.x;\nmov.u32 %%d32_1, %%ctaid.x;\n"
            "mov.u32 %%own, words;\nmad.lo.u32 %%own, %%d32_0, 8, %%own;\nmad.lo.u32 %%d32_0, %%d32_1, %d, %%d32_0;\n"
            "ld.param.u64 %%from, [operands];\nmad.wide.u32 %%from, %%d32_0, 8, %%from;\n"
            "ld.param.u64 %%to, [results];\nmad.wide.u32 %%to, %%d32_0, 8, %%to;\n",
            BLOCK, BLOCK);
    write_loads(out, rows);
    for (const instruction *it = instructions; it < instructions + count; it++) {
        fputs("mov.u64 %out, 0;\n", out);
        if (starts_with(it->opcode, "atom"))
            write_atomic(out, it);
        else if (starts_with(it->opcode, "mma"))
            write_product(out, it);
        else
            write_plain(out, it);
        fprintf(out, "st.global.u64 [%%to], %%out;\nadd.u64 %%to, %%to, %zu;\n", (size_t)rows * sizeof(uint64_t));
    }
    fputs("ret;\n}\n", out);
    test_require(fclose(out) == 0);
    return text;
}

#endif

/*
 * An instruction, decoded. Each family of instructions is a table of forms. A form is either a C expression, which the
 * translator writes in place, or a handler in this library, which the translated code calls.
 */
#ifndef COOP__PTX_STEP_H
#define COOP__PTX_STEP_H

#include "instructions/formats.h"
#include "module.h"

typedef struct ptx_thread ptx_thread;

/* It finds its step in t->step, and its operands in t->v, in the instruction's order: first the results. */
typedef void ptx_handler(ptx_thread *t);

typedef struct {
    /*
     * The opcode and then its modifiers, with spaces between. | separates choices, and ? ends what may be left out.
     * Modifiers other than types may come in any order. An instruction with one that the pattern lacks does not match.
     */
    const char *pattern;
    /*
     * A letter for each operand, with = after the results.
     *   T, U  the instruction's first and second type      W  twice as wide as T       R  a register's bits
     *   p  a predicate      w  32 bits      l  64 bits      f  a float      m  an address in brackets
     * After a letter, * asks for as many as .v2 or .v4 says, + for any number in braces, and ? makes it optional.
     * Before one, | marks an optional second result, which has its place in t->v even if it is left out.
     */
    const char *operands;
    const char *code; /* the result's value, with $1 for the first operand after it, and $T for the C type of T */
    ptx_handler *run;
    const char *call; /* its name in CUDA, if threads must be told apart by which such instruction they are at */
} ptx_form;

/* Choices that many patterns have. */
#define INTEGERS "u16|u32|u64|s16|s32|s64"
#define BITS "b16|b32|b64"
#define ROUNDING "rn|rz|rm|rp"
#define ANY_SCOPE "cta|cluster|gpu|sys"
#define OWN_SHARED "shared|shared::cta"
#define ANY_SHARED OWN_SHARED "|shared::cluster"

/* The opcodes and modifiers that handlers ask about. */
/* clang-format off */
#define PTX_WORDS(X)                                                                                                   \
    X(add) X(sub) X(mul) X(mad) X(fma) X(div) X(rcp) X(sqrt) X(rsqrt) X(min) X(max) X(abs) X(neg) X(and) X(or) X(xor)  \
    X(addc) X(subc) X(madc) X(cc) X(mad24) X(lo) X(hi) X(sat) X(ftz) X(relu) X(satfinite) X(NaN) X(xorsign)           \
    X(rni) X(rzi) X(rmi) X(rpi) X(sin) X(cos) X(lg2) X(ex2) X(tanh) X(approx) X(set) X(shiftamt) X(wrap) X(l) X(dp2a) \
    X(f4e) X(b4e) X(rc8) X(ecl) X(ecr) X(rc16) X(finite) X(infinite) X(number) X(notanumber) X(normal) X(subnormal)    \
    X(eq) X(ne) X(lt) X(le) X(gt) X(ge) X(ls) X(hs) X(equ) X(neu) X(ltu) X(leu) X(gtu) X(geu) X(num) X(nan)            \
    X(st) X(red) X(inc) X(dec) X(exch) X(cas) X(volatile) X(relaxed) X(up) X(down) X(bfly) X(all) X(any) X(uni)        \
    X(popc) X(bar) X(aligned) X(arrive) X(arrive_drop) X(expect_tx) X(parity) X(noinc) X(trans) X(a) X(b) X(x2) X(x4)  \
    X(vabsdiff2) X(store) X(stmatrix) X(wait_all) X(bulk)
/* clang-format on */

#define PTX_WORD_NAME(word) WORD_##word,
typedef enum { PTX_WORDS(PTX_WORD_NAME) WORD_COUNT } ptx_word;

enum { MAX_OPERANDS = 8, MAX_VALUES = 40 };

typedef struct ptx_step {
    ptx_handler *run;        /* first, where the translated code looks for it */
    struct cuda_site *sites; /* by manner */
    bool in_toolkit;         /* no line of the user's is known, so a caller's is better */
    bool in_cub;             /* or in one of Thrust's own kernels, which have the same habits */
    bool seeds_swap;         /* a plain load that has been seen to start an atomicCAS loop */
    bool is_strong;          /* volatile, or with an order */
    ptx_space space;
    uint32_t vector, bytes; /* how many of its first type, and their size */
    coop_order order;
    coop_level scope;
    ptx_rounding rounding;
    ptx_type types[4];
    uint64_t words[WORD_COUNT / 64 + 1];
    uint8_t operands, first[MAX_OPERANDS + 1]; /* where each starts in t->v, and where the last ends */
    uint32_t m, n, k;                          /* a matrix instruction's shape */
    bool by_columns[2];                        /* and its layouts */
    const ptx_form *form;
    const ptx_statement *statement;
    const ptx_location *users_line; /* the last one before it, in code built with -G; else null */
    const ptx_module *module;
} ptx_step;

#define HAS(step, word) ((step)->words[WORD_##word / 64] >> WORD_##word % 64 & 1)

/* How many values operand i has. */
static inline uint32_t count_of(const ptx_step *step, int i) { return (uint32_t)(step->first[i + 1] - step->first[i]); }

/* Each family ends with a null pattern. Those up to PURE_FAMILIES compute from their operands alone. */
enum { PURE_FAMILIES = 6 };
extern const ptx_form *const coop__ptx_families[];
extern const ptx_form coop__ptx_integers[], coop__ptx_bits[], coop__ptx_floats[], coop__ptx_approximations[],
    coop__ptx_comparisons[], coop__ptx_conversions[], coop__ptx_memory[], coop__ptx_atomics[], coop__ptx_warp[],
    coop__ptx_barriers[], coop__ptx_mbarriers[], coop__ptx_copies[], coop__ptx_matrices[], coop__ptx_control[];
/* The functions that the driver provides. A pattern is a name, and the operands are the results and parameters. */
extern const ptx_form coop__ptx_system_calls[];

/* forms.c */
bool coop__ptx_matches(const char *pattern, const char *opcode);
/* Sets all that an instruction's modifiers say. */
void coop__ptx_decode(ptx_step *step, const char *opcode);
/* The type of a letter of `operands`. */
ptx_type coop__ptx_operand_type(const ptx_step *step, char letter);

/* instructions/registers.c */
bool coop__ptx_can_read(uint32_t special);
uint64_t coop__ptx_read(ptx_thread *t, uint32_t special);

/* instructions/control.c */
ptx_handler coop__ptx_unsupported, coop__ptx_bad_jump;

#endif

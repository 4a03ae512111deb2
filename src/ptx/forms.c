/* Matches an instruction with the tables of forms, and decodes its modifiers. */
#include "step.h"

#include <stdlib.h>
#include <string.h>

const ptx_form *const coop__ptx_families[] = {
    coop__ptx_integers,    coop__ptx_bits,   coop__ptx_floats,   coop__ptx_approximations, coop__ptx_comparisons,
    coop__ptx_conversions, coop__ptx_memory, coop__ptx_atomics,  coop__ptx_warp,           coop__ptx_barriers,
    coop__ptx_mbarriers,   coop__ptx_copies, coop__ptx_matrices, coop__ptx_control,        NULL};

/* `choices` is one element of a pattern. */
static bool is_among(const char *word, size_t length, const char *choices)
{
    for (;; choices++) {
        size_t i = 0;
        while (i < length && choices[i] == word[i]) i++;
        if (i == length && strchr("|? ", choices[i])) return true;
        choices += i + strcspn(choices + i, "|? ");
        if (*choices != '|') return false;
    }
}

static bool is_type(const char *word) { return coop__ptx_type_named(word, strcspn(word, ".")); }

bool coop__ptx_matches(const char *pattern, const char *opcode)
{
    enum { MAX_MODIFIERS = 24 };
    size_t length = strcspn(opcode, ".");
    if (!is_among(opcode, length, pattern)) return false;

    const char *modifiers[MAX_MODIFIERS];
    size_t count = 0;
    for (const char *dot = opcode + length; dot && *dot; dot = strchr(dot + 1, '.')) {
        if (count == MAX_MODIFIERS) return false;
        modifiers[count++] = dot + 1;
    }
    for (const char *element = strchr(pattern, ' '); element; element = strchr(element, ' ')) {
        element++;
        size_t i = 0;
        while (i < count && !is_among(modifiers[i], strcspn(modifiers[i], "."), element)) i++;
        if (i < count && is_type(modifiers[i]))
            for (size_t before = 0; before < i; before++)
                if (is_type(modifiers[before])) return false;
        if (i < count)
            memmove((void *)&modifiers[i], (const void *)&modifiers[i + 1], (--count - i) * sizeof *modifiers);
        else if (element[strcspn(element, "? ")] != '?')
            return false;
    }
    return !count;
}

/* The place of a word in a list that ends with null, or -1. */
static int place_of(const char *word, size_t length, const char *const *list)
{
    for (int i = 0; list[i]; i++)
        if (spells(word, length, list[i])) return i;
    return -1;
}

#define WORD_TEXT(word) #word,
#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

static void decode_word(ptx_step *step, const char *word, size_t length)
{
    static const char *const words[] = {PTX_WORDS(WORD_TEXT) NULL};
    int i = place_of(word, length, words);
    if (i >= 0) step->words[i / 64] |= (uint64_t)1 << i % 64;

    i = place_of(word, length, LIST("rn", "rz", "rm", "rp", "rna", "rni", "rzi", "rmi", "rpi"));
    if (i >= 0) step->rounding = (ptx_rounding)(i % (TIES_AWAY + 1));
    i = place_of(word, length, LIST("relaxed", "acquire", "release", "acq_rel", "volatile"));
    if (i >= 0) step->order = (coop_order)(i % (COOP_ACQ_REL + 1));
    step->is_strong |= i >= 0;
    i = place_of(word, length, LIST("cta", "cluster"));
    if (i >= 0) step->scope = i ? COOP_CLUSTER : COOP_BLOCK;
    i = place_of(word, length, LIST("v2", "v4", "v8"));
    if (i >= 0) step->vector = 2U << i;
    if (!step->space) step->space = coop__ptx_space_named(word, length);

    if (word[0] == 'm' && word[1] >= '1' && word[1] <= '9') { /* such as m16n8k16 */
        char *end = NULL;
        step->m = (uint32_t)strtoul(word + 1, &end, 10);
        if (*end == 'n') step->n = (uint32_t)strtoul(end + 1, &end, 10);
        if (*end == 'k') step->k = (uint32_t)strtoul(end + 1, &end, 10);
    }
}

void coop__ptx_decode(ptx_step *step, const char *opcode)
{
    size_t types = 0, layouts = 0;
    step->vector = 1;
    step->scope = COOP_GRID;
    for (const char *word = opcode; *word;) {
        size_t length = strcspn(word, ".");
        ptx_type type = coop__ptx_type_named(word, length);
        int layout = place_of(word, length, LIST("row", "col"));
        if (type && types < sizeof step->types / sizeof *step->types)
            step->types[types++] = type;
        else if (layout >= 0 && layouts < 2)
            step->by_columns[layouts++] = layout;
        else
            decode_word(step, word, length);
        word += length + (word[length] == '.');
    }
    step->bytes = step->vector * bits_of(step->types[0]) / 8;
}

ptx_type coop__ptx_operand_type(const ptx_step *step, char letter)
{
    switch (letter) {
    case 'T': return step->types[0];
    case 'U': return step->types[1];
    case 'W': return step->types[0] + 1; /* the integers are listed by width */
    case 'p': return TYPE_pred;
    case 'w': return TYPE_u32;
    case 'f': return TYPE_f32;
    default: return TYPE_u64;
    }
}

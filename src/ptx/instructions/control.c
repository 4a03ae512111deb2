/* Traps and pauses, what cannot run, and the functions that the driver gives to kernels. */
#include "ptx/thread.h"

#include "cpu/memory.h"

#include <stdio.h>
#include <stdlib.h>

static const char *feature_of(const char *opcode)
{
    static const char *const features[][2] = {{"tex.", "textures"},
                                              {"tld4.", "textures"},
                                              {"txq.", "textures"},
                                              {"suld.", "surfaces"},
                                              {"sust.", "surfaces"},
                                              {"wgmma.", "wgmma"},
                                              {"cp.async.bulk.tensor", "tensor maps"},
                                              {"tensormap.", "tensor maps"}};
    for (size_t i = 0; i < sizeof features / sizeof *features; i++)
        if (strncmp(opcode, features[i][0], strlen(features[i][0])) == 0) return features[i][1];
    return NULL;
}

void coop__ptx_unsupported(ptx_thread *t)
{
    const ptx_statement *statement = t->step->statement;
    const char *feature = feature_of(statement->opcode);
    for (const ptx_operand *x = statement->operands; x && strncmp(statement->opcode, "call", 4) == 0; x = x->next) {
        if (x->kind != NAME || x->symbol->kind != FUNCTION) continue;
        const char *name = x->symbol->name;
        coop__raise(visit(t), "unsupported", "the checker cannot run this call of `%s`%s (line %d of the PTX)", name,
                    strncmp(name, "cuda", 4) == 0 || strncmp(name, "__cuda", 6) == 0
                        ? ", since it has no dynamic parallelism"
                        : "",
                    statement->line);
    }
    coop__raise(visit(t), "unsupported", "the checker cannot run `%s`%s%s (line %d of the PTX)", statement->opcode,
                feature ? ", since it has no " : " with these operands", feature ? feature : "", statement->line);
}

void coop__ptx_bad_jump(ptx_thread *t)
{
    coop__raise(visit(t), "out-of-bounds", "this jump or call through a pointer leads to no code of its type");
}

static void trap(ptx_thread *t) { coop__raise(visit(t), "assertion", "the kernel trapped"); }

static void pause_thread(ptx_thread *t) { coop__poll(visit(t)); }

const ptx_form coop__ptx_control[] = {
    {"trap|brkpt", "", .run = trap},
    {"nanosleep u32", "T", .run = pause_thread},
    /* A launch starts only when the one before has ended, and registers are not counted. */
    {"griddepcontrol launch_dependents|wait", .operands = ""},
    {"setmaxnreg inc|dec sync aligned u32", .operands = "T"},
    {"pmevent mask?", .operands = "w"},
    {0},
};

/* Each argument lies at its natural alignment. */
static uint64_t next_argument(ptx_thread *t, uint64_t *at, size_t bytes)
{
    uint64_t x = 0;
    *at = (*at + bytes - 1) / bytes * bytes;
    coop__ptx_load_bytes(t, &x, pointer_to(*at), bytes);
    *at += bytes;
    return x;
}

/* Prints one conversion, and returns its end. One that a GPU does not know stays as it is. */
static const char *print_conversion(ptx_thread *t, const char *start, uint64_t *arguments)
{
    enum { LONGEST = 40 };
    const char *size = start + 1 + strspn(start + 1, "-+ #0123456789.*"), *letter = size + strspn(size, "hlzjt");
    if (!*letter || !strchr("diouxXcpseEfFgGaA", *letter) || letter - start > LONGEST) {
        putchar('%');
        return start + 1 + (start[1] == '%');
    }
    char format[12 * LONGEST], *end = format;
    for (const char *c = start; c < size; c++)
        end += *c == '*' ? sprintf(end, "%d", (int)next_argument(t, arguments, sizeof(int))) : sprintf(end, "%c", *c);
    bool is_integer = strchr("diouxX", *letter),
         is_short = *letter == 'c' || (is_integer && (size == letter || *size == 'h'));
    sprintf(end, "%s%c",
            !is_integer      ? ""
            : !is_short      ? "ll"
            : size == letter ? ""
            : size[1] == 'h' ? "hh"
                             : "h",
            *letter);
    uint64_t x = next_argument(t, arguments, is_short ? sizeof(int) : sizeof x);
    if (is_short)
        printf(format, (int)x);
    else if (is_integer)
        printf(format, (long long)x);
    else if (*letter == 'p' || *letter == 's')
        printf(format, x || *letter == 'p' ? pointer_to(x) : "(null)");
    else
        printf(format, as_double(x));
    t->v[0]++;
    return letter + 1;
}

/* Its result counts the arguments. The back end frees the lock of stdout after a fault. */
static void print(ptx_thread *t)
{
    const char *format = pointer_to(t->v[1]);
    visit(t);
    t->v[0] = format ? 0 : UINT64_MAX;
    flockfile(stdout);
    while (format && *format) {
        size_t plain = strcspn(format, "%");
        fwrite(format, 1, plain, stdout);
        format = format[plain] ? print_conversion(t, format + plain, &t->v[2]) : NULL;
    }
    funlockfile(stdout);
}

static void fail_assertion(ptx_thread *t)
{
    coop__raise(visit(t), "assertion", "`%.500s` is false", (const char *)pointer_to(t->v[0]));
}

static void allocate(ptx_thread *t)
{
    void *memory = NULL;
    t->v[0] = t->v[1] && coop__cpu_allocate(&memory, t->v[1]) == COOP_OK ? (uintptr_t)memory : 0;
}

static void release(ptx_thread *t)
{
    void *memory = pointer_to(t->v[0]);
    device_allocation found;
    if (!memory) return;
    if (!coop__find_allocation(memory, &found) || found.freed || found.start != memory)
        coop__raise(visit(t), "out-of-bounds", "free is given %p, which does not come from malloc, or was freed",
                    memory);
    ptx_freed *freed = malloc(sizeof *freed);
    if (!freed) coop__raise_out_of_memory(t->self);
    *freed = (ptx_freed){run_of(t)->freed, memory};
    while (!atomic_compare_exchange_weak(&run_of(t)->freed, &freed->next, freed)) continue;
}

const ptx_form coop__ptx_system_calls[] = {
    {"vprintf", "w=ll", .run = print},
    {"__assertfail", "=llwll", .run = fail_assertion},
    {"malloc", "l=l", .run = allocate},
    {"free", "=l", .run = release},
    {0},
};

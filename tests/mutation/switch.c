/* Linked into every program of a mutation run, and built without the checker. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_MUTANTS = 4096 };

static long chosen = -1;
static bool reached[MOST_MUTANTS];

bool is_mutant(int number);

/* Whether this run is of that mutant. */
bool is_mutant(int number)
{
    reached[number] = true;
    return number == chosen;
}

__attribute__((constructor)) static void choose(void)
{
    const char *number = getenv("MUTANT");
    if (number) chosen = strtol(number, NULL, 10);
}

/* A run of no mutant tells which ones the program could show. */
__attribute__((destructor)) static void list_reached(void)
{
    for (int number = 0; chosen < 0 && number < MOST_MUTANTS; number++)
        if (reached[number]) fprintf(stderr, "reached mutant %d\n", number);
}

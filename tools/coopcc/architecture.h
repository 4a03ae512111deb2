/* The GPU architectures that --gpu-arch takes. */
#ifndef COOPCC_ARCHITECTURE_H
#define COOPCC_ARCHITECTURE_H

#include <stddef.h>

#define ARCHITECTURE_NAMES "75,80,86,87,89,90,90a,100,120"
enum { MOST_ARCHITECTURES = 9 };

typedef struct {
    const char *name; /* what follows sm_ */
    int number;       /* 90 for sm_90 and sm_90a */
    int ptx_version;  /* the oldest that serves, for the sake of old drivers: 81 for PTX 8.1 */
    int first_clang;  /* an older clang writes PTX for sm_90, which ptxas assembles for this architecture */
} architecture;

typedef struct {
    const architecture *items[MOST_ARCHITECTURES]; /* oldest first */
    size_t count;
} architecture_list;

/* Reads a list such as "80,sm_90a". Ends coopcc if it is none. */
architecture_list parse_architectures(const char *text);
/* What a clang of this version writes PTX for, when `wanted` is asked of it. */
const architecture *architecture_for_clang(const architecture *wanted, long version);

#endif

/* What coopcc does to the PTX that a compiler wrote. */
#ifndef COOPCC_PTX_H
#define COOPCC_PTX_H

#include <stdbool.h>

/*
 * clang ignores launch bounds in C, so COOP_KERNEL leaves "// coop.bounds THREADS BLOCKS" in each kernel's body.
 * This rewrites the file with the directives that those stand for.
 */
void hoist_launch_bounds(const char *path);

/*
 * A pipeline's bulk copies are fastest into memory that is aligned to 128 bytes. If the PTX has any, this rewrites it
 * with that alignment for the dynamic shared memory and for each large COOP_SHARED array. Other files pay no padding.
 */
void align_for_bulk_copies(const char *path);

/* The first function or variable that the PTX uses but neither it nor the driver defines, or null. */
const char *undefined_symbol(const char *ptx);

/*
 * COOP_KERNEL gives each entry point a prefix, so that a kernel may have the name of a function of CUDA's or the C
 * library's. This rewrites the file without the prefixes. It returns null, or a name that the PTX already has a use
 * for.
 */
const char *restore_kernel_names(const char *path);

bool is_name_character(char c);
/* Of ".func (.param .b32 result) name(...);" or ".global .align 4 .b8 name[8];". */
const char *declared_name(const char *declaration);

#endif

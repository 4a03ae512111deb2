/* What coopcc does to the PTX that a compiler wrote. */
#ifndef COOPCC_PTX_H
#define COOPCC_PTX_H

/*
 * clang ignores launch bounds in C, so COOP_KERNEL leaves "// coop.bounds THREADS BLOCKS" in each kernel's body.
 * This rewrites the file with the directives that those stand for.
 */
void hoist_launch_bounds(const char *path);

/* The first function or variable that the PTX uses but neither it nor the driver defines, or null. */
const char *undefined_symbol(const char *ptx);

#endif

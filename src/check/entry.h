/* How the functions that instrumented code calls are defined. */
#ifndef COOP__CHECK_ENTRY_H
#define COOP__CHECK_ENTRY_H

#include <coop/types.h>

/* An address within the calling instruction. */
#define CALLER ((const char *)__builtin_return_address(0) - 1)

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define ENTRY(type, name, ...)           \
    COOP__EXPORT type name(__VA_ARGS__); \
    type name(__VA_ARGS__)
#define ALIAS(name, target) COOP__EXPORT __typeof__(target) name __attribute__((alias(#target)))
/* NOLINTEND(bugprone-macro-parentheses) */

#endif

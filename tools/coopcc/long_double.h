/* nvcc misplaces the members that follow a long double in a struct, and says nothing unless that one is used. */
#ifndef COOPCC_LONG_DOUBLE_H
#define COOPCC_LONG_DOUBLE_H

#include <stdbool.h>

/* Whether preprocessed text has a struct or union with a long double in it, outside the system's headers. */
bool has_long_double_member(const char *text);

#endif

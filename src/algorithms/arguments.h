/* Element types, and the checks of a whole-array call's arguments. `call` names the public function in messages. */
#ifndef COOP__ALGORITHMS_ARGUMENTS_H
#define COOP__ALGORITHMS_ARGUMENTS_H

#include <coop/device.h>

static inline bool is_wide(coop_type type) { return type >= COOP_I64; }
static inline bool is_float(coop_type type) { return type == COOP_F32 || type == COOP_F64; }
static inline size_t size_of(coop_type type) { return is_wide(type) ? 8 : 4; }

/* One of a call's arrays. */
typedef struct {
    const char *role;
    const void *start;
    coop_index count;
    size_t element_bytes;
} coop__array;

coop_status coop__check_type(const char *call, const char *role, coop_type type);
coop_status coop__check_fold(const char *call, coop_type type, coop_op op);
coop_status coop__check_array(const char *call, coop__array array);
/* Checks both arrays, and that they do not overlap. */
coop_status coop__check_apart(const char *call, coop__array written, coop__array read);
coop_status coop__check_reduce(const char *call, const void *result, const void *input, coop_index count,
                               coop_type type, coop_op op);
coop_status coop__check_scan(const char *call, const void *output, const void *input, coop_index count, coop_type type,
                             coop_op op);

#endif

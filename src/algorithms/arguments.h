/* The checks of a whole-array call's arguments. `call` names the public function in messages. */
#ifndef COOP__ALGORITHMS_ARGUMENTS_H
#define COOP__ALGORITHMS_ARGUMENTS_H

#include "types.h"

/* One of a call's arrays. */
typedef struct {
    const char *role;
    const void *start;
    coop_index count;
    size_t element_bytes;
} coop__array;

coop_status coop__check_type(const char *call, const char *role, coop_type type);
coop_status coop__check_offset_type(const char *call, coop_type type);
/* One of the types that are computed in float. */
coop_status coop__check_row_type(const char *call, coop_type type);
/* Gives the number of elements from the first row's start to the last one's end. */
coop_status coop__check_rows(const char *call, coop_index rows, coop_index cols, coop_index stride, coop_index *span);
coop_status coop__check_fold(const char *call, coop_type type, coop_op op);
coop_status coop__check_array(const char *call, coop__array array);
/* Checks both arrays, and that they do not overlap. */
coop_status coop__check_apart(const char *call, coop__array written, coop__array read);
/* The same for a call that may work in place. */
coop_status coop__check_apart_or_same(const char *call, coop__array written, coop__array read);
/* Checks that the stream is alive, and that its kernels can use each array. It comes after the checks above. */
coop_status coop__check_places(const char *call, coop_stream stream, const coop__array *arrays, size_t count);
coop_status coop__check_reduce(const char *call, const void *result, const void *input, coop_index count,
                               coop_type type, coop_op op, coop_stream stream);
coop_status coop__check_scan(const char *call, const void *output, const void *input, coop_index count, coop_type type,
                             coop_op op, coop_stream stream);

#endif

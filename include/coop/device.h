/*
 * Algorithms over whole arrays in device memory, called from the host. It needs only host.h, in C or C++.
 *
 * Each call queues one kernel on the stream and returns. Results go to device memory. A call that is refused has queued
 * nothing. Pointers need only the alignment of their elements, and one to no elements may be null.
 */
#ifndef COOP__DEVICE_H
#define COOP__DEVICE_H

#include "host.h"

COOP__BEGIN_C

/* No call takes the two half types yet: they are COOP_INVALID. */
typedef enum { COOP_I32, COOP_U32, COOP_F32, COOP_I64, COOP_U64, COOP_F64, COOP_F16, COOP_BF16 } coop_type;

typedef enum {
    COOP_LESS,
    COOP_LESS_EQUAL,
    COOP_EQUAL,
    COOP_NOT_EQUAL,
    COOP_GREATER_EQUAL,
    COOP_GREATER,
} coop_comparison;

/* `op` is COOP_SUM, COOP_MIN or COOP_MAX. No elements give its identity. Float sums have the same bits in every run. */
COOP__EXPORT coop_status coop_device_reduce(void *result, const void *input, coop_index count, coop_type type,
                                            coop_op op, coop_stream stream);

/* `output` may be `input`, but may not overlap it otherwise. */
COOP__EXPORT coop_status coop_device_inclusive_scan(void *output, const void *input, coop_index count, coop_type type,
                                                    coop_op op, coop_stream stream);
COOP__EXPORT coop_status coop_device_exclusive_scan(void *output, const void *input, coop_index count, coop_type type,
                                                    coop_op op, coop_stream stream);

/* Copies, in order, the elements whose flag is not 0. `*kept`, in device memory, gets their number. */
COOP__EXPORT coop_status coop_device_select(void *output, coop_index *kept, const void *input,
                                            const unsigned char *flags, coop_index count, coop_type type,
                                            coop_stream stream);
/* The same for the elements x where `x comparison *value` holds in C. `value` is on the host, and is read at once. */
COOP__EXPORT coop_status coop_device_select_if(void *output, coop_index *kept, const void *input, coop_index count,
                                               coop_type type, coop_comparison comparison, const void *value,
                                               coop_stream stream);

/*
 * results[s] is the fold of the input from offsets[s] up to offsets[s + 1]. The `segments` + 1 offsets have any integer
 * type. If they decrease or pass `count`, the results are unspecified, but no access is out of bounds.
 */
COOP__EXPORT coop_status coop_device_segmented_reduce(void *results, const void *input, coop_index count,
                                                      const void *offsets, coop_type offset_type, coop_index segments,
                                                      coop_type type, coop_op op, coop_stream stream);

#if !defined(__cplusplus) && !defined(COOP__LIBRARY)
#define coop_device_select(output, kept, ...) coop_device_select(output, COOP__INDICES(kept), __VA_ARGS__)
#define coop_device_select_if(output, kept, ...) coop_device_select_if(output, COOP__INDICES(kept), __VA_ARGS__)
#endif

/* libcoop refers to the checker's copy of these kernels weakly, so only this links them into a checked program. */
#if defined(COOP__CHECKED) && !defined(COOP__LIBRARY)
extern const struct coop__array_kernels coop__checked_array_kernels;
__attribute__((used)) static const void *const coop__link_array_kernels = &coop__checked_array_kernels;
#endif

COOP__END_C

#endif

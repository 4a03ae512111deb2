/*
 * Algorithms over whole arrays in device memory, called from the host. It needs only host.h, in C or C++.
 *
 * Each call queues its kernels on the stream and returns. Results go to device memory. A call that is refused has
 * queued nothing. Pointers need only the alignment of their elements, and one to no elements may be null.
 */
#ifndef COOP__DEVICE_H
#define COOP__DEVICE_H

#include "host.h"

COOP__BEGIN_C

/* The two half types are computed in float, and each result is rounded once. */
typedef enum { COOP_I32, COOP_U32, COOP_F32, COOP_I64, COOP_U64, COOP_F64, COOP_F16, COOP_BF16 } coop_type;

typedef enum {
    COOP_LESS,
    COOP_LESS_EQUAL,
    COOP_EQUAL,
    COOP_NOT_EQUAL,
    COOP_GREATER_EQUAL,
    COOP_GREATER,
} coop_comparison;

typedef enum { COOP_ASCENDING, COOP_DESCENDING } coop_direction;

/* How coop_device_sample draws from one row. A top_k, top_p or min_p of 0 is off. */
typedef struct {
    float uniform, temperature;
    int top_k;
    float top_p, min_p;
} coop_draw;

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

/* Sorts are stable. -0 is below +0, and NaN is last in both directions. `output` may be `input`. */
COOP__EXPORT coop_status coop_device_sort(void *output, const void *input, coop_index count, coop_type type,
                                          coop_direction direction, coop_stream stream);
/* Values have 4 or 8 bytes, and may be in place too. Null `values` stand for the positions 0, 1, 2 and so on. */
COOP__EXPORT coop_status coop_device_sort_pairs(void *output, void *values_out, const void *input, const void *values,
                                                coop_index count, coop_type type, size_t value_bytes,
                                                coop_direction direction, coop_stream stream);

/* Offsets are as in segmented reduce. Elements outside every segment are not written. */
COOP__EXPORT coop_status coop_device_segmented_sort(void *output, const void *input, coop_index count,
                                                    const void *offsets, coop_type offset_type, coop_index segments,
                                                    coop_type type, coop_direction direction, coop_stream stream);
/* Null `values` stand for positions in the whole array. */
COOP__EXPORT coop_status coop_device_segmented_sort_pairs(void *output, void *values_out, const void *input,
                                                          const void *values, coop_index count, const void *offsets,
                                                          coop_type offset_type, coop_index segments, coop_type type,
                                                          size_t value_bytes, coop_direction direction,
                                                          coop_stream stream);

/*
 * The rest read rows that begin `stride` elements apart. Results are dense, but an `output` that is `input` keeps its
 * stride. The bits of a row's result do not depend on the other rows, their number, or the row's place or alignment.
 */

/* Each row's k largest keys, best first, and their columns. Of equal keys the earlier wins, and NaN is last. */
COOP__EXPORT coop_status coop_device_top_k(void *top_keys, coop_index *top_indices, const void *input, coop_index rows,
                                           coop_index cols, coop_index stride, coop_index k, coop_type type,
                                           coop_stream stream);

/* These four take COOP_F32, COOP_F16 and COOP_BF16. Null weights are 1, and null biases 0. */
COOP__EXPORT coop_status coop_device_softmax(void *output, const void *input, coop_index rows, coop_index cols,
                                             coop_index stride, coop_type type, coop_stream stream);
COOP__EXPORT coop_status coop_device_rms_norm(void *output, const void *input, const void *weights, coop_index rows,
                                              coop_index cols, coop_index stride, float epsilon, coop_type type,
                                              coop_stream stream);
COOP__EXPORT coop_status coop_device_layer_norm(void *output, const void *input, const void *weights,
                                                const void *biases, coop_index rows, coop_index cols, coop_index stride,
                                                float epsilon, coop_type type, coop_stream stream);
/* One column of each row, drawn as its coop_draw in device memory says; -1 if all its logits are -infinity or NaN. */
COOP__EXPORT coop_status coop_device_sample(coop_index *tokens, const void *logits, const coop_draw *draws,
                                            coop_index rows, coop_index cols, coop_index stride, coop_type type,
                                            coop_stream stream);

#if !defined(__cplusplus) && !defined(COOP__LIBRARY)
#define coop_device_select(output, kept, ...) coop_device_select(output, COOP__INDICES(kept), __VA_ARGS__)
#define coop_device_select_if(output, kept, ...) coop_device_select_if(output, COOP__INDICES(kept), __VA_ARGS__)
#define coop_device_top_k(top_keys, top_indices, ...) \
    coop_device_top_k(top_keys, COOP__INDICES(top_indices), __VA_ARGS__)
#define coop_device_sample(tokens, ...) coop_device_sample(COOP__INDICES(tokens), __VA_ARGS__)
#endif

/* libcoop refers to the checker's copy of these kernels weakly, so only this links them into a checked program. */
#if defined(COOP__CHECKED) && !defined(COOP__LIBRARY)
extern const coop_kernel *const coop__checked_array_kernels[];
__attribute__((used)) static const void *const coop__link_array_kernels = coop__checked_array_kernels;
#endif

COOP__END_C

#endif

/* What the rest of the library, and its tests, need of the whole-array algorithms. */
#ifndef COOP__ALGORITHMS_DEVICE_H
#define COOP__ALGORITHMS_DEVICE_H

#include <coop/device.h>

/* A scan whose arguments are already checked. `seed` is null, or an element in device memory that comes first. */
coop_status coop__scan_from(const void *seed, bool exclusive, void *output, const void *input, coop_index count,
                            coop_type type, coop_op op, coop_stream stream);

/* A segmented reduce whose arguments are already checked, cut into about `most_blocks` shares or fewer. */
coop_status coop__reduce_segments(coop_index most_blocks, void *results, const void *input, coop_index count,
                                  const void *offsets, coop_type offset_type, coop_index segments, coop_type type,
                                  coop_op op, coop_stream stream);

/* Its address marks the scratch that holds boards. */
extern const char coop__boards;

#endif

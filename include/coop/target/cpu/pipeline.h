/* Copies from device to shared memory that a barrier object waits for. They land as late as they may. */
#ifndef COOP__TARGET_CPU_PIPELINE_H
#define COOP__TARGET_CPU_PIPELINE_H

#include "primitives.h"

COOP__BEGIN_C

/* From sm_80 on. Starts a copy of 4 or 16 aligned bytes. Unless it `reads`, it ignores `from` and writes zeros. */
COOP__EXPORT void coop__copy_chunk(void *to, const void *from, coop__u32 bytes, bool reads);
/* Makes the barrier's phase wait for the chunks that the caller has started. The caller has yet to arrive in it. */
COOP__EXPORT void coop__track_chunks(coop__u64 *barrier);
/* From sm_90 on. Starts a copy of any aligned multiple of 16 bytes, and makes the phase wait for it likewise. */
COOP__EXPORT void coop__copy_bulk(void *to, const void *from, coop__u32 bytes, coop__u64 *barrier);

/* A number with the alignment of a shared address, in the form that a compiler knows most about. */
COOP__INLINE coop__u32 coop__low_bits_in_shared(const void *shared) { return (coop__u32)(coop__u64)shared; }

/* Diagnostics, which only the CPU has. */

/* A pipeline starts with these bytes as its state. Faults if an earlier one of the block has any of them. */
COOP__EXPORT void coop__note_pipeline(const void *state, coop__u32 bytes);
/* The caller has committed, or waited for, this many stages. A block faults if it ends with more commits than waits. */
COOP__EXPORT void coop__note_commits(const void *state, coop__u32 count);
COOP__EXPORT void coop__note_waits(const void *state, coop__u32 count);

COOP__END_C

#endif

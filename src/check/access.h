/* One access to memory, from its address to the checks of each of its words. */
#ifndef COOP__CHECK_ACCESS_H
#define COOP__CHECK_ACCESS_H

#include "trace.h"

/* A plain access by instrumented code at `pc`, to anything but the caller's stack. */
void coop__trace_plain(cpu_thread *self, const void *address, size_t bytes, bool writes, const void *pc);
/* The same by a translated kernel. `value` is what is about to be stored. */
void coop__trace_cuda_read(cpu_thread *self, const void *address, size_t bytes, bool needs_value);
void coop__trace_cuda_write(cpu_thread *self, const void *address, size_t bytes, const void *value);
/* Its region is null where the access leaves no trace. */
probe coop__trace_atomic_access(cpu_thread *self, const void *address, size_t bytes, atomic_kind kind,
                                scope_index scope);
void coop__trace_store(cpu_thread *self, const void *address, uint32_t bytes);
void coop__trace_copy(cpu_thread *self, const async_copy *copy, bool landing);
/* These three are described in target/cpu/checked.h. Only a chunk's addresses may be on the caller's stack. */
void coop__trace_chunk(cpu_thread *self, void *to, const void *from, size_t bytes, const void *pc);
void coop__check_copy_source(cpu_thread *self, const void *from, size_t bytes);
void coop__check_vector_is_whole(cpu_thread *self, const void *address, const void *pc);

#endif

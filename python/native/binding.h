/* What the Python package calls beside coop's host interface. The layouts of coop's structs stay on this side. */
#ifndef COOP__PYTHON_BINDING_H
#define COOP__PYTHON_BINDING_H

#include <coop/launch.h>

enum { MOST_PARAMETERS = 24 };

/* A kernel's shape, as describe.h records it. */
typedef struct {
    coop_index block[3], grid[3], cluster[3];
    coop_index max_threads, whole_warps, cooperative, line, parameters;
} python_shape;

/* One launch. Each argument follows at the next multiple of 16 bytes. */
typedef struct {
    coop_index grid[3], block[3], cluster[3];
    coop_index shared_bytes, device;
    coop_stream stream;
} python_launch;

/* A kernel that no C compiler has made a descriptor for. */
typedef struct {
    coop__kernel descriptor;
    void *translated; /* checked.c's */
} python_kernel;

/* These keep the pointers that they are given, and their results last as long as the process. Null without memory. */
COOP__EXPORT coop__module *coop__python_module(int architecture, const char *ptx, const void *cubin);
COOP__EXPORT python_kernel *coop__python_kernel(coop__module *module, const char *name, const char *file,
                                                const python_shape *shape, const unsigned *parameter_bytes);

/* A device of -1 is the CPU. */
COOP__EXPORT coop_status coop__python_launch(const coop__kernel *kernel, const python_launch *launch);

/* Makes a GPU the calling thread's, and then gives back the one that it had. */
COOP__EXPORT coop_status coop__python_enter(int device, int *previous);
COOP__EXPORT void coop__python_leave(int previous);
/* It makes no context. The result is 0 where there is no such GPU, and coop_error() then says why. */
COOP__EXPORT int coop__python_architecture(int device);

/* Only the checked library has these. An allocation starts `skew` bytes past a multiple of 16. */
COOP__EXPORT void *coop__python_malloc(size_t bytes, size_t skew);
COOP__EXPORT coop_status coop__python_translate(python_kernel *kernel, bool checked);

#endif

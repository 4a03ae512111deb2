/* What a kernel's definition tells the host library, and the typed call that launches it. */
#ifndef COOP__LAUNCH_H
#define COOP__LAUNCH_H

#include "host.h"

COOP__BEGIN_C

/* One source file's code for one GPU architecture. */
typedef struct {
    int architecture; /* 90 for sm_90 */
    const char *ptx;
    const void *cubin; /* or null */
} coop__image;

/* The GPU code of one source file. */
typedef struct {
    const coop__image *images; /* oldest architecture first */
    int count;
    void *loaded; /* the back end's own */
} coop__module;

/* Tells the library, before main, of code that cannot run on a GPU. The CPU is then the default back end. */
COOP__EXPORT void coop__note_cpu_only(bool checked);

/* One kernel. Axes are constants or COOP_DYNAMIC. */
typedef struct coop__kernel {
    const char *name;
    const char *file;
    int line;
    coop_index block[3], grid[3], cluster[3];
    coop_index max_threads; /* 1024 where the shape promises nothing */
    bool whole_warps;
    bool cooperative;
    bool checked; /* compiled for the checker */
    int parameters;
    const unsigned *parameter_bytes; /* the size of each */
    /* Runs one thread on the CPU. `arguments[i]` points to the value of parameter i. */
    void (*thread)(const void *const *arguments, void *workspace);
    coop__module *module; /* null where the file was built for the CPU alone */
} coop__kernel;

/* The symbols without a number take the coop_config of version 0.1.0, which lacks `early`. */
COOP__EXPORT coop_status coop__launch(const coop__kernel *kernel, const coop_config *config,
                                      const void *const *arguments) __asm__("coop__launch_2");
COOP__EXPORT coop_status coop__resident_blocks(const coop__kernel *kernel, coop_index *blocks,
                                               coop_config config) __asm__("coop__resident_blocks_2");

COOP__END_C

/*
 * coopcc puts a file's GPU code ahead of its text, and lists it in COOP__IMAGES. To learn whether a file has kernels
 * at all, it first defines COOP__MODULE itself, and looks for that in the preprocessor's output.
 */
#ifdef COOP__IMAGES
static const coop__image coop__images[] = {COOP__IMAGES};
static coop__module coop__this_module = {coop__images, sizeof coop__images / sizeof *coop__images, NULL};
#define COOP__MODULE (&coop__this_module)
#elif !defined(COOP__MODULE)
#define COOP__MODULE NULL
#endif

#define COOP__NOTE_CPU_ONLY(function, checked) \
    __attribute__((constructor(101))) static void function(void) { coop__note_cpu_only(checked); }

/* Goes beside each kernel's descriptor. The library's own checked kernels are only a second copy, and say nothing. */
#if defined(COOP__IMAGES) || defined(COOP__CHECKED)
#define COOP__ANNOUNCE(kernel)
#else
#define COOP__ANNOUNCE(kernel) COOP__NOTE_CPU_ONLY(coop__announce__##kernel, false)
#endif
#if defined(COOP__CHECKED) && !defined(COOP__LIBRARY)
COOP__NOTE_CPU_ONLY(coop__announce_checked, true)
#endif

#ifdef COOP__CHECKED
#define COOP__IS_CHECKED true
#else
#define COOP__IS_CHECKED false
#endif

/*
 * A kernel has two names. The loader may bind the exported one to another shared object's kernel of that name. The
 * "own" one is hidden and weak, so it is the kernel of the caller's shared object or program, or null if that has none.
 */
#define COOP__LAUNCHER(kernel) coop__launch__##kernel
#define COOP__DESCRIPTOR(kernel) coop__kernel__##kernel
#define COOP__OWN __attribute__((weak, visibility("hidden")))
#define COOP__NEAREST(kernel, own, exported) (coop__exists(&coop__own_kernel__##kernel) ? (own) : (exported))

/* A function, since a compiler warns of testing an address that it sees defined. */
static inline __attribute__((unused)) bool coop__exists(const coop__kernel *kernel) { return kernel; }

/* coop_launch(kernel, config, arguments...). COOP_KERNEL defines the function that this calls. */
#define coop_launch(kernel, ...) COOP__NEAREST_LAUNCHER(kernel)(__VA_ARGS__)
#define COOP__NEAREST_LAUNCHER(kernel) COOP__NEAREST(kernel, coop__own_launch__##kernel, COOP__LAUNCHER(kernel))

/*
 * A constant cannot test an address, so this takes the own name only where the file has defined the kernel. That shows
 * in an array, which a declaration leaves without a length.
 */
#define coop_kernel_of(kernel) COOP__KERNEL_OF(kernel)
#define COOP__KERNEL_OF(kernel) \
    (COOP__HAS_LENGTH(coop__defined__##kernel) ? &coop__own_kernel__##kernel : &COOP__DESCRIPTOR(kernel))
#ifdef __cplusplus
extern "C++" char (&coop__length_of(char (*)[2]))[2];
extern "C++" char coop__length_of(...);
#define COOP__HAS_LENGTH(array) (sizeof(coop__length_of(&array)) == 2)
#else
#define COOP__HAS_LENGTH(array) (!__builtin_types_compatible_p(__typeof__(array), char[1]))
#endif

/* coop_resident_blocks(kernel, &blocks, config): how many blocks COOP_FIT would launch. */
#define coop_resident_blocks(kernel, blocks, ...) \
    coop__resident_blocks(COOP__NEAREST_DESCRIPTOR(kernel), COOP__INDICES(blocks), __VA_ARGS__)
#define COOP__NEAREST_DESCRIPTOR(kernel) COOP__NEAREST(kernel, &coop__own_kernel__##kernel, &COOP__DESCRIPTOR(kernel))

#endif

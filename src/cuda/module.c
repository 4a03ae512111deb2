/* Loads a file's GPU code into a context on first use, and finds its kernels again without a lock. */
#include "function.h"

#include "runtime/locks.h"
#include "runtime/runtime.h"

#include <stdlib.h>
#include <string.h>

enum { BUCKETS = 64, LOG_BYTES = 600 };

typedef struct loaded_image {
    struct loaded_image *next;
    coop__u64 context;
    CUmodule handle;
    const coop__image *code;
    bool from_cubin;
} loaded_image;

/* Hangs off the module, so that a library that is closed and opened again starts afresh. Its lists only grow. */
typedef struct {
    loaded_image *images;
    coop__cuda_function *_Atomic functions[BUCKETS];
} module_state;

static coop_status no_host_memory(void)
{
    return coop__fail(COOP_NO_MEMORY, "there is no host memory left to load a kernel");
}

static size_t bucket_of(const coop__kernel *kernel) { return (uintptr_t)kernel / sizeof *kernel % BUCKETS; }

static coop__cuda_function *find_function(const coop__kernel *kernel, coop__u64 context)
{
    module_state *state = __atomic_load_n(&kernel->module->loaded, __ATOMIC_ACQUIRE);
    coop__cuda_function *function = state ? state->functions[bucket_of(kernel)] : NULL;
    while (function && (function->kernel != kernel || function->context != context)) function = function->next;
    return function;
}

/* The driver prints a kernel's output only when the host waits for it, which a program may never do. */
static void flush_output(void)
{
    if (coop__active_backend() != &coop__cuda_backend) return; /* in the child of a fork */
    if (coop__cuda_enter(NULL) == COOP_OK) coop__driver.cuCtxSynchronize();
}

static void flush_output_at_exit(void)
{
    static bool registered;
    if (!registered) registered = atexit(flush_output) == 0;
}

/* A cubin saves compiling the PTX, but suits only its own generation of GPU, and not every driver. */
static coop_status load_image(const coop__kernel *kernel, int architecture, loaded_image *loaded)
{
    const coop__image *image = loaded->code;
    CUmodule *handle = &loaded->handle;
    if (strstr(image->ptx, "vprintf")) flush_output_at_exit();
    bool cubin_suits = image->cubin && image->architecture / 10 == architecture / 10;
    loaded->from_cubin = cubin_suits && coop__driver.cuModuleLoadDataEx(handle, image->cubin, 0, NULL, NULL) == 0;
    if (loaded->from_cubin) return COOP_OK;

    char log[LOG_BYTES] = "";
    CUjit_option options[] = {COOP__CU_JIT_ERROR_LOG_BUFFER, COOP__CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    void *values[] = {log, (void *)(sizeof log - 1)}; // NOLINT(performance-no-int-to-ptr): the driver's convention
    CUresult result = coop__driver.cuModuleLoadDataEx(handle, image->ptx, 2, options, values);
    coop_status status = coop__cuda_status(result, "load the GPU code of %s", kernel->file);
    return status && log[0] ? coop__fail(status, "%s: %s", coop_error(), log) : status;
}

/* Code for sm_90a runs on that architecture alone, and other code on later ones too. */
static bool runs_on(const coop__image *image, int architecture)
{
    if (image->architecture >= architecture) return image->architecture == architecture;
    return !strstr(image->ptx, "\n.target sm_90a");
}

/* Loads the newest code that the GPU can run, unless the context has it. */
static coop_status load_module(const coop__kernel *kernel, coop__u64 context, int architecture, loaded_image *loaded)
{
    coop__module *module = kernel->module;
    module_state *state = module->loaded;
    for (const loaded_image *known = state->images; known; known = known->next) {
        if (known->context != context) continue;
        *loaded = *known;
        return COOP_OK;
    }

    int best = module->count - 1;
    while (best >= 0 && !runs_on(&module->images[best], architecture)) best--;
    if (best < 0 && module->images[0].architecture < architecture) {
        return coop__fail(COOP_REFUSED, "cannot launch %s: %s was built for sm_90a alone, and the GPU is sm_%d",
                          kernel->name, kernel->file, architecture);
    }
    if (best < 0) {
        return coop__fail(COOP_REFUSED, "cannot launch %s: %s was built for sm_%d and later, and the GPU is sm_%d",
                          kernel->name, kernel->file, module->images[0].architecture, architecture);
    }
    *loaded = (loaded_image){.next = state->images, .context = context, .code = &module->images[best]};
    coop_status status = load_image(kernel, architecture, loaded);
    if (status) return status;

    loaded_image *kept = malloc(sizeof *kept);
    if (!kept) return no_host_memory();
    *kept = *loaded;
    state->images = kept;
    return COOP_OK;
}

static coop_status describe_function(coop__cuda_function *function)
{
    const coop__kernel *kernel = function->kernel;
    coop_properties device = {0};
    loaded_image image = {0};
    coop_status status = coop__cuda_get_properties(&device);
    if (!status) status = load_module(kernel, function->context, device.architecture, &image);
    if (status) return status;

    int threads = 0, static_bytes = 0, default_bytes = 0;
    coop__cuFuncGetAttribute_type *get = coop__driver.cuFuncGetAttribute;
    CUresult result = coop__driver.cuModuleGetFunction(&function->handle, image.handle, kernel->name);
    if (!result) result = get(&threads, COOP__CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, function->handle);
    if (!result) result = get(&static_bytes, COOP__CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, function->handle);
    if (!result) result = get(&default_bytes, COOP__CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, function->handle);

    function->code = image.code;
    function->from_cubin = image.from_cubin;
    function->architecture = device.architecture;
    function->multiprocessors = device.multiprocessors;
    function->default_shared_bytes = (size_t)default_bytes;
    function->limits = (coop__limits){
        .block_threads = threads,
        /* NOLINTNEXTLINE(*.NullDereference): load_module gives code, or fails */
        .cluster_blocks = image.code->architecture >= 90 ? device.max_cluster_blocks : 1,
        .shared_bytes = device.max_shared_bytes - (size_t)static_bytes,
        .handle = function,
    };
    return coop__cuda_status(result, "find the kernel %s in the GPU code of %s", kernel->name, kernel->file);
}

/* The caller holds LOCK_CUDA_MODULES. */
static coop_status load_function(const coop__kernel *kernel, coop__u64 context)
{
    if (find_function(kernel, context)) return COOP_OK;
    coop__module *module = kernel->module;
    if (!module->loaded) __atomic_store_n(&module->loaded, calloc(1, sizeof(module_state)), __ATOMIC_RELEASE);
    module_state *state = module->loaded;
    coop__cuda_function *function = state ? calloc(1, sizeof *function) : NULL;
    if (!function) return no_host_memory();

    function->kernel = kernel;
    function->context = context;
    coop_status status = describe_function(function);
    if (status) {
        free(function);
        return status;
    }
    pthread_mutex_init(&function->lock, NULL);
    function->next = state->functions[bucket_of(kernel)];
    state->functions[bucket_of(kernel)] = function;
    return COOP_OK;
}

coop_status coop__cuda_kernel_limits(const coop__kernel *kernel, coop__limits *limits)
{
    if (!kernel->module) {
        return coop__fail(COOP_REFUSED, "cannot launch %s on the GPU: %s was built %s; set COOP_BACKEND=cpu",
                          kernel->name, kernel->file, kernel->checked ? "with --check" : "for the CPU alone");
    }
    coop__u64 context = 0;
    coop_status status = coop__cuda_enter(&context);
    const coop__cuda_function *function = NULL;
    while (!status && !(function = find_function(kernel, context))) {
        CUstreamCaptureMode mode = coop__cuda_relax_capture();
        coop__lock(LOCK_CUDA_MODULES);
        status = load_function(kernel, context);
        coop__unlock(LOCK_CUDA_MODULES);
        coop__cuda_restore_capture(mode);
    }
    if (function) *limits = function->limits;
    return status;
}

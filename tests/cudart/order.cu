/* The order among streams, events and the host. Most cases race unless they are mended; order.sh has the verdicts. */
#include "cases.cuh"

#include <algorithm>
#include <thread>

enum { N = 64, BYTES = N * sizeof(int) };

__global__ void produce(int *to)
{
    to[threadIdx.x] = threadIdx.x + 1; // produce
}

__global__ void consume(int *to, const int *from)
{
    int x = from[threadIdx.x]; // consume
    to[threadIdx.x] = 2 * x;
}

/* Produces on one stream and consumes on another, with `between` between them. */
template <class F> static void pass(cudaStream_t first, cudaStream_t second, F between)
{
    int *a = device_array(N), *b = device_array(N);
    produce<<<1, N, 0, first>>>(a);
    between();
    consume<<<1, N, 0, second>>>(b, a);
    OK(cudaDeviceSynchronize());
    CHECK(download(b + 5) == 12);
}

/* The same on two new streams `s` and `t`, with an event `e`. The case races with `wrong`, and not with `right`. */
#define TWO_STREAMS(name, wrong, right)                                                            \
    CASE(name)                                                                                     \
    {                                                                                              \
        cudaStream_t s = new_stream(cudaStreamNonBlocking), t = new_stream(cudaStreamNonBlocking); \
        cudaEvent_t e;                                                                             \
        OK(cudaEventCreate(&e));                                                                   \
        OK(cudaEventRecord(e, s));                                                                 \
        pass(s, t, [&] { OK(mended ? (right) : (wrong)); });                                       \
    }

static cudaError_t through_third_stream(cudaEvent_t e, cudaStream_t from, cudaStream_t to)
{
    cudaStream_t third = new_stream(cudaStreamNonBlocking);
    OK(cudaEventRecord(e, from));
    OK(cudaStreamWaitEvent(third, e));
    OK(cudaEventRecord(e, third));
    OK(cudaStreamDestroy(third));
    return cudaStreamWaitEvent(to, e);
}

static cudaError_t in_other_thread(cudaStream_t stream)
{
    std::thread([=] { OK(cudaStreamSynchronize(stream)); }).join();
    return cudaSuccess;
}

static int pageable[N];
static cudaError_t copy_out(int *to, cudaStream_t stream)
{
    return cudaMemcpyAsync(to, device_array(1), 4, cudaMemcpyDefault, stream);
}

static int *pinned_array(size_t count)
{
    int *array = nullptr;
    OK(cudaMallocHost(&array, count * sizeof(int)));
    return array;
}

TWO_STREAMS(stream_wait, cudaStreamSynchronize(t), cudaStreamSynchronize(s))
TWO_STREAMS(stream_query, cudaStreamQuery(t), cudaStreamQuery(s))
TWO_STREAMS(device_wait, cudaStreamSynchronize(0), cudaDeviceSynchronize())
TWO_STREAMS(early_event, cudaStreamWaitEvent(t, e), (cudaEventRecord(e, s), cudaStreamWaitEvent(t, e)))
TWO_STREAMS(event_wait, cudaEventSynchronize(e), (cudaEventRecord(e, s), cudaEventSynchronize(e)))
TWO_STREAMS(event_query, cudaEventRecord(e, s), (cudaEventRecord(e, s), cudaEventQuery(e)))
TWO_STREAMS(event_chain, through_third_stream(e, t, s), through_third_stream(e, s, t))
TWO_STREAMS(destroyed_stream, cudaStreamDestroy(s), (cudaStreamSynchronize(s), cudaStreamDestroy(s)))
TWO_STREAMS(freeing_waits, cudaFree(nullptr), cudaFree(device_array(1)))
TWO_STREAMS(pageable_copy_waits, copy_out(pinned_array(1), s), copy_out(pageable, s))
TWO_STREAMS(host_threads, in_other_thread(t), in_other_thread(s))

static cudaStream_t stream_for_default() { return new_stream(mended ? cudaStreamDefault : cudaStreamNonBlocking); }

CASE(default_first)
{
    pass(0, stream_for_default(), [] {});
}
CASE(default_second)
{
    pass(stream_for_default(), 0, [] {});
}
CASE(per_thread)
{
    pass(mended ? cudaStreamLegacy : cudaStreamPerThread, new_stream(), [] {});
}

CASE(default_between)
{
    int *other = device_array(1);
    pass(new_stream(), new_stream(), [&] {
        if (mended) OK(cudaMemset(other, 0, 4));
    });
}

/* A blocking copy within the device does not hold up the host. */
CASE(blocking_copy)
{
    int *x = device_array(2);
    pass(0, new_stream(cudaStreamNonBlocking),
         [&] { OK(cudaMemcpy(mended ? pageable : x + 1, x, 4, cudaMemcpyDefault)); });
}

CASE(copy_and_kernel)
{
    cudaStream_t s = new_stream(), t = mended ? s : new_stream();
    int *a = device_array(N), *b = device_array(N);
    OK(cudaMemcpyAsync(a, pageable, BYTES, cudaMemcpyHostToDevice, s)); // upload
    consume<<<1, N, 0, t>>>(b, a);
}

/* The fill takes the even rows of four, or the odd ones. */
CASE(pitched_rows)
{
    int *a = device_array(4 * N);
    produce<<<1, N, 0, new_stream()>>>(a + 2 * N);
    OK(cudaMemset2DAsync(a + mended * N, 2 * BYTES, 0, BYTES, 2, new_stream())); // fill
}

CASE(freed_in_stream)
{
    cudaStream_t s = new_stream();
    int *a = nullptr;
    OK(cudaMallocAsync(&a, BYTES, s));
    produce<<<1, N, 0, s>>>(a);
    OK(cudaFreeAsync(a, mended ? s : new_stream())); // free
}

static void read_result(int *shared)
{
    produce<<<1, N>>>(shared);
    if (mended) OK(cudaDeviceSynchronize());
    CHECK(shared[3] == 4); // read
}

__managed__ int managed_variable[N];

static int *managed_array(size_t count)
{
    int *array = nullptr;
    OK(cudaMallocManaged(&array, count * sizeof(int)));
    return array;
}

CASE(host_reads_managed) { read_result(managed_array(N)); }
CASE(host_reads_variable) { read_result(managed_variable); }
CASE(host_reads_pinned) { read_result(pinned_array(N)); }

CASE(host_reads_registered)
{
    OK(cudaHostRegister(pageable, BYTES, cudaHostRegisterMapped));
    read_result(pageable);
    OK(cudaHostUnregister(pageable));
}

/* A pipeline may fill one part of a page while another is in flight, down to the next byte. */
CASE(host_refills)
{
    char *staging = (char *)pinned_array(N);
    staging[10] = 1;
    OK(cudaMemcpyAsync(device_array(N), staging, 11, cudaMemcpyHostToDevice, new_stream())); // staged
    CHECK(staging[10] == 1);
    staging[10 + mended] = 2; // refill
}

CASE(host_copies)
{
    int *result = pinned_array(4096);
    static int kept[4096];
    produce<<<1, N>>>(result + 3000);
    if (mended) OK(cudaStreamSynchronize(0));
    std::copy(result, result + 4096, kept); // copy
    CHECK(kept[3001] == 2);
}

static void look(void *data) { CHECK(((int *)data)[3] == 4); } // callback

CASE(host_function)
{
    cudaStream_t s = new_stream();
    int *result = pinned_array(N);
    produce<<<1, N, 0, s>>>(result);
    OK(cudaLaunchHostFunc(mended ? s : new_stream(), look, result));
}

__global__ void announce(int *data, volatile int *flag)
{
    *data = 7; // announce
    __threadfence_system();
    *flag = 1;
}

CASE(host_polls)
{
    int *words = pinned_array(2);
    announce<<<1, 1>>>(words, words + 1);
    while (mended && !((volatile int *)words)[1]) continue;
    CHECK(words[0] == 7); // announced
}

CASE(host_reads_device)
{
    int *a = device_array(N);
    produce<<<1, N>>>(a);
    OK(cudaDeviceSynchronize());
    CHECK((mended ? download(a) : *a) == 1); // dereference
}

CASE(host_reads_freed)
{
    int *a = pinned_array(1);
    if (!mended) OK(cudaFreeHost(a));
    *a = 1; // freed
}

CASE(unwritten_memory)
{
    int *a = mended ? managed_array(N) : device_array(N);
    consume<<<1, N>>>(device_array(N), a);
    if (mended) consume<<<1, N>>>(device_array(N), pinned_array(N));
}

__global__ void await(volatile int *flag)
{
    while (!*flag) continue; // await
}

CASE(waits_for_host)
{
    volatile int *flag = pinned_array(1);
    *flag = mended;
    await<<<1, 1, 0, new_stream()>>>(flag);
    *flag = 1;
    CHECK(cudaDeviceSynchronize() == (mended ? cudaSuccess : cudaErrorLaunchTimeout));
}

CASE(waits_for_later_launch)
{
    int *flag = managed_array(N);
    cudaStream_t s = new_stream();
    if (mended) produce<<<1, N, 0, s>>>(flag);
    await<<<1, 1, 0, s>>>(flag);
    produce<<<1, N, 0, mended ? s : new_stream()>>>(flag);
}

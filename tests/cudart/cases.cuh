/* A test program holds many cases, and runs the one that its first argument names. A second one asks for its twin. */
#include <cstdio>
#include <cstdlib>
#include <cstring>

#define CHECK(condition)                                                   \
    do {                                                                   \
        if (!(condition)) {                                                \
            printf("%s:%d: failed: %s\n", __FILE__, __LINE__, #condition); \
            exit(1);                                                       \
        }                                                                  \
    } while (0)
#define OK(call) CHECK((call) == cudaSuccess)

static bool mended;

struct test_case {
    static inline const test_case *last;
    const test_case *previous;
    const char *name;
    void (*run)();
    test_case(const char *name, void (*run)()) : previous(last), name(name), run(run) { last = this; }
};

#define CASE(name)                                   \
    static void name();                              \
    static const test_case case_##name(#name, name); \
    static void name()

int main(int argc, char **argv)
{
    const test_case *found = test_case::last;
    while (found && argc > 1 && strcmp(found->name, argv[1]) != 0) found = found->previous;
    CHECK(found && argc > 1);
    mended = argc > 2;
    found->run();
    puts("the case ended");
}

template <class T = int> static T *device_array(size_t count)
{
    T *array = nullptr;
    OK(cudaMalloc(&array, count * sizeof(T)));
    return array;
}

template <class T> static T download(const T *device)
{
    T value;
    OK(cudaMemcpy(&value, device, sizeof value, cudaMemcpyDeviceToHost));
    return value;
}

static inline cudaStream_t new_stream(unsigned flags = cudaStreamDefault)
{
    cudaStream_t stream;
    OK(cudaStreamCreateWithFlags(&stream, flags));
    return stream;
}

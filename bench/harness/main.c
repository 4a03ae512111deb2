#include "bench.h"

int main(int argc, char **argv)
{
    bench_begin(argc, argv);
    bench_run_all();
    return bench_end();
}

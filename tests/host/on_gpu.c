/* on_gpu PROGRAM ARGUMENT...: runs a test on the CUDA back end, or skips it where there is no GPU. */
#include <coop/host.h>

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { SKIPPED = 77 };

int main(int argc, char **argv)
{
    if (argc < 2) {
        fputs("usage: on_gpu PROGRAM ARGUMENT...\n", stderr);
        return EXIT_FAILURE;
    }
    int count = 0;
    setenv("COOP_BACKEND", "cuda", 1);
    if (coop_device_count(&count)) {
        printf("skipped: %s\n", coop_error());
        return SKIPPED;
    }
    execv(argv[1], argv + 1);
    perror(argv[1]);
    return EXIT_FAILURE;
}

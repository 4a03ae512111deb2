/*
 * Names the device on a comment line, and then copies its input to its output. The run's measurements pass through it,
 * so the GPU stays open throughout and no program waits for the driver to start it again.
 */
#include <coop/host.h>

#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    coop_properties device;
    if (coop_get_properties(&device) != COOP_OK)
        printf("# no device: %s\n", coop_error());
    else if (!device.architecture)
        printf("# no GPU\n");
    else
        printf("# %s, sm_%d, %d multiprocessors\n", device.name, device.architecture, device.multiprocessors);

    for (int byte; (byte = getchar()) != EOF;) putchar(byte);
    return fflush(stdout) ? EXIT_FAILURE : EXIT_SUCCESS;
}

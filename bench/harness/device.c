/* Names the device, and keeps it open until its input ends, so that no benchmark waits for the driver to start it. */
#include <coop/host.h>

#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    coop_properties device;
    if (coop_get_properties(&device) != COOP_OK)
        printf("no device: %s\n", coop_error());
    else if (!device.architecture)
        printf("no GPU\n");
    else
        printf("%s, sm_%d, %d multiprocessors\n", device.name, device.architecture, device.multiprocessors);
    if (fflush(stdout)) return EXIT_FAILURE;

    while (getchar() != EOF) continue;
    return EXIT_SUCCESS;
}

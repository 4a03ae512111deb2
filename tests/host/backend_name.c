/* Prints the back end that a program without kernels gets. */
#include <coop/host.h>

#include <stdio.h>

int main(void) { return puts(coop_backend_name()) < 0; }

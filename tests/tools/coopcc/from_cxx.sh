# from_cxx.sh CXX: a C++ program launches a kernel from a C file.
. "$(dirname "$0")/../../support/harness.sh"

cat >main.cpp <<'END'
#include <coop/coop.h>

COOP_DECLARE_KERNEL(add_terms, (int *, sums));

int main()
{
    int sum = 0, *device = static_cast<int *>(coop_malloc(64 * sizeof sum));
    if (!device || coop_launch(add_terms, coop_config{}, device) || coop_download(&sum, device, sizeof sum)) return 1;
    static const coop_kernel *const as_value = coop_kernel_of(add_terms);
    void *arguments[] = {&device};
    if (coop_launch_kernel(as_value, coop_config{}, arguments)) return 1;
    printf("C++ gets %d\n", sum);
    return coop_free(device);
}
END
succeeds "$1" -std=c++17 -Wall -Wextra -Werror -I "$here/../../../include" -c main.cpp
succeeds "$COOPCC" --gpu-compiler=none $SANITIZE -Dmain=unused_main "$here/answer.c" main.o -o program
prints 'C++ gets 64' ./program

/* GPU code as C. */
#ifndef COOPCC_EMBED_H
#define COOPCC_EMBED_H

#include "gpu.h"

/* Writes a temporary header that holds the code and defines COOP__IMAGES, as coop/launch.h expects. */
const char *embed_gpu_code(const gpu_code *code);

#endif

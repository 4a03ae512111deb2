/* One command of a CUDA build, for nvcc or for the host's compiler, without the options that coopcc replaces. */
#ifndef COOPCC_CUDA_COMMAND_H
#define COOPCC_CUDA_COMMAND_H

#include "../support.h"

typedef enum { LINKS, COMPILES, LINKS_DEVICE_CODE } cuda_step;

typedef struct {
    const char *program;
    bool is_nvcc;
    cuda_step step;
    const char *output;        /* or null */
    const char *language;      /* from -x, or null */
    const char *host_compiler; /* nvcc's -ccbin, or null */
    const char *architecture;  /* "90" or "90a": the one to check */
    bool debugs_device, is_shared, has_input;
    list flags;  /* for every step */
    list inputs; /* files and libraries, with all flags whose place among them matters */
} cuda_command;

cuda_command parse_cuda_command(const char *program, list arguments);
/* Whether an item of `inputs` is compiled. */
bool is_cuda_source(const cuda_command *command, size_t input);

#endif

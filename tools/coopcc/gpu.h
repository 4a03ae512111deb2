/* The GPU passes of one source file. */
#ifndef COOPCC_GPU_H
#define COOPCC_GPU_H

#include "options.h"

typedef struct {
    const architecture *architecture;
    const char *ptx, *cubin; /* temporary files; there may be no cubin */
} gpu_image;

typedef struct {
    gpu_image images[MOST_ARCHITECTURES];
    size_t count;
    const char *errors; /* null on success */
} gpu_code;

/* Makes the PTX. Adds the passes' dependency files to the list. */
gpu_code compile_for_gpu(const options *o, const source_file *source, list *dependency_files);
/* Adds cubins, if there is a ptxas. */
void assemble_for_gpu(const options *o, gpu_code *code);
/* A temporary file for each pass, with its preprocessed text, or with its errors. */
list preprocess_for_gpu(const options *o, const source_file *source);

#endif

/* -E and its like. */
#ifndef COOPCC_PREPROCESS_H
#define COOPCC_PREPROCESS_H

#include "options.h"

/* Whether the output is the text of one C source, with its line markers, as a compiler cache asks for it. */
bool preprocesses_one_source(const options *o);
/* Writes the host pass's text, and after it a fingerprint of what the GPU passes would compile. */
void preprocess_source(const options *o);
/* Says so if a source that was preprocessed earlier has lost its GPU code. */
void note_lost_gpu_code(const source_file *source);

#endif

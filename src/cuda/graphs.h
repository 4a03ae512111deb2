/* Graphs on a GPU, as backend.h describes these functions. */
#ifndef COOP__CUDA_GRAPHS_H
#define COOP__CUDA_GRAPHS_H

#include "runtime/backend.h"

coop_status coop__cuda_graph_begin(coop_stream stream);
coop_status coop__cuda_graph_end(coop_stream stream, void **graph);
coop_status coop__cuda_graph_launch(void *graph, coop_stream stream);
coop_status coop__cuda_graph_destroy(void *graph);

#endif

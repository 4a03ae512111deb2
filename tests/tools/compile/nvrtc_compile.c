/* nvrtc_compile SOURCE OUTPUT OPTION...: compiles a file to PTX with NVRTC, as CuPy does. */
#include <nvrtc.h>

#include <stdio.h>
#include <stdlib.h>

static void require(nvrtcResult result)
{
    if (result == NVRTC_SUCCESS) return;
    fprintf(stderr, "nvrtc_compile: %s\n", nvrtcGetErrorString(result));
    exit(EXIT_FAILURE);
}

static void fail_on(const char *what)
{
    perror(what);
    exit(EXIT_FAILURE);
}

static char *read_source(const char *path)
{
    char *text = NULL;
    size_t capacity = 0;
    FILE *file = fopen(path, "r");
    if (!file || getdelim(&text, &capacity, 0, file) < 0) fail_on(path);
    fclose(file);
    return text;
}

/* Writes one of the program's texts, its log or its PTX. */
static void write_text(FILE *file, nvrtcProgram program, nvrtcResult (*get_size)(nvrtcProgram, size_t *),
                       nvrtcResult (*get)(nvrtcProgram, char *))
{
    size_t bytes = 0;
    require(get_size(program, &bytes));
    char *text = malloc(bytes);
    if (!text) fail_on("malloc");
    require(get(program, text));
    fputs(text, file);
    free(text);
}

int main(int argc, char **argv)
{
    if (argc < 3) {
        fputs("usage: nvrtc_compile SOURCE OUTPUT OPTION...\n", stderr);
        return EXIT_FAILURE;
    }
    char *source = read_source(argv[1]);
    nvrtcProgram program = NULL;
    require(nvrtcCreateProgram(&program, source, argv[1], 0, NULL, NULL));
    free(source);

    nvrtcResult result = nvrtcCompileProgram(program, argc - 3, (const char *const *)argv + 3);
    write_text(stderr, program, nvrtcGetProgramLogSize, nvrtcGetProgramLog);
    require(result);

    FILE *output = fopen(argv[2], "w");
    if (!output) fail_on(argv[2]);
    write_text(output, program, nvrtcGetPTXSize, nvrtcGetPTX);
    if (fclose(output) != 0) fail_on(argv[2]);
    require(nvrtcDestroyProgram(&program));
    return EXIT_SUCCESS;
}

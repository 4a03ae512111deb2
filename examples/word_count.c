/*
 * word_count FILE: prints the file's lines, words and bytes, as POSIX wc does in the C locale. A word is a run of bytes
 * other than space, tab, newline, vertical tab, form feed and carriage return. The file may have any size.
 */
#include <coop/coop.h>

typedef COOP_SHAPE(block(256), grid(COOP_DYNAMIC)) shape;

enum { LINES, WORDS };

#define EACH_BYTE 0x0101010101010101ULL
#define TOP_BITS (0x80 * EACH_BYTE)

/* The top bit of each of the eight bytes that is from `low` to `high`, which are below 128. */
COOP_FN uint64_t bytes_between(uint64_t bytes, unsigned low, unsigned high)
{
    uint64_t seven_bits = bytes & ~TOP_BITS;
    uint64_t from_low = seven_bits + (0x80 - low) * EACH_BYTE, past_high = seven_bits + (0x7f - high) * EACH_BYTE;
    return from_low & ~past_high & ~bytes & TOP_BITS;
}

COOP_FN uint64_t spaces_in(uint64_t bytes) { return bytes_between(bytes, '\t', '\r') | bytes_between(bytes, ' ', ' '); }

/* Adds to `totals` the newlines, and the words that start, in `vectors` times 16 bytes. text[-1] is the byte before. */
COOP_KERNEL(count_text, shape, (unsigned long long *, totals), (const unsigned char *, text), (int, vectors))
{
    int counts[2] = {0, 0};
    COOP_FOR (i, coop_this_grid(self), vectors) {
        coop_vector bytes = coop_load_vector(text + 16 * i);
        uint64_t space_before = spaces_in(text[16 * i - 1]);
        for (int half = 0; half < 2; half++) {
            uint64_t spaces = spaces_in(bytes.u64[half]);
            counts[LINES] += coop_popcount64(bytes_between(bytes.u64[half], '\n', '\n'));
            counts[WORDS] += coop_popcount64((spaces << 8 | space_before) & ~spaces);
            space_before = spaces >> 56;
        }
    }
    coop_group block = coop_this_block(self);
    coop_reduce_n(block, counts, 2, COOP_SUM);
    if (coop_is_root(COOP_THREAD, block)) {
        coop_atomic_add(&totals[LINES], (unsigned long long)counts[LINES]);
        coop_atomic_add(&totals[WORDS], (unsigned long long)counts[WORDS]);
    }
}

#if COOP_HOST
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A chunk has a margin in front, which ends with the byte before it and keeps the text aligned. */
enum { MARGIN = 16, CHUNK = 1 << 22 };

/* Returns why it failed, or null. A chunk is read while the one before it is counted. */
static const char *count_file(FILE *file, unsigned char *on_device, unsigned long long *totals,
                              unsigned long long *bytes)
{
    static unsigned char buffer[MARGIN + CHUNK];
    unsigned char *text = buffer + MARGIN;
    text[-1] = ' ';
    for (;;) {
        size_t size = fread(text, 1, CHUNK, file), padded = (size + 15) / 16 * 16;
        if (ferror(file)) return strerror(errno);

        memset(text + size, ' ', padded - size);
        if (coop_upload(on_device, buffer, MARGIN + padded)
            || coop_launch(count_text, (coop_config){.grid = {COOP_FIT}}, totals, on_device + MARGIN,
                           (int)(padded / 16)))
            return coop_error();
        *bytes += size;
        if (size < CHUNK) return NULL;
        text[-1] = text[CHUNK - 1];
    }
}

static bool print_counts(FILE *file, const char *name)
{
    unsigned long long counts[2] = {0, 0}, bytes = 0, *totals = coop_malloc(sizeof counts);
    unsigned char *chunk = coop_malloc(MARGIN + CHUNK);
    const char *error = !totals || !chunk || coop_upload(totals, counts, sizeof counts)
                            ? coop_error()
                            : count_file(file, chunk, totals, &bytes);
    if (!error && coop_download(counts, totals, sizeof counts)) error = coop_error();

    if (error)
        fprintf(stderr, "word_count: %s: %s\n", name, error);
    else
        printf("%llu %llu %llu %s\n", counts[LINES], counts[WORDS], bytes, name);
    coop_free(totals);
    coop_free(chunk);
    return !error;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fprintf(stderr, "usage: word_count FILE\n");
        return EXIT_FAILURE;
    }
    FILE *file = fopen(argv[1], "rb");
    if (!file) {
        fprintf(stderr, "word_count: %s: %s\n", argv[1], strerror(errno));
        return EXIT_FAILURE;
    }
    bool counted = print_counts(file, argv[1]);
    fclose(file);
    return counted && fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
#endif

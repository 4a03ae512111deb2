/* Solves Poisson's equation on a square by conjugate gradients, with all the iterations in one cooperative kernel. */
#include <coop/coop.h>

enum { SIDE = 32, N = SIDE * SIDE, MAX_ITERATIONS = 500 };

typedef COOP_SHAPE(block(128), grid(COOP_DYNAMIC)) shape;

typedef struct {
    double b[N], x[N], residual[N], product[N];
    double directions[2][N]; /* used in turn, so that one can be written while the other is still being read */
    int iterations;
} solver;

/* Element i of A v, for the five-point Laplacian with zeros past the edges. */
COOP_FN double apply(const double *v, coop_index i)
{
    coop_index row = i / SIDE, col = i % SIDE;
    return 4 * v[i] - (col > 0 ? v[i - 1] : 0) - (col < SIDE - 1 ? v[i + 1] : 0) - (row > 0 ? v[i - SIDE] : 0)
           - (row < SIDE - 1 ? v[i + SIDE] : 0);
}

/*
 * COOP_FOR gives a thread the same elements in every loop, so only the direction passes between threads. A reduce
 * gives every thread the same bits, so all leave the loop together.
 */
COOP_COOPERATIVE_KERNEL(solve, shape, (solver *, s), (double, tolerance))
{
    coop_group grid = coop_this_grid(self);
    double part = 0;
    COOP_FOR (i, grid, N) {
        s->x[i] = 0;
        s->residual[i] = s->directions[0][i] = s->b[i];
        part += s->b[i] * s->b[i];
    }
    double norm2 = coop_reduce(grid, part, COOP_SUM), goal = norm2 * tolerance * tolerance;

    int k = 0;
    for (; k < MAX_ITERATIONS && norm2 > goal; k++) {
        const double *direction = s->directions[k % 2];
        coop_sync(grid); /* the direction is written before neighbors read it; a reduce orders no memory */

        part = 0;
        COOP_FOR (i, grid, N) {
            s->product[i] = apply(direction, i);
            part += direction[i] * s->product[i];
        }
        double step = norm2 / coop_reduce(grid, part, COOP_SUM), old_norm2 = norm2;

        part = 0;
        COOP_FOR (i, grid, N) {
            s->x[i] += step * direction[i];
            s->residual[i] -= step * s->product[i];
            part += s->residual[i] * s->residual[i];
        }
        norm2 = coop_reduce(grid, part, COOP_SUM);
        COOP_FOR (i, grid, N) s->directions[(k + 1) % 2][i] = s->residual[i] + norm2 / old_norm2 * direction[i];
    }
    if (coop_is_root(COOP_THREAD, grid)) s->iterations = k;
}

#if COOP_HOST
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    static solver s;
    static double answer[N];
    for (int i = 0; i < N; i++) answer[i] = sin(i * 0.37);
    for (int i = 0; i < N; i++) s.b[i] = apply(answer, i);

    solver *device = coop_malloc(sizeof s);
    if (!device || coop_upload(device, &s, sizeof s) || coop_launch(solve, (coop_config){.grid = {4}}, device, 1e-10)
        || coop_download(&s, device, sizeof s)) {
        fprintf(stderr, "conjugate_gradient: %s\n", coop_error());
        return EXIT_FAILURE;
    }
    coop_free(device);

    int wrong = 0;
    for (int i = 0; i < N; i++) wrong += !(fabs(s.x[i] - answer[i]) < 1e-7);
    printf("%d unknowns in %d iterations: %d off by more than 1e-7\n", N, s.iterations, wrong);
    return wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}
#endif

#ifndef FAREBOX_JUDGE_ENCODER_KERNEL_MULTIPLY_H
#define FAREBOX_JUDGE_ENCODER_KERNEL_MULTIPLY_H

/* Part of body.h: dense layers. Each strip of outputs meets all the rows, a tile of them at a time. */

enum { TILE_ROWS = 6, STRIP_OUTPUTS = TILE_VECTORS * LANES };

struct tile {
    const struct dense *dense;
    size_t first_output;
    const struct block *in; /* the first block of the tile's first row */
    size_t in_stride;
    struct row *out;
    uintptr_t ahead;    /* the next weights to prefetch; not a pointer, since it runs past the end */
    size_t ahead_lines; /* how many cache lines of them for each block */
};

/** Adds one block's dot products to `totals`. `panel` has the strip's first output at `column`. */
INLINE void multiply_block(const struct panel *panel, size_t column, size_t panel_stride,
                           const struct block *in, size_t rows, floats totals[TILE_ROWS][TILE_VECTORS]) {
    sums running[TILE_ROWS][TILE_VECTORS];
    UNROLLED
    for (size_t r = 0; r < rows; r++) {
        UNROLLED
        for (size_t v = 0; v < TILE_VECTORS; v++)
            running[r][v] = sums_begin(in[r].start);
    }
    ROLLED
    for (size_t step = 0; step < BLOCK_STEPS; step++) {
        words weights[TILE_VECTORS];
        UNROLLED
        for (size_t v = 0; v < TILE_VECTORS; v++) {
            const struct panel *own = panel + v * LANES / PANEL_OUTPUTS * panel_stride;
            weights[v] = load_words(own->steps[step][column + v * LANES % PANEL_OUTPUTS]);
        }
        UNROLLED
        for (size_t r = 0; r < rows; r++) {
            words activations = splat_word(in[r].steps[step]);
            UNROLLED
            for (size_t v = 0; v < TILE_VECTORS; v++)
                running[r][v] = sums_step(running[r][v], weights[v], activations);
        }
    }
    UNROLLED
    for (size_t r = 0; r < rows; r++) {
        UNROLLED
        for (size_t v = 0; v < TILE_VECTORS; v++)
            totals[r][v] += __builtin_convertvector(sums_end(running[r][v]), floats) * in[r].scale;
    }
}

INLINE void multiply_tile(struct tile *tile, size_t rows) {
    const struct dense *dense = tile->dense;
    const struct panel *panels = dense->panels + tile->first_output / PANEL_OUTPUTS * dense->blocks;
    floats totals[TILE_ROWS][TILE_VECTORS];
    UNROLLED
    for (size_t r = 0; r < rows; r++) {
        UNROLLED
        for (size_t v = 0; v < TILE_VECTORS; v++)
            totals[r][v] = splat(0);
    }
    for (size_t block = 0; block < dense->blocks; block++) {
        for (size_t line = 0; line < tile->ahead_lines; line++, tile->ahead += CACHE_LINE)
            __builtin_prefetch((const void *)tile->ahead, 0, 2); // NOLINT(performance-no-int-to-ptr)
        multiply_block(panels + block, tile->first_output % PANEL_OUTPUTS, dense->blocks,
                       tile->in + block * tile->in_stride, rows, totals);
    }
    UNROLLED
    for (size_t v = 0; v < TILE_VECTORS; v++) {
        size_t output = tile->first_output + v * LANES;
        floats scale = load(dense->scale + output);
        floats bias = load(dense->bias + output);
        UNROLLED
        for (size_t r = 0; r < rows; r++)
            store(tile->out[r].at + output, totals[r][v] * scale + bias);
    }
}

/* A copy of the loops for each height of tile, each with the registers to itself. */
#define TILE_OF(rows)                                            \
    static TARGET void multiply_tile_##rows(struct tile *tile) { \
        multiply_tile(tile, rows);                               \
    }
TILE_OF(1)
TILE_OF(2)
TILE_OF(3)
TILE_OF(4)
TILE_OF(5)
TILE_OF(6)

static void (*const multiply_tiles[TILE_ROWS])(struct tile *) = {
    multiply_tile_1, multiply_tile_2, multiply_tile_3, multiply_tile_4, multiply_tile_5, multiply_tile_6,
};

static TARGET void multiply(const struct dense *dense, const struct block *in, size_t count,
                            struct row *out) {
    /* Tiles of even height: a last one of a single row would wait on memory. */
    size_t tiles = (count + TILE_ROWS - 1) / TILE_ROWS;
    size_t height = count / tiles;
    size_t taller = count % tiles;
    /* Weights come from main memory, so the tiles of one strip share out fetching the next. */
    size_t strip_lines = STRIP_OUTPUTS * BLOCK_WIDTH / CACHE_LINE;
    struct tile tile = {.dense = dense, .in_stride = count, .ahead_lines = (strip_lines + tiles - 1) / tiles};
    for (; tile.first_output < WIDTH; tile.first_output += STRIP_OUTPUTS) {
        tile.ahead =
            (uintptr_t)dense->panels + (tile.first_output + STRIP_OUTPUTS) * dense->blocks * BLOCK_WIDTH;
        tile.in = in;
        tile.out = out;
        for (size_t i = 0; i < tiles; i++) {
            size_t rows = height + (i < taller);
            multiply_tiles[rows - 1](&tile);
            tile.in += rows;
            tile.out += rows;
        }
    }
}

#endif

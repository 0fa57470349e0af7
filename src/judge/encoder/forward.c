#include "judge/encoder/forward.h"

#include "base/memory.h"
#include "judge/encoder/crew.h"
#include "judge/encoder/processors.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

/*
 * Tokens meet only in attention. So a task takes a chunk of them from one attention to the next, and
 * the threads wait for each other once a layer. Stage s finishes layer s - 1 and begins layer s.
 */

enum { MAX_CHUNK = 64, MIN_CHUNK = 3 };

/** One worker's memory, for one chunk. */
struct scratch {
    struct block *narrow; /* WIDTH activations a row */
    struct block *wide;   /* INNER_WIDTH of them */
};

struct forward {
    const struct kernel *kernel;
    struct crew *crew;
    size_t wanted_threads;
    size_t threads;

    char *memory;
    size_t memory_size;
    float *states;
    struct row *rows; /* queries between stages, and each step's output within one */
    /* Two of each, as a stage writes the next layer's while other chunks still read the last. */
    struct row *keys[2];
    struct row *values[2];
    struct scratch scratch[CREW_MAX_SIZE];

    const struct network *network;
    const struct encoder_input *input;
    size_t count;
    size_t chunk_size;
    size_t stage;
};

/** The tokens of one task. */
struct chunk {
    const struct kernel *kernel;
    size_t first;
    size_t count;
    float *states;
    struct row *rows;
    struct scratch scratch;
};

static size_t divide_up(size_t amount, size_t unit) {
    return (amount + unit - 1) / unit;
}

static size_t round_up(size_t amount, size_t unit) {
    return divide_up(amount, unit) * unit;
}

/** Adds `rows` to the states and normalises them, leaving them quantised in `narrow` too. */
static void settle(const struct chunk *chunk, const struct norm *norm) {
    chunk->kernel->add_and_normalize(chunk->states, chunk->rows, chunk->count, norm);
    chunk->kernel->quantize(chunk->rows, chunk->count, chunk->scratch.narrow);
}

void forward_word(const struct network *network, size_t token, float *out) {
    const struct word_embedding *word = &network->words[token < network->word_count ? token : TOKEN_UNKNOWN];
    for (size_t i = 0; i < WIDTH; i++)
        out[i] = word->scale * (float)word->values[i];
}

static void embed(const struct network *network, const struct encoder_input *input,
                  const struct chunk *chunk) {
    const struct stack *stack = network->stack;
    for (size_t row = 0; row < chunk->count; row++) {
        size_t index = chunk->first + row;
        bool is_soft = index >= input->count;
        float *state = chunk->states + row * WIDTH;
        if (is_soft)
            memcpy(state, input->soft_tokens + (index - input->count) * WIDTH, sizeof(float[WIDTH]));
        else
            forward_word(network, input->tokens[index], state);
        const float *position = stack->positions[is_soft ? 0 : index];
        const float *type = stack->types[is_soft || (input->types && input->types[index])];
        for (size_t i = 0; i < WIDTH; i++)
            chunk->rows[row].at[i] = position[i] + type[i];
    }
    settle(chunk, &stack->norm);
}

static void project(const struct chunk *chunk, struct dense dense, const struct block *in, struct row *out) {
    chunk->kernel->multiply(&dense, in, chunk->count, out);
}

static void attend(const struct layer *layer, const struct memory *memory, const struct chunk *chunk) {
    chunk->kernel->attend(chunk->rows, chunk->count, memory);
    chunk->kernel->quantize(chunk->rows, chunk->count, chunk->scratch.narrow);
    project(chunk, DENSE_FROM(layer->attention_output, 0), chunk->scratch.narrow, chunk->rows);
    settle(chunk, &layer->attention_norm);
}

static void feed_forward(const struct layer *layer, const struct chunk *chunk) {
    for (size_t first = 0; first < INNER_WIDTH; first += WIDTH) {
        project(chunk, DENSE_FROM(layer->expand, first), chunk->scratch.narrow, chunk->rows);
        chunk->kernel->gelu(chunk->rows, chunk->count);
        chunk->kernel->quantize(chunk->rows, chunk->count,
                                chunk->scratch.wide + first / BLOCK_WIDTH * chunk->count);
    }
    project(chunk, DENSE_FROM(layer->contract, 0), chunk->scratch.wide, chunk->rows);
    settle(chunk, &layer->output_norm);
}

static void run_stage(void *context, size_t task, size_t worker) {
    const struct forward *forward = context;
    size_t first = task * forward->chunk_size;
    size_t left = forward->count - first;
    struct chunk chunk = {
        .kernel = forward->kernel,
        .first = first,
        .count = left < forward->chunk_size ? left : forward->chunk_size,
        .states = forward->states + first * WIDTH,
        .rows = forward->rows + first,
        .scratch = forward->scratch[worker],
    };
    const struct layer *layers = forward->network->stack->layers;
    size_t stage = forward->stage;
    if (stage == 0) {
        embed(forward->network, forward->input, &chunk);
    } else {
        size_t last = stage - 1;
        struct memory memory = {forward->keys[last % 2], forward->values[last % 2], forward->count};
        attend(&layers[last], &memory, &chunk);
        feed_forward(&layers[last], &chunk);
    }
    if (stage < forward->network->layer_count) {
        const struct block *in = chunk.scratch.narrow;
        project(&chunk, DENSE_FROM(layers[stage].query, 0), in, chunk.rows);
        project(&chunk, DENSE_FROM(layers[stage].key, 0), in, forward->keys[stage % 2] + first);
        project(&chunk, DENSE_FROM(layers[stage].value, 0), in, forward->values[stage % 2] + first);
    }
}

static void start_threads(struct forward *forward) {
    if (forward->count <= MIN_CHUNK)
        return;
    if (forward->wanted_threads == 0 && processors_have_spare())
        forward->wanted_threads = 2;
    forward->threads = crew_grow(forward->crew, forward->wanted_threads);
}

/** As few chunks as keep every thread busy, since each of them reads all of the weights. */
static size_t choose_chunk_size(size_t count, size_t threads) {
    size_t chunks = round_up(divide_up(count, MAX_CHUNK), threads);
    size_t size = divide_up(count, chunks);
    return size < MIN_CHUNK ? MIN_CHUNK : size;
}

static void *take(char **next, size_t size) {
    void *taken = *next;
    *next += size;
    return taken;
}

/** Packs the buffers tightly, because a new process pays for each page that it touches. */
static void lay_out_memory(struct forward *forward) {
    size_t states_size = forward->count * sizeof(float[WIDTH]);
    size_t rows_size = round_up(forward->count, KEY_GROUP) * sizeof(struct row);
    size_t narrow_size = round_up(forward->chunk_size * ROW_BLOCKS * sizeof(struct block), CACHE_LINE);
    size_t wide_size = narrow_size * (INNER_WIDTH / WIDTH);
    size_t size = CACHE_LINE + states_size + 5 * rows_size + forward->threads * (narrow_size + wide_size);
    if (size > forward->memory_size) {
        free(forward->memory);
        forward->memory = memory_resize(NULL, size, 1);
        forward->memory_size = size;
    }

    char *next = forward->memory + -(uintptr_t)forward->memory % CACHE_LINE;
    forward->states = take(&next, states_size);
    forward->rows = take(&next, rows_size);
    for (size_t i = 0; i < 2; i++) {
        forward->keys[i] = take(&next, rows_size);
        forward->values[i] = take(&next, rows_size);
        /* Attention scores these too, and stale bytes could be slow subnormal numbers. */
        memset(forward->keys[i] + forward->count, 0, rows_size - forward->count * sizeof(struct row));
    }
    for (size_t i = 0; i < forward->threads; i++) {
        forward->scratch[i].narrow = take(&next, narrow_size);
        forward->scratch[i].wide = take(&next, wide_size);
    }
}

struct forward *forward_new(const struct kernel *kernel, size_t threads) {
    struct forward *forward = memory_resize(NULL, 1, sizeof *forward);
    *forward =
        (struct forward){.kernel = kernel, .crew = crew_new(), .wanted_threads = threads, .threads = 1};
    return forward;
}

void forward_free(struct forward *forward) {
    if (!forward)
        return;
    crew_free(forward->crew);
    free(forward->memory);
    free(forward);
}

const float *forward_run(struct forward *forward, const struct network *network,
                         const struct encoder_input *input) {
    forward->network = network;
    forward->input = input;
    forward->count = input->count + input->soft_count;
    assert(forward->count >= 1 && forward->count <= ENCODER_MAX_TOKENS);
    start_threads(forward);
    forward->chunk_size = choose_chunk_size(forward->count, forward->threads);
    lay_out_memory(forward);
    for (forward->stage = 0; forward->stage <= network->layer_count; forward->stage++)
        crew_run(forward->crew, run_stage, forward, divide_up(forward->count, forward->chunk_size));
    return forward->states;
}

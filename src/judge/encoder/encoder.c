#include "judge/encoder/encoder.h"

#include "base/file.h"
#include "judge/encoder/crew.h"
#include "judge/encoder/forward.h"
#include "judge/encoder/model_file.h"
#include "judge/encoder/tokenizer.h"

#include <assert.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

struct encoder {
    struct str file;
    const struct model_header *header;
    struct vocabulary vocabulary;
    struct network networks[ENCODER_STACK_COUNT];
    const struct kernel *kernel;
    struct forward *forward;
};

static int choose_kernel(const struct kernel **kernel, struct error *err) {
    struct str wanted = str_from(getenv("FAREBOX_KERNEL"));
    for (size_t i = 0; (*kernel = kernel_available(i)); i++)
        if (wanted.len == 0 || str_is(wanted, (*kernel)->name))
            return 0;
    struct buf names = {0};
    for (size_t i = 0; kernel_available(i); i++)
        buf_printf(&names, "%s%s", i ? ", " : "", kernel_available(i)->name);
    error_set(err, "FAREBOX_KERNEL is '%.*s'; unset it, or use one of: %s", STR_ARG(wanted), names.ptr);
    buf_free(&names);
    return -1;
}

/** Leaves `threads` alone unless the user has chosen. */
static int choose_threads(size_t *threads, struct error *err) {
    const char *wanted = getenv("FAREBOX_THREADS");
    if (!wanted || !*wanted)
        return 0;
    char *end;
    *threads = strtoul(wanted, &end, 10);
    if (*end || *threads < 1 || *threads > CREW_MAX_SIZE)
        return fail(err, "FAREBOX_THREADS is '%s'; unset it, or use a number from 1 to %d", wanted,
                    CREW_MAX_SIZE);
    return 0;
}

static int find_vocabulary(struct encoder *encoder, struct error *err) {
    const struct section *slots = model_file_find(encoder->header, SECTION_SLOTS);
    const struct section *pieces = model_file_find(encoder->header, SECTION_PIECES);
    if (!slots || !pieces || slots->size != sizeof(struct vocabulary_slot[VOCABULARY_SLOTS]))
        return fail(err, "its vocabulary is damaged");
    encoder->vocabulary = (struct vocabulary){
        .slots = model_file_data(encoder->header, slots),
        .pieces = {model_file_data(encoder->header, pieces), pieces->size},
    };
    return 0;
}

static int find_network(const struct model_header *header, const char *name, struct network *network,
                        struct error *err) {
    const struct section *words = model_file_find(header, SECTION_WORDS);
    const struct section *stack = model_file_find(header, name);
    if (!words || words->size / sizeof(struct word_embedding) <= TOKEN_SEPARATOR)
        return fail(err, "its word embeddings are damaged");
    if (!stack || stack->size < sizeof(struct stack) ||
        stack->rows != (stack->size - sizeof(struct stack)) / sizeof(struct layer))
        return fail(err, "its layers are damaged");
    *network = (struct network){
        .words = model_file_data(header, words),
        .word_count = words->size / sizeof(struct word_embedding),
        .stack = model_file_data(header, stack),
        .layer_count = stack->rows,
    };
    return 0;
}

static int find_sections(struct encoder *encoder, struct error *err) {
    const struct model_header *header = encoder->header = model_file_check(encoder->file, err);
    if (!header || find_vocabulary(encoder, err) < 0 ||
        find_network(header, SECTION_BASE, &encoder->networks[ENCODER_BASE], err) < 0)
        return -1;
    const char *judge = model_file_find(header, SECTION_JUDGE) ? SECTION_JUDGE : SECTION_BASE;
    return find_network(header, judge, &encoder->networks[ENCODER_JUDGE], err);
}

static int prepare(struct encoder *encoder, const char *path, struct error *err) {
    size_t threads = 0;
    if (find_sections(encoder, err) < 0)
        return fail_within(err, "%s must be built or installed again", path);
    if (choose_kernel(&encoder->kernel, err) < 0 || choose_threads(&threads, err) < 0)
        return -1;
    encoder->forward = forward_new(encoder->kernel, threads);
    return 0;
}

struct encoder *encoder_open(const char *path, struct error *err) {
    struct str file;
    if (file_map(path, &file, err) < 0)
        return NULL;
    struct encoder *encoder = memory_resize(NULL, 1, sizeof *encoder);
    *encoder = (struct encoder){.file = file};
    if (prepare(encoder, path, err) == 0)
        return encoder;
    encoder_close(encoder);
    errno = EINVAL;
    return NULL;
}

void encoder_close(struct encoder *encoder) {
    if (!encoder)
        return;
    forward_free(encoder->forward);
    file_unmap(encoder->file);
    free(encoder);
}

int encoder_verify(const struct encoder *encoder, struct error *err) {
    if (model_file_id(encoder->header) != encoder->header->id)
        return fail(err, "the model's weights are damaged; build or install it again");
    return 0;
}

uint64_t encoder_id(const struct encoder *encoder) {
    return encoder->header->id;
}

const char *encoder_kernel(const struct encoder *encoder) {
    return encoder->kernel->name;
}

const float *encoder_head(const struct encoder *encoder, const char *name, size_t rows, size_t columns,
                          struct error *err) {
    const struct section *head = model_file_find(encoder->header, name);
    if (head && head->rows == rows && head->size == rows * columns * sizeof(float))
        return model_file_data(encoder->header, head);
    error_set(err, "the model has no tensor %s of %zu by %zu; build or install it again", name, rows,
              columns);
    return NULL;
}

size_t encoder_tokenize(const struct encoder *encoder, struct str text, uint16_t *tokens, size_t limit) {
    return tokenize(&encoder->vocabulary, text, tokens, limit);
}

void encoder_word(const struct encoder *encoder, uint16_t token, float embedding[ENCODER_WIDTH]) {
    forward_word(&encoder->networks[ENCODER_BASE], token, embedding);
}

const float *encoder_run(struct encoder *encoder, enum encoder_stack stack,
                         const struct encoder_input *input) {
    return forward_run(encoder->forward, &encoder->networks[stack], input);
}

void encoder_embed(struct encoder *encoder, struct str text, size_t limit, float embedding[ENCODER_WIDTH]) {
    assert(limit >= 2 && limit <= ENCODER_MAX_TOKENS);
    uint16_t tokens[ENCODER_MAX_TOKENS] = {TOKEN_START};
    size_t count = 1 + encoder_tokenize(encoder, text, tokens + 1, limit - 2);
    tokens[count++] = TOKEN_SEPARATOR;
    const float *states =
        encoder_run(encoder, ENCODER_BASE, &(struct encoder_input){.tokens = tokens, .count = count});

    /* The sum has the direction of the mean. */
    memset(embedding, 0, sizeof(float[WIDTH]));
    for (size_t token = 0; token < count; token++)
        for (size_t i = 0; i < WIDTH; i++)
            embedding[i] += states[token * WIDTH + i];
    float squares = 1e-24f;
    for (size_t i = 0; i < WIDTH; i++)
        squares += embedding[i] * embedding[i];
    for (size_t i = 0; i < WIDTH; i++)
        embedding[i] /= sqrtf(squares);
}

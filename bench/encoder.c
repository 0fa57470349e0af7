/*
 * The encoder's side of bench/encoder.py and of `model/reference_vectors.py compare`.
 *
 *   encoder-bench MODEL time    answers each line, a JSON array of token ids, with the microseconds that a
 * pass took encoder-bench MODEL tokens  answers each line, a JSON string, with its token ids encoder-bench
 * MODEL embed   the same with its embedding
 */

#include "judge/encoder/encoder.h"
#include "base/clock.h"
#include "base/json.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EMBED_LIMIT = 128, TOKENS_LIMIT = 1 << 20 };

static void print_time(struct encoder *encoder, struct arena *arena, struct json ids) {
    uint16_t *tokens = ARENA_NEW(arena, uint16_t, ENCODER_MAX_TOKENS);
    struct encoder_input input = {.tokens = tokens};
    for (struct json_cursor id = json_walk(ids); input.count < ENCODER_MAX_TOKENS && json_next(&id);)
        tokens[input.count++] = (uint16_t)json_integer(id.value, TOKEN_UNKNOWN);
    int64_t start = clock_ticks_us();
    if (input.count)
        encoder_run(encoder, ENCODER_BASE, &input);
    printf("%" PRId64, clock_ticks_us() - start);
}

static void print_tokens(struct encoder *encoder, struct arena *arena, struct json text) {
    static uint16_t tokens[TOKENS_LIMIT];
    size_t count = encoder_tokenize(encoder, json_text(arena, text), tokens, COUNT(tokens));
    for (size_t i = 0; i < count; i++)
        printf("%d ", tokens[i]);
}

static void print_embedding(struct encoder *encoder, struct arena *arena, struct json text) {
    float embedding[ENCODER_WIDTH];
    encoder_embed(encoder, json_text(arena, text), EMBED_LIMIT, embedding);
    for (size_t i = 0; i < ENCODER_WIDTH; i++)
        printf("%g ", embedding[i]);
}

static const struct mode {
    const char *name;
    void (*print)(struct encoder *encoder, struct arena *arena, struct json request);
} modes[] = {{"time", print_time}, {"tokens", print_tokens}, {"embed", print_embedding}};

static int answer_lines(struct encoder *encoder, const struct mode *mode, struct error *err) {
    char *line = NULL;
    size_t capacity = 0;
    int status = 0;
    while (status == 0 && getline(&line, &capacity, stdin) > 0) {
        struct json request;
        struct arena arena = {0};
        status = json_parse(str_from(line), &request, err);
        if (status == 0)
            mode->print(encoder, &arena, request);
        putchar('\n');
        fflush(stdout);
        arena_free(&arena);
    }
    free(line);
    return status;
}

static int run(const char *path, const char *mode_name, struct error *err) {
    const struct mode *mode = modes;
    while (mode < modes + COUNT(modes) && strcmp(mode->name, mode_name) != 0)
        mode++;
    if (mode == modes + COUNT(modes))
        return fail(err, "there is no mode '%s'", mode_name);
    struct encoder *encoder = encoder_open(path, err);
    int status = encoder ? answer_lines(encoder, mode, err) : -1;
    encoder_close(encoder);
    return status;
}

int main(int argc, char **argv) {
    struct error err = {"usage: encoder-bench MODEL time|tokens|embed"};
    if (argc == 3 && run(argv[1], argv[2], &err) == 0)
        return 0;
    fprintf(stderr, "encoder-bench: %s\n", err.message);
    return 1;
}

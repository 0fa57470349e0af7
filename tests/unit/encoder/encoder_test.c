/* The built model, against reference.jsonl, which model/reference_vectors.py writes. */

#include "test.h"

#include "base/file.h"
#include "base/json.h"
#include "judge/encoder/kernel/kernel.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MODEL BUILD_DIR "/farebox.model"

static struct arena arena;
static struct str reference;
static struct encoder *encoder;
static struct error err;

static int set_up(void **state) {
    (void)state;
    return file_map(SOURCE_DIR "/tests/unit/encoder/reference.jsonl", &reference, &err);
}

static int tear_down(void **state) {
    (void)state;
    encoder_close(encoder);
    arena_free(&arena);
    return 0;
}

static void open_model(const char *kernel, const char *threads) {
    if (!file_exists(MODEL))
        skip(); /* the build was offline */
    setenv("FAREBOX_KERNEL", kernel, 1);
    setenv("FAREBOX_THREADS", threads, 1);
    encoder_close(encoder);
    encoder = encoder_open(MODEL, &err);
}

/** Finds the next case that has the member `key`. */
static bool next_case(struct str *rest, const char *key, struct json *found) {
    while (rest->len) {
        assert_int_equal(json_parse(str_cut(rest, '\n'), found, &err), 0);
        if (json_type(json_get(*found, key)) != JSON_ABSENT)
            return true;
    }
    return false;
}

static size_t read_tokens(struct json array, uint16_t *tokens) {
    size_t count = 0;
    for (struct json_cursor item = json_walk(array); json_next(&item);)
        tokens[count++] = (uint16_t)json_integer(item.value, 0);
    return count;
}

static void assert_close(const float *actual, struct json expected) {
    double product = 0;
    double actual_squares = 0;
    double expected_squares = 0;
    for (struct json_cursor item = json_walk(expected); json_next(&item); actual++) {
        double value = json_number(item.value, 0);
        product += value * *actual;
        actual_squares += *actual * *actual;
        expected_squares += value * value;
    }
    assert_true(product / sqrt(actual_squares * expected_squares) >= 0.995);
    assert_true(fabs(sqrt(actual_squares / expected_squares) - 1) < 0.02);
}

TEST(tokens_equal_the_reference_at_every_limit) {
    open_model("", "");
    struct json found;
    for (struct str rest = reference; next_case(&rest, "tokens", &found);) {
        uint16_t expected[ENCODER_MAX_TOKENS];
        size_t count = read_tokens(json_get(found, "tokens"), expected);
        struct str text = json_text(&arena, json_get(found, "text"));
        for (size_t limit = 0; limit <= count + 1; limit++) {
            uint16_t *tokens = memory_resize(NULL, limit ? limit : 1, sizeof *tokens);
            size_t written = encoder_tokenize(encoder, text, tokens, limit);
            assert_int_equal(written, limit < count ? limit : count);
            assert_memory_equal(tokens, expected, written * sizeof *tokens);
            free(tokens);
        }
    }
}

TEST(random_bytes_give_ordinary_tokens) {
    static const char *const parts[] = {"[SEP]", "[CLS]",    "##",           " ",  "é", "漢",
                                        "한",    "\xF0\x9F", "\xED\xA0\x80", "ing"};
    open_model("", "");
    uint64_t seed = 1;
    for (int round = 0; round < 2000; round++) {
        struct buf text = {0};
        for (uint64_t left = random_below(&seed, 300); left; left--) {
            if (random_below(&seed, 4))
                buf_add_char(&text, (char)random_below(&seed, 256));
            else
                buf_add_text(&text, parts[random_below(&seed, COUNT(parts))]);
        }
        uint16_t tokens[256];
        size_t count = encoder_tokenize(encoder, buf_str(&text), tokens, COUNT(tokens));
        for (size_t i = 0; i < count; i++)
            assert_true(tokens[i] == TOKEN_UNKNOWN || (tokens[i] >= 999 && tokens[i] < 30522));
        buf_free(&text);
    }
}

TEST(text_without_tokens_is_read_only_so_far) {
    open_model("", "");
    struct str text = str_from(arena_printf(&arena, "%*s", 1025, "a"));
    uint16_t tokens[5];
    assert_int_equal(encoder_tokenize(encoder, text, tokens, 4), 0);
    assert_int_equal(encoder_tokenize(encoder, text, tokens, 5), 1);
}

TEST(embeddings_match_the_reference_with_every_kernel) {
    for (size_t i = 0; kernel_available(i); i++) {
        open_model(kernel_available(i)->name, "");
        assert_string_equal(encoder_kernel(encoder), kernel_available(i)->name);
        struct json found;
        for (struct str rest = reference; next_case(&rest, "embedding", &found);) {
            float embedding[ENCODER_WIDTH];
            encoder_embed(encoder, json_text(&arena, json_get(found, "text")), 128, embedding);
            assert_close(embedding, json_get(found, "embedding"));
        }
    }
}

TEST(types_and_soft_tokens_match_the_reference) {
    open_model("", "");
    struct str rest = reference;
    struct json found = {0};
    assert_true(next_case(&rest, "soft_state", &found));
    uint16_t tokens[64];
    uint8_t types[COUNT(tokens)];
    float soft[ENCODER_WIDTH];
    struct encoder_input input = {tokens, types, read_tokens(json_get(found, "ids"), tokens), soft, 1};
    for (size_t i = 0; i < input.count; i++)
        types[i] = i >= input.count / 2;
    for (int i = 0; i < ENCODER_WIDTH; i++)
        soft[i] = (float)(i % 7 - 3) / 50;
    const float *states = encoder_run(encoder, ENCODER_BASE, &input);
    assert_close(states, json_get(found, "first_state"));
    assert_close(states + input.count * ENCODER_WIDTH, json_get(found, "soft_state"));
}

TEST(any_number_of_threads_gives_the_same_bits) {
    static const size_t counts[] = {1, 4, 21, ENCODER_MAX_TOKENS, 2, 7, 65};
    static const char *const threads[] = {"1", "2", "8"};
    uint16_t tokens[ENCODER_MAX_TOKENS];
    uint64_t seed = 2;
    for (size_t i = 0; i < COUNT(tokens); i++)
        tokens[i] = (uint16_t)random_below(&seed, 32000); /* some are outside the vocabulary */
    uint64_t hashes[COUNT(threads)][COUNT(counts)];
    for (size_t t = 0; t < COUNT(threads); t++) {
        open_model("", threads[t]);
        for (size_t c = 0; c < COUNT(counts); c++) {
            struct encoder_input input = {.tokens = tokens, .count = counts[c]};
            const float *states = encoder_run(encoder, ENCODER_JUDGE, &input);
            hashes[t][c] =
                str_hash((struct str){(const char *)states, counts[c] * sizeof(float[ENCODER_WIDTH])});
        }
        assert_memory_equal(hashes[t], hashes[0], sizeof hashes[0]);
    }
}

TEST(bad_overrides_are_explained) {
    open_model("abacus", "");
    assert_null(encoder);
    assert_non_null(strstr(err.message, "portable"));
    static const char *const threads[] = {"0", "9", "-1", "2x"};
    for (size_t i = 0; i < COUNT(threads); i++) {
        open_model("", threads[i]);
        assert_null(encoder);
        assert_non_null(strstr(err.message, "FAREBOX_THREADS"));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tokens_equal_the_reference_at_every_limit),
        cmocka_unit_test(random_bytes_give_ordinary_tokens),
        cmocka_unit_test(text_without_tokens_is_read_only_so_far),
        cmocka_unit_test(embeddings_match_the_reference_with_every_kernel),
        cmocka_unit_test(types_and_soft_tokens_match_the_reference),
        cmocka_unit_test(any_number_of_threads_gives_the_same_bits),
        cmocka_unit_test(bad_overrides_are_explained),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}

/* Packs a made-up model of one layer, then adapts it and damages it. */

#include "test.h"

#include "base/file.h"
#include "base/json_write.h"
#include "judge/encoder/model_file.h"
#include "judge/encoder/pack/pack.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define FOLDER BUILD_DIR "/pack_test.files"
#define ADAPTER FOLDER "/adapter.safetensors"
#define MODEL FOLDER "/test.model"
#define LAYER "encoder.layer.0."

enum { WORD_COUNT = 110 };

static struct arena arena;
static struct error err;
static uint64_t seed = 3;

/* The safetensors file being made. */
static struct buf directory, data;

static void write_file(const char *path, struct str bytes) {
    assert_int_equal(file_replace(path, bytes, 0600, &err), 0);
}

static void add_tensor(const char *name, const char *type, size_t rows, size_t columns, const void *bytes,
                       size_t size) {
    if (!directory.len)
        json_open_object(&directory, NULL);
    json_open_object(&directory, name);
    json_put_string(&directory, "dtype", type);
    json_put_raw(&directory, "shape", str_from(arena_printf(&arena, "[%zu,%zu]", rows, columns)));
    json_put_raw(&directory, "data_offsets",
                 str_from(arena_printf(&arena, "[%zu,%zu]", data.len, data.len + size)));
    json_close_object(&directory);
    buf_add(&data, (struct str){bytes, size});
}

static const float *add_random(const char *name, size_t rows, size_t columns) {
    float *values = ARENA_NEW(&arena, float, rows *columns);
    for (size_t i = 0; i < rows * columns; i++)
        values[i] = (float)random_below(&seed, 65) / 128 - 0.25f;
    add_tensor(name, "F32", rows, columns, values, rows * columns * sizeof *values);
    return values;
}

static void add_module(const char *name, size_t rows, size_t columns) {
    add_random(arena_printf(&arena, "%s.weight", name), rows, columns);
    add_random(arena_printf(&arena, "%s.bias", name), 1, rows == 1 ? columns : rows);
}

static void save_tensors(const char *path) {
    json_close_object(&directory);
    uint64_t size = directory.len;
    struct buf file = {0};
    buf_add(&file, (struct str){(const char *)&size, sizeof size});
    buf_add(&file, buf_str(&directory));
    buf_add(&file, buf_str(&data));
    write_file(path, buf_str(&file));
    buf_free(&file);
    buf_truncate(&directory, 0);
    buf_truncate(&data, 0);
}

static int write_base(void **state) {
    (void)state;
    assert_int_equal(file_make_folder(FOLDER, &err), 0);
    write_file(FOLDER "/config.json",
               STR("{\"model_type\":\"bert\",\"hidden_act\":\"gelu\",\"num_attention_heads\":12,"
                   "\"num_hidden_layers\":1,\"layer_norm_eps\":1e-12}"));
    struct buf pieces = {0};
    for (int i = 0; i < TOKEN_UNKNOWN; i++)
        buf_printf(&pieces, "%d\n", i);
    buf_add_text(&pieces, "[UNK]\n[CLS]\n[SEP]\na\nb\nc\n##a\n##b\n##c\n.\n");
    write_file(FOLDER "/vocab.txt", buf_str(&pieces));
    buf_free(&pieces);

    add_random("embeddings.word_embeddings.weight", WORD_COUNT, WIDTH);
    add_random("embeddings.position_embeddings.weight", ENCODER_MAX_TOKENS, WIDTH);
    add_random("embeddings.token_type_embeddings.weight", TOKEN_TYPE_COUNT, WIDTH);
    add_module("embeddings.LayerNorm", 1, WIDTH);
    add_module(LAYER "attention.self.query", WIDTH, WIDTH);
    add_module(LAYER "attention.self.key", WIDTH, WIDTH);
    add_module(LAYER "attention.self.value", WIDTH, WIDTH);
    add_module(LAYER "attention.output.dense", WIDTH, WIDTH);
    add_module(LAYER "attention.output.LayerNorm", 1, WIDTH);
    add_module(LAYER "intermediate.dense", INNER_WIDTH, WIDTH);
    add_module(LAYER "output.dense", WIDTH, INNER_WIDTH);
    add_module(LAYER "output.LayerNorm", 1, WIDTH);
    save_tensors(FOLDER "/model.safetensors");
    return 0;
}

static struct encoder *pack_and_open(const char *adapter) {
    if (adapter)
        save_tensors(adapter);
    assert_int_equal(pack_model(FOLDER, adapter, MODEL, &err), 0);
    struct encoder *encoder = encoder_open(MODEL, &err);
    assert_non_null(encoder);
    return encoder;
}

struct state {
    float at[WIDTH];
};

static struct state first_state(struct encoder *encoder, enum encoder_stack stack) {
    uint16_t tokens[8] = {TOKEN_START};
    size_t count = 1 + encoder_tokenize(encoder, STR("abc 42 cab."), tokens + 1, COUNT(tokens) - 1);
    struct state state;
    memcpy(&state, encoder_run(encoder, stack, &(struct encoder_input){.tokens = tokens, .count = count}),
           sizeof state);
    return state;
}

static float distance(struct state a, struct state b) {
    float greatest = 0;
    for (size_t i = 0; i < WIDTH; i++)
        greatest = fmaxf(greatest, fabsf(a.at[i] - b.at[i]));
    return greatest;
}

TEST(a_delta_changes_only_the_judge) {
    struct encoder *plain = pack_and_open(NULL);
    const float *delta = add_random(LAYER "output.LayerNorm.bias.delta", 1, WIDTH);
    struct encoder *adapted = pack_and_open(ADAPTER);
    struct state expected = first_state(plain, ENCODER_JUDGE);
    assert_true(distance(first_state(adapted, ENCODER_BASE), expected) == 0);
    for (size_t i = 0; i < WIDTH; i++)
        expected.at[i] += delta[i];
    assert_true(distance(first_state(adapted, ENCODER_JUDGE), expected) < 1e-5);
    assert_int_not_equal(encoder_id(plain), encoder_id(adapted));
    encoder_close(plain);
    encoder_close(adapted);
}

TEST(low_rank_factors_act_as_their_product) {
    const float *a = add_random(LAYER "output.dense.weight.lora_a", 2, INNER_WIDTH);
    const float *b = add_random(LAYER "output.dense.weight.lora_b", WIDTH, 2);
    struct encoder *factored = pack_and_open(ADAPTER);
    static float product[WIDTH][INNER_WIDTH];
    for (size_t row = 0; row < WIDTH; row++)
        for (size_t i = 0; i < INNER_WIDTH; i++)
            product[row][i] = b[2 * row] * a[i] + b[2 * row + 1] * a[INNER_WIDTH + i];
    add_tensor(LAYER "output.dense.weight.delta", "F32", WIDTH, INNER_WIDTH, product, sizeof product);
    struct encoder *multiplied = pack_and_open(ADAPTER);
    assert_int_equal(encoder_id(factored), encoder_id(multiplied));
    assert_true(distance(first_state(factored, ENCODER_JUDGE), first_state(factored, ENCODER_BASE)) > 0.01);
    encoder_close(factored);
    encoder_close(multiplied);
}

TEST(heads_of_every_type_become_floats) {
    add_tensor("head.half", "F16", 1, 3, (uint16_t[]){0x3C00, 0xC100, 0x0001}, 6);
    add_tensor("head.byte", "I8", 2, 2, (int8_t[]){1, -2, 3, -128}, 4);
    add_tensor("head.byte.scale", "F32", 1, 2, (float[]){0.5f, 2}, 8);
    struct encoder *encoder = pack_and_open(ADAPTER);
    assert_memory_equal(encoder_head(encoder, "head.half", 1, 3, &err), ((float[]){1, -2.5f, 0x1p-24f}), 12);
    assert_memory_equal(encoder_head(encoder, "head.byte", 2, 2, &err), ((float[]){0.5f, -1, 6, -256}), 16);
    assert_null(encoder_head(encoder, "head.byte", 1, 4, &err));
    assert_null(encoder_head(encoder, "head.absent", 1, 1, &err));
    encoder_close(encoder);
}

TEST(a_bad_adapter_is_refused_by_name) {
    static const struct {
        const char *name, *type;
        size_t columns;
        uint32_t bits;
    } cases[] = {
        {"encoder.layer.1.output.dense.bias.delta", "F32", 1, 0},
        {"embeddings.word_embeddings.weight.delta", "F32", 1, 0},
        {LAYER "output.dense.bias.delta", "F32", 1, 0},
        {LAYER "output.dense.weight.lora_b", "F32", 1, 0},
        {"head.short", "F32", 2, 0},
        {"head.empty", "F32", 0, 0},
        {"head.infinite", "F32", 1, 0x7F800000},
        {"head.integer", "I32", 1, 0},
        {"head.unscaled", "I8", 4, 0},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        add_tensor(cases[i].name, cases[i].type, 1, cases[i].columns, &cases[i].bits, sizeof cases[i].bits);
        save_tensors(ADAPTER);
        assert_int_equal(pack_model(FOLDER, ADAPTER, MODEL, &err), -1);
        assert_non_null(strstr(err.message, cases[i].name));
    }
    write_file(ADAPTER, STR("not tensors"));
    assert_int_equal(pack_model(FOLDER, ADAPTER, MODEL, &err), -1);
}

TEST(a_missing_or_truncated_model_is_an_error) {
    assert_null(encoder_open(FOLDER "/absent", &err));
    assert_int_equal(errno, ENOENT);
    encoder_close(pack_and_open(NULL));
    for (off_t size = MIB; size > 0;) {
        size /= 3;
        assert_int_equal(truncate(MODEL, size), 0);
        assert_null(encoder_open(MODEL, &err));
        assert_int_not_equal(errno, ENOENT);
        assert_non_null(strstr(err.message, MODEL));
    }
}

/** Scrambles some bytes below `end`, and says whether opening or verifying notices. */
static bool is_damage_noticed(int fd, struct str sound, size_t end, size_t length, bool fix_checksum) {
    char *bytes = memcpy(memory_resize(NULL, end, 1), sound.ptr, end);
    size_t first = random_below(&seed, end - length);
    for (size_t i = first; i < first + length; i++)
        bytes[i] = (char)(bytes[i] ^ (char)(1 + random_below(&seed, 255)));
    struct model_header *header = (void *)bytes;
    if (fix_checksum && first >= sizeof *header)
        header->checksum = model_file_checksum(header);
    assert_int_equal(pwrite(fd, bytes, end, 0), end);
    free(bytes);

    struct encoder *encoder = encoder_open(MODEL, &err);
    if (encoder)
        first_state(encoder, ENCODER_JUDGE);
    bool noticed = !encoder || encoder_verify(encoder, &err) < 0;
    encoder_close(encoder);
    assert_int_equal(pwrite(fd, sound.ptr, end, 0), end);
    return noticed;
}

TEST(damage_is_noticed_and_never_crashes) {
    struct encoder *encoder = pack_and_open(NULL);
    assert_int_equal(encoder_verify(encoder, &err), 0);
    encoder_close(encoder);
    struct buf sound = {0};
    assert_int_equal(file_read(MODEL, 16 * MIB, &sound, &err), 0);
    int fd = open(MODEL, O_WRONLY);
    assert_true(fd >= 0);
    size_t directory_end = sizeof(struct model_header) + 4 * sizeof(struct section);
    for (int round = 0; round < 300; round++)
        assert_true(is_damage_noticed(fd, buf_str(&sound), directory_end, 1, round % 2));
    for (size_t round = 0; round < 30; round++)
        assert_true(is_damage_noticed(fd, buf_str(&sound), sound.len >> round % 3, MIB / 2, false));
    close(fd);
    buf_free(&sound);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_delta_changes_only_the_judge),
        cmocka_unit_test(low_rank_factors_act_as_their_product),
        cmocka_unit_test(heads_of_every_type_become_floats),
        cmocka_unit_test(a_bad_adapter_is_refused_by_name),
        cmocka_unit_test(a_missing_or_truncated_model_is_an_error),
        cmocka_unit_test(damage_is_noticed_and_never_crashes),
    };
    return cmocka_run_group_tests(tests, write_base, NULL);
}

#include "judge/encoder/pack/pack.h"

#include "base/file.h"
#include "judge/encoder/pack/quantize.h"
#include "judge/encoder/pack/stack.h"
#include "judge/encoder/pack/writer.h"
#include "judge/encoder/vocabulary.h"

#include <string.h>

enum { MAX_TEXT_SIZE = 4 * MIB, MAX_LAYERS = 48 };

struct packer {
    struct arena arena;
    struct writer writer;
    struct safetensors base;
    struct safetensors adapter;
    size_t layer_count;
    float epsilon;
    size_t word_count;
};

static int read_text(struct arena *arena, const char *path, struct str *text, struct error *err) {
    struct buf contents = {0};
    int status = file_read(path, MAX_TEXT_SIZE, &contents, err);
    text->len = contents.len;
    text->ptr = buf_finish(&contents, arena);
    return status;
}

static int read_config(struct packer *packer, const char *path, struct error *err) {
    struct str text;
    struct json config;
    if (read_text(&packer->arena, path, &text, err) < 0)
        return -1;
    if (json_parse(text, &config, err) < 0)
        return fail_within(err, "%s", path);
    /* The widths are checked by the shapes of the tensors. */
    struct json positions = json_get(config, "position_embedding_type");
    if (!json_is(json_get(config, "model_type"), "bert") ||
        !json_is(json_get(config, "hidden_act"), "gelu") ||
        json_integer(json_get(config, "num_attention_heads"), 0) != HEAD_COUNT ||
        (json_type(positions) != JSON_ABSENT && !json_is(positions, "absolute")))
        return fail(err, "%s must describe BERT with GELU, %d heads and absolute positions", path,
                    HEAD_COUNT);
    int64_t layers = json_integer(json_get(config, "num_hidden_layers"), 0);
    double epsilon = json_number(json_get(config, "layer_norm_eps"), 0);
    if (layers < 1 || layers > MAX_LAYERS || epsilon <= 0 || epsilon >= 1)
        return fail(err, "%s needs num_hidden_layers from 1 to %d and a small layer_norm_eps", path,
                    MAX_LAYERS);
    packer->layer_count = (size_t)layers;
    packer->epsilon = (float)epsilon;
    return 0;
}

static bool has_token(const struct vocabulary *vocabulary, struct str piece, uint16_t token) {
    const struct vocabulary_slot *slot = vocabulary_find(vocabulary, piece);
    return slot && slot->token == token;
}

static int add_vocabulary(struct packer *packer, const char *path, struct error *err) {
    struct str text;
    if (read_text(&packer->arena, path, &text, err) < 0)
        return -1;
    struct vocabulary_slot *slots =
        writer_add(&packer->writer, SECTION_SLOTS, VOCABULARY_SLOTS * sizeof *slots, 0);
    memcpy(writer_add(&packer->writer, SECTION_PIECES, text.len, 0), text.ptr, text.len);
    struct vocabulary vocabulary = {slots, text};
    for (struct str rest = text; rest.len; packer->word_count++) {
        struct str piece = str_trim(str_cut(&rest, '\n'));
        const struct vocabulary_slot *slot = vocabulary_find(&vocabulary, piece);
        if (piece.len == 0 || piece.len > PIECE_MAX_BYTES)
            return fail(err, "%s, line %zu: a piece must have 1 to %d bytes", path, packer->word_count + 1,
                        PIECE_MAX_BYTES);
        if (!slot || packer->word_count > UINT16_MAX)
            return fail(err, "%s has too many pieces", path);
        slots[slot - slots] = (struct vocabulary_slot){
            .offset = (uint32_t)(piece.ptr - text.ptr),
            .length = (uint16_t)piece.len,
            .token = (uint16_t)packer->word_count,
        };
    }
    if (!has_token(&vocabulary, STR("[UNK]"), TOKEN_UNKNOWN) ||
        !has_token(&vocabulary, STR("[CLS]"), TOKEN_START) ||
        !has_token(&vocabulary, STR("[SEP]"), TOKEN_SEPARATOR))
        return fail(err, "%s does not have BERT's special tokens in their places", path);
    return 0;
}

static int add_words(struct packer *packer, struct error *err) {
    float *embeddings;
    if (safetensors_read_shaped(&packer->arena, &packer->base, "embeddings.word_embeddings.weight",
                                packer->word_count, WIDTH, &embeddings, err) < 0)
        return -1;
    struct word_embedding *words =
        writer_add(&packer->writer, SECTION_WORDS, packer->word_count * sizeof *words, 0);
    for (size_t i = 0; i < packer->word_count; i++)
        quantize_word(embeddings + i * WIDTH, &words[i]);
    return 0;
}

static int add_stack(struct packer *packer, const char *name, struct safetensors *adapter,
                     struct error *err) {
    struct stack_source source = {&packer->base, adapter, packer->layer_count, packer->epsilon};
    size_t size = sizeof(struct stack) + source.layer_count * sizeof(struct layer);
    return stack_fill(writer_add(&packer->writer, name, size, source.layer_count), &source, err);
}

/** Whether `name` holds the row scales of another tensor. */
static bool is_scale(struct packer *packer, struct str name) {
    return str_ends_with(name, ".scale") &&
           safetensors_find(&packer->adapter,
                            arena_copy(&packer->arena, str_slice(name, 0, name.len - strlen(".scale"))));
}

static int add_heads(struct packer *packer, struct error *err) {
    for (size_t i = 0; i < packer->adapter.count; i++) {
        const char *name = packer->adapter.entries[i].name;
        if (!str_starts_with(str_from(name), HEAD_PREFIX) || is_scale(packer, str_from(name)))
            continue;
        struct tensor head;
        if (safetensors_read(&packer->arena, &packer->adapter, name, &head, err) < 0)
            return -1;
        size_t size = head.rows * head.columns * sizeof(float);
        memcpy(writer_add(&packer->writer, name, size, head.rows), head.values, size);
    }
    return 0;
}

static int add_adapter(struct packer *packer, const char *path, struct error *err) {
    if (safetensors_open(&packer->arena, path, &packer->adapter, err) < 0 || add_heads(packer, err) < 0 ||
        add_stack(packer, SECTION_JUDGE, &packer->adapter, err) < 0)
        return -1;
    for (size_t i = 0; i < packer->adapter.count; i++)
        if (!packer->adapter.entries[i].was_read)
            return fail(err, "%s: %s is not a head, and adapts no tensor that can be adapted", path,
                        packer->adapter.entries[i].name);
    return 0;
}

static int add_base(struct packer *packer, const char *folder, struct error *err) {
    struct arena *arena = &packer->arena;
    if (read_config(packer, arena_printf(arena, "%s/config.json", folder), err) < 0 ||
        add_vocabulary(packer, arena_printf(arena, "%s/vocab.txt", folder), err) < 0 ||
        safetensors_open(arena, arena_printf(arena, "%s/model.safetensors", folder), &packer->base, err) <
            0 ||
        add_words(packer, err) < 0)
        return -1;
    return add_stack(packer, SECTION_BASE, &(struct safetensors){0}, err);
}

int pack_model(const char *base_folder, const char *adapter, const char *out, struct error *err) {
    struct packer packer = {.writer.arena = &packer.arena};
    int status = add_base(&packer, base_folder, err);
    if (status == 0 && adapter)
        status = add_adapter(&packer, adapter, err);
    if (status == 0)
        status = writer_save(&packer.writer, out, err);
    safetensors_close(&packer.adapter);
    safetensors_close(&packer.base);
    arena_free(&packer.arena);
    return status;
}

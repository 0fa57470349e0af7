/* The tokenizer and the model file, on a small made-up model so that no download is needed. */
#include "fuzz/fuzz.h"

#include "judge/encoder/model_file.h"
#include "judge/encoder/tokenizer.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { WORD_COUNT = 128, MOST_TOKENS = 64 };
enum { PART_SLOTS, PART_PIECES, PART_WORDS, PART_STACK, PART_HEAD, PART_COUNT };
enum { DIRECTORY_SIZE = sizeof(struct model_header) + PART_COUNT * sizeof(struct section) };

#define PIECES "a b c e i ab abc cab the e1 ##a ##b ##c ##e ##ab ##1 1 . , ! \xE4\xB8\xAD \xD0\xB0 ##\xD0\xB0"

static const struct vocabulary *made_up_vocabulary(void) {
    static struct vocabulary_slot slots[VOCABULARY_SLOTS];
    static struct vocabulary vocabulary;
    if (vocabulary.slots)
        return &vocabulary;
    vocabulary = (struct vocabulary){slots, STR(PIECES)};
    uint16_t token = TOKEN_SEPARATOR;
    for (struct str rest = vocabulary.pieces; rest.len;) {
        struct str piece = str_cut(&rest, ' ');
        slots[vocabulary_find(&vocabulary, piece) - slots] = (struct vocabulary_slot){
            (uint32_t)(piece.ptr - vocabulary.pieces.ptr), (uint16_t)piece.len, ++token};
    }
    return &vocabulary;
}

/* With room for any amount, so that the limit on bytes read plays no part. */
static struct str tokens_of(struct arena *arena, struct str text) {
    size_t limit = 4 * text.len;
    uint16_t *tokens = ARENA_NEW(arena, uint16_t, limit);
    size_t count = tokenize(made_up_vocabulary(), text, tokens, limit);
    REQUIRE(count <= limit);
    for (size_t i = 0; i < count; i++)
        REQUIRE(tokens[i] == TOKEN_UNKNOWN || (tokens[i] > TOKEN_SEPARATOR && tokens[i] < WORD_COUNT));
    return (struct str){(const char *)tokens, count * sizeof *tokens};
}

void fuzz_tokenizer(struct arena *arena, struct str input) {
    struct str all = tokens_of(arena, input);
    REQUIRE(str_equal(tokens_of(arena, replaced(arena, input, "a", "A")), all));
    REQUIRE(str_equal(tokens_of(arena, replaced(arena, input, " ", "\r\n")), all));

    size_t limit = 1 + input.len / 16;
    uint16_t *first = ARENA_NEW(arena, uint16_t, limit);
    size_t size = tokenize(made_up_vocabulary(), input, first, limit) * sizeof *first;
    REQUIRE(str_equal((struct str){(const char *)first, size}, str_slice(all, 0, limit * sizeof *first)));
}

static void add_part(struct buf *file, size_t index, const char *name, struct str bytes, size_t size) {
    size_t offset = (file->len + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    size_t extra = offset + size - file->len;
    memset(buf_reserve(file, extra), 0, extra);
    buf_advance(file, extra);
    memcpy(file->ptr + offset, bytes.ptr, bytes.len);
    struct section *section = BUF_ITEMS(file, struct model_header)->sections + index;
    *section = (struct section){.offset = offset, .size = size, .rows = 1};
    snprintf(section->name, sizeof section->name, "%s", name);
}

static struct str made_up_model(void) {
    static struct buf file;
    if (file.len)
        return buf_str(&file);
    const struct vocabulary *vocabulary = made_up_vocabulary();
    struct str slots = {(const char *)vocabulary->slots, sizeof(struct vocabulary_slot[VOCABULARY_SLOTS])};
    buf_add(&file, (struct str){(char[DIRECTORY_SIZE]){MODEL_MAGIC}, DIRECTORY_SIZE});
    add_part(&file, PART_SLOTS, SECTION_SLOTS, slots, slots.len);
    add_part(&file, PART_PIECES, SECTION_PIECES, vocabulary->pieces, vocabulary->pieces.len);
    add_part(&file, PART_WORDS, SECTION_WORDS, STR(""), sizeof(struct word_embedding[WORD_COUNT]));
    add_part(&file, PART_STACK, SECTION_BASE, STR(""), sizeof(struct stack) + sizeof(struct layer));
    add_part(&file, PART_HEAD, HEAD_PREFIX "bias", STR(""), sizeof(float[ENCODER_WIDTH]));
    struct model_header *header = BUF_ITEMS(&file, struct model_header);
    header->version = MODEL_VERSION;
    header->section_count = PART_COUNT;
    header->size = file.len;
    return buf_str(&file);
}

/* Returns whether the file opens. If so, all that it offers must be safe to use. */
static bool use_model(struct arena *arena, const char *path) {
    struct error err = {0};
    struct encoder *encoder = encoder_open(path, &err);
    if (!encoder) {
        REQUIRE(strstr(err.message, path));
        return false;
    }
    float *embedding = ARENA_NEW(arena, float, ENCODER_WIDTH);
    const float *head = encoder_head(encoder, HEAD_PREFIX "bias", 1, ENCODER_WIDTH, &err);
    if (head)
        memcpy(embedding, head, sizeof(float[ENCODER_WIDTH]));
    uint16_t tokens[MOST_TOKENS];
    size_t count = encoder_tokenize(encoder, STR(PIECES), tokens, COUNT(tokens));
    for (size_t i = 0; i < count; i++)
        encoder_word(encoder, tokens[i], embedding);
    encoder_embed(encoder, STR("a"), 3, embedding);
    encoder_close(encoder);
    return true;
}

static void overwrite(int fd, struct str bytes, size_t offset) {
    REQUIRE(pwrite(fd, bytes.ptr, bytes.len, (off_t)offset) == (ssize_t)bytes.len);
}

/*
 * The input is damage, in steps of a part, an offset into it of three bytes, and four bytes to put there.
 * The checksum is then made right, as it would hide every other check.
 */
void fuzz_model(struct arena *arena, struct str input) {
    struct step {
        uint8_t part, offset[3];
        char bytes[4];
    };
    enum { MOST_STEPS = 64 };
    struct str sound = made_up_model();
    static int fd;
    if (!fd)
        fd = open(scratch_file(arena, "test.model", sound), O_WRONLY | O_CLOEXEC);
    static union {
        struct model_header header;
        char bytes[sizeof(struct model_header) + MODEL_MAX_SECTIONS * sizeof(struct section)];
    } start;
    memcpy(start.bytes, sound.ptr, sizeof start);

    const struct section *parts = ((const struct model_header *)(const void *)sound.ptr)->sections;
    const struct step *steps = (const void *)input.ptr;
    size_t places[MOST_STEPS];
    size_t count = 0;
    bool in_directory = false;
    for (; count < MOST_STEPS && count < input.len / sizeof *steps; count++) {
        const struct step *step = &steps[count];
        struct section part =
            step->part < PART_COUNT ? parts[step->part] : (struct section){.size = DIRECTORY_SIZE};
        size_t offset = (size_t)(step->offset[0] | step->offset[1] << 8 | step->offset[2] << 16);
        size_t place = places[count] =
            part.offset + offset % (part.size / sizeof step->bytes) * sizeof step->bytes;
        overwrite(fd, (struct str){step->bytes, sizeof step->bytes}, place);
        if (place < sizeof start)
            memcpy(start.bytes + place, step->bytes, sizeof step->bytes);
        in_directory |= place < DIRECTORY_SIZE;
    }
    if (start.header.section_count <= MODEL_MAX_SECTIONS)
        start.header.checksum = model_file_checksum(&start.header);
    overwrite(fd, (struct str){start.bytes, sizeof start.header}, 0);
    REQUIRE(use_model(arena, scratch_path(arena, "test.model")) || in_directory);
    for (size_t i = 0; i < count; i++)
        overwrite(fd, str_slice(sound, places[i], places[i] + sizeof steps->bytes), places[i]);
    REQUIRE(!use_model(arena, scratch_file(arena, "short.model", input)));
}

#include "judge/brief/features.h"

#include <math.h>
#include <string.h>

enum {
    WHOLE_BYTES = 32 * 1024,
    END_CHARACTERS = 2000, /* read at each end of a longer brief */
    SENTENCE_TOKENS = 56,
    TOKEN_BUDGET = 300,
    OPENING_SENTENCES = 4,
    DEEPEST = 12, /* later sentences count as being here */
};

static void spread_cues(float *features, unsigned cues) {
    for (size_t i = 0; i < CUE_COUNT; i++)
        features[i] = (float)(cues >> i & 1);
}

static float size_of(size_t bytes) {
    return logf(fminf((float)bytes + 1, 2000) / 100);
}

static bool is_task(const struct sentence *sentences, size_t index) {
    unsigned procedure = CUE(VERIFICATION_LABEL) | CUE(COMMAND) | CUE(CHECK) | CUE(COMMIT_POLICY);
    return index < 2 || !(sentences[index].cues & procedure);
}

/* The opening says what is wanted, and the terms tend to come last. */
static size_t in_reading_order(size_t turn, size_t count) {
    return turn < OPENING_SENTENCES ? turn : count - 1 - (turn - OPENING_SENTENCES);
}

static void embed_sentences(struct brief_features *features, struct encoder *encoder,
                            const struct sentence *sentences, size_t count) {
    size_t spent = 0;
    size_t averaged = 0;
    size_t order = 1;
    while (order < count && !(sentences[order].cues & CUE(CHANGE)))
        order++;
    for (size_t turn = 0; turn < count; turn++) {
        size_t index = in_reading_order(turn, count);
        const struct sentence *sentence = &sentences[index];
        if (sentence->is_code || spent >= TOKEN_BUDGET || features->sentence_count == MOST_EMBEDDED) {
            features->unembedded_cues |= sentence->cues;
            features->is_long |= !sentence->is_code;
            continue;
        }
        uint16_t tokens[SENTENCE_TOKENS];
        spent += encoder_tokenize(encoder, sentence->text, tokens, COUNT(tokens));
        struct sentence_features *each = &features->sentences[features->sentence_count++];
        *each = (struct sentence_features){.is_title = (float)(index == 0),
                                           .is_opening = (float)(index == 1),
                                           .follows_order = (float)(index > order),
                                           .depth = log1pf(fminf((float)index, DEEPEST)),
                                           .size = size_of(sentence->text.len),
                                           .one = 1};
        spread_cues(each->cues, sentence->cues);
        encoder_embed(encoder, sentence->text, SENTENCE_TOKENS, each->embedding);
        if (!is_task(sentences, index))
            continue;
        averaged++;
        for (size_t i = 0; i < ENCODER_WIDTH; i++)
            features->task.mean[i] += (each->embedding[i] - features->task.mean[i]) / (float)averaged;
    }
    memcpy(features->task.title, features->sentences[0].embedding, sizeof features->task.title);
    memcpy(features->task.title_cues, features->sentences[0].cues, sizeof features->task.title_cues);
}

static void read_task(struct brief_features *features, struct builtin *model,
                      const struct sentence *sentences, size_t count) {
    struct buf task = {0};
    size_t prose = 0;
    size_t english = 0;
    unsigned opening_cues = 0;
    for (size_t i = 0; i < count; i++) {
        features->cues |= sentences[i].cues;
        opening_cues |= i > 0 && i < OPENING_SENTENCES ? sentences[i].cues : 0;
        prose += !sentences[i].is_code;
        english += (sentences[i].cues & CUE(ENGLISH)) != 0;
        if (is_task(sentences, i))
            buf_printf(&task, "%.*s%s", STR_ARG(sentences[i].text), i ? " " : "\n\n");
    }
    struct reading *reading = &features->reading;
    builtin_read(model, str_trim(buf_str(&task)), NULL, reading);
    /* The judge doubts English that is thick with paths and names. */
    reading->readable |= 2 * english > prose;
    memcpy(features->task.summary, reading->summary, sizeof reading->summary);
    for (size_t i = 0; i < BUCKET_COUNT; i++)
        features->task.log_buckets[i] = logf(reading->bucket[i] + 1e-3f);
    spread_cues(features->task.opening_cues, opening_cues);
    spread_cues(features->task.cues, features->cues);
    features->task.size = size_of(task.len);
    features->task.one = 1;
    buf_free(&task);
}

struct brief_features *brief_features_of(struct arena *arena, struct builtin *model, struct str text) {
    struct brief_features *features = ARENA_NEW(arena, struct brief_features, 1);
    struct buf list = {0};
    features->whole = text.len <= WHOLE_BYTES;
    sentences_split(arena, features->whole ? text : str_head(text, END_CHARACTERS), &list);
    if (!features->whole)
        sentences_split(arena, str_tail(text, END_CHARACTERS), &list);
    const struct sentence *sentences = BUF_ITEMS(&list, struct sentence);
    size_t count = BUF_COUNT(&list, struct sentence);
    embed_sentences(features, builtin_encoder(model), sentences, count);
    read_task(features, model, sentences, count);
    buf_free(&list);
    return features;
}

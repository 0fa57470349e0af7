#include "judge/embedding.h"

#include "base/buf.h"
#include "settings/memo.h"

bool embedding_of(struct judge *judge, struct str text, struct embedding *embedding) {
    enum { TOKENS = 96 };
    struct error doctor_reports_it;
    struct builtin *model = judge_model(judge, &doctor_reports_it);
    if (model)
        encoder_embed(builtin_encoder(model), text, TOKENS, embedding->values);
    return model;
}

const struct embedding *embeddings_kept(struct arena *arena, const struct paths *paths, struct judge *judge,
                                        const struct str *texts, size_t count) {
    uint64_t all = count;
    for (size_t i = 0; i < count; i++)
        all = str_mix(all + i, texts[i]);
    const char *memo = memo_path(arena, paths, "vectors", (struct str){(const char *)&all, sizeof(all)});
    struct str kept = memo_read(arena, memo);
    size_t size = count * sizeof(struct embedding);
    if (kept.len == size)
        return (const struct embedding *)(const void *)kept.ptr;
    struct embedding *embeddings = ARENA_NEW(arena, struct embedding, count);
    for (size_t i = 0; i < count; i++) {
        if (texts[i].len && !embedding_of(judge, texts[i], &embeddings[i]))
            return NULL;
    }
    memo_write(arena, memo, (struct str){(const char *)embeddings, size});
    return embeddings;
}

float embedding_likeness(const struct embedding *a, const struct embedding *b) {
    float sum = 0;
    for (size_t i = 0; i < ENCODER_WIDTH; i++)
        sum += a->values[i] * b->values[i];
    return sum;
}

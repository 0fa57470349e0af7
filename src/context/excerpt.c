#include "context/excerpt.h"

#include "base/buf.h"
#include "context/tokens.h"

#include <stdlib.h>

#define CUT_MARK "\n[...]\n"

struct passage {
    struct str text;
    size_t index;
    size_t rank; /* lowest first */
    bool chosen;
};

/* A line; or of a long line, a sentence; or failing that, what fits. */
static struct str next_passage(struct str *rest) {
    enum { SHORTEST_SENTENCE = 40, LONGEST_PASSAGE = 400 };
    size_t len = str_find(str_slice(*rest, 0, LONGEST_PASSAGE), STR("\n")) + 1;
    bool is_long = len > LONGEST_PASSAGE;
    struct str most = is_long ? str_head(*rest, LONGEST_PASSAGE) : *rest;
    if (is_long)
        len = SHORTEST_SENTENCE + str_find(str_skip(most, SHORTEST_SENTENCE), STR(". ")) + 2;
    struct str passage = str_slice(most, 0, len);
    *rest = str_skip(*rest, passage.len);
    return passage;
}

static int by_rank(const void *a, const void *b) {
    const struct passage *x = *(const struct passage *const *)a;
    const struct passage *y = *(const struct passage *const *)b;
    return x->rank != y->rank ? COMPARE(x->rank, y->rank) : COMPARE(x->index, y->index);
}

static void rank_passages(struct passage *passages, size_t count, enum excerpt_kind kind,
                          const struct topic *wanted) {
    enum { ENDS = 2 };
    struct topic strong = topic_of_words(
        kind == EXCERPT_OF_PROSE ? STR("never always must don not constraint remember important rule avoid")
                                 : STR("error fail fatal panic exception traceback denied cannot"));
    struct topic weak = topic_of_words(
        kind == EXCERPT_OF_PROSE ? STR("please should only keep use make ensure need want require i we")
                                 : STR("warning expected assert missing undefined"));
    for (size_t i = 0; i < count; i++) {
        size_t from_end = i < count - 1 - i ? i : count - 1 - i;
        size_t class = 4;
        if (from_end < ENDS)
            class = 0;
        else if (topic_matches(wanted, passages[i].text))
            class = 1;
        else if (topic_matches(&strong, passages[i].text))
            class = 2;
        else if (topic_matches(&weak, passages[i].text))
            class = 3;
        passages[i].rank = class * count + from_end;
    }
}

static void choose_passages(struct arena *arena, struct passage *passages, size_t count, int64_t tokens) {
    struct passage **ranked = ARENA_NEW(arena, struct passage *, count);
    for (size_t i = 0; i < count; i++)
        ranked[i] = &passages[i];
    qsort((void *)ranked, count, sizeof(struct passage *), by_rank);
    int64_t mark = token_hundredths_in(STR(CUT_MARK));
    int64_t left = tokens * 100 - mark;
    for (size_t i = 0; i < count; i++) {
        struct passage *passage = ranked[i];
        bool joins =
            (passage->index && passage[-1].chosen) || (passage->index + 1 < count && passage[1].chosen);
        int64_t cost = token_hundredths_in(passage->text) + (joins ? 0 : mark);
        passage->chosen = cost <= left && (joins || str_trim(passage->text).len);
        left -= passage->chosen ? cost : 0;
    }
}

struct str excerpt_of(struct arena *arena, struct str text, int64_t tokens, enum excerpt_kind kind,
                      const struct topic *wanted) {
    if (tokens_in(text) <= tokens)
        return text;
    struct buf list = {0};
    size_t count = 0;
    for (; text.len; count++)
        BUF_PUSH(&list, struct passage, .text = next_passage(&text), .index = count);
    struct passage *passages = BUF_ITEMS(&list, struct passage);
    rank_passages(passages, count, kind, wanted);
    choose_passages(arena, passages, count, tokens);

    struct buf out = {0};
    for (size_t i = 0; i < count; i++) {
        if (passages[i].chosen)
            buf_add(&out, passages[i].text);
        else if (i == 0 || passages[i - 1].chosen)
            buf_add(&out, str_skip(STR(CUT_MARK), !out.len || str_ends_with(buf_str(&out), "\n")));
    }
    buf_free(&list);
    buf_truncate(&out, out.len - str_ends_with(buf_str(&out), "\n"));
    return buf_finish_str(&out, arena);
}

#include "context/excerpt.h"

#include "base/buf.h"
#include "base/map.h"
#include "context/tokens.h"

#include <ctype.h>
#include <stdlib.h>

#define CUT_MARK "\n[...]\n"

/* What speaks for a passage. Each outweighs all those before it. */
enum merit { WEAK_WORD = 1, STRONG_WORD = 2, WANTED_WORD = 4, UNUSUAL = 8, UNQUOTED = 16, AT_AN_END = 32 };

struct passage {
    struct str text;
    size_t index;
    size_t from_end; /* the nearer one */
    unsigned merits;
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
    if (x->merits != y->merits)
        return COMPARE(y->merits, x->merits);
    return x->from_end != y->from_end ? COMPARE(x->from_end, y->from_end) : COMPARE(x->index, y->index);
}

static void mark_unquoted(struct passage *passages, size_t count) {
    bool fenced = false;
    bool pasted = false;
    for (size_t i = 0; i < count; i++) {
        struct str line = str_trim(passages[i].text);
        bool was_quoted = fenced || pasted;
        fenced ^= !pasted && str_starts_with(line, "```");
        pasted = (pasted || str_contains(line, PASTE_OPENER)) && !str_contains(line, PASTE_CLOSER);
        passages[i].merits |= was_quoted && (fenced || pasted) ? 0 : UNQUOTED;
    }
}

/* Letters with spaces around them, as in a sentence: not a number, a path or an id. Empty for any other. */
static struct str next_plain_word(struct str *rest) {
    struct str word = str_trim(str_cut(rest, ' '));
    while (word.len && ispunct((unsigned char)word.ptr[word.len - 1]))
        word.len--;
    for (size_t i = 0; i < word.len; i++) {
        if (!isalpha((unsigned char)word.ptr[i]) && !(word.ptr[i] & 0x80))
            return (struct str){0};
    }
    return word;
}

static size_t *uses_of(struct arena *arena, struct map *uses, struct str word) {
    uint64_t key = str_mix(0, word);
    if (!map_get(uses, key))
        map_put(uses, key, ARENA_NEW(arena, size_t, 1));
    return map_get(uses, key);
}

/* A log or a table says the same few words again and again, and a person's remark among it does not. */
static void mark_unusual(struct arena *arena, struct passage *passages, size_t count) {
    enum { ENOUGH_BYTES = 12, ENOUGH_PART = 5 };
    size_t most_uses = 3 + count / 100;
    struct map uses = {0};
    for (size_t i = 0; i < count; i++) {
        for (struct str rest = passages[i].text; rest.len;)
            ++*uses_of(arena, &uses, next_plain_word(&rest));
    }
    for (size_t i = 0; i < count; i++) {
        size_t rare_bytes = 0;
        for (struct str rest = passages[i].text; rest.len;) {
            struct str word = next_plain_word(&rest);
            rare_bytes += *uses_of(arena, &uses, word) <= most_uses ? word.len : 0;
        }
        if (rare_bytes >= ENOUGH_BYTES || rare_bytes * ENOUGH_PART >= passages[i].text.len)
            passages[i].merits |= UNUSUAL;
    }
    map_free(&uses);
}

static void mark_ends_and_words(struct passage *passages, size_t count, enum excerpt_kind kind,
                                const struct topic *wanted) {
    enum { ENDS = 2 };
    struct topic strong = topic_of_words(
        kind == EXCERPT_OF_PROSE ? STR("never always must don not constraint remember important rule avoid")
                                 : STR("error fail fatal panic exception traceback denied cannot"));
    struct topic weak = topic_of_words(
        kind == EXCERPT_OF_PROSE ? STR("please should only keep use make ensure need want require i we")
                                 : STR("warning expected assert missing undefined"));
    for (size_t i = 0; i < count; i++) {
        struct passage *passage = &passages[i];
        passage->from_end = i < count - 1 - i ? i : count - 1 - i;
        if (passage->from_end < ENDS)
            passage->merits |= AT_AN_END;
        else if (topic_matches(wanted, passage->text))
            passage->merits |= WANTED_WORD;
        else if (topic_matches(&strong, passage->text))
            passage->merits |= STRONG_WORD;
        else if (topic_matches(&weak, passage->text))
            passage->merits |= WEAK_WORD;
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
    mark_ends_and_words(passages, count, kind, wanted);
    if (kind == EXCERPT_OF_PROSE) {
        mark_unquoted(passages, count);
        mark_unusual(arena, passages, count);
    }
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

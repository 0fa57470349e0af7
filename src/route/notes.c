#include "route/notes.h"

#include "base/lines.h"
#include "context/picking/words.h"
#include "money/model_id.h"

#include <ctype.h>
#include <string.h>

static const char *const tier_words[TIER_COUNT] = {
    [TIER_LIGHT] =
        "light lightweight cheap cheaper cheapest inexpensive budget fast faster fastest quick small "
        "smallest tiny simple trivial easy mechanical",
    [TIER_STANDARD] = "balanced mid midrange workhorse everyday ordinary normal standard moderate routine",
    [TIER_HEAVY] = "strong stronger strongest powerful smart smartest capable frontier flagship heavy "
                   "heavyweight expensive hard hardest difficult complex tricky",
};
static const char negations[] = "not never no avoid don t dont nothing";
static const char catch_alls[] = "always everything else otherwise default rest";
/* These say how to route, and nothing of the work. */
static const char fillers[] =
    "use uses used send route prefer give pick choose go goes should must best good "
    "great excellent model models task tasks work job jobs subagent subagents only "
    "specialist expert very most anything all any please";
/* Parts of ids that are everyday words too. */
static const char common_words[] = "small medium large max pro plus code coder fast chat latest preview "
                                   "instruct light next air search image vision research docs sql writer";

static struct str last_part(const char *model) {
    struct str id = str_from(model);
    return str_cut_last(&id, '/');
}

struct json notes_entry(struct json described, const char *model) {
    struct json entry = json_get(described, model);
    return entry.span.len || !described.span.len ? entry : json_get(described, last_part(model).ptr);
}

/* A dot that ends a sentence does not carry an id on. */
static bool goes_on(struct str rest) {
    if (rest.len > 1 && rest.ptr[0] && strchr(".-:_", rest.ptr[0]))
        rest = str_skip(rest, 1);
    return rest.len && isalnum((unsigned char)rest.ptr[0]);
}

/* The whole word of `text` that ends in `name`, with any provider before it. */
static struct str find_name(struct str text, struct str name) {
    for (size_t at = 0; name.len && at + name.len <= text.len; at++) {
        if ((text.ptr[at] | ' ') != (name.ptr[0] | ' ') ||
            (at && (isalnum((unsigned char)text.ptr[at - 1]) || text.ptr[at - 1] == '-')) ||
            model_compare(str_slice(text, at, at + name.len), name) != 0 ||
            goes_on(str_skip(text, at + name.len)))
            continue;
        size_t start = at;
        while (start && (isalnum((unsigned char)text.ptr[start - 1]) || strchr("/-~", text.ptr[start - 1])))
            start--;
        return str_slice(text, start, at + name.len);
    }
    return (struct str){0};
}

bool notes_mention(struct str text, const char *model) {
    return find_name(text, last_part(model)).len > 0;
}

/* The one model whose id has `word`. */
static const char *model_with_word(const char *const *models, struct str word) {
    const char *found = NULL;
    if (word.len < 3 || !isalpha((unsigned char)word.ptr[0]) || word_is_among(word, common_words))
        return NULL;
    for (; *models; models++) {
        for (struct str rest = last_part(*models); rest.len && found != *models;) {
            if (model_compare(word_next(&rest), word) != 0)
                continue;
            if (found)
                return NULL;
            found = *models;
        }
    }
    return found;
}

struct mention {
    const char *model;
    struct str words;
};

static struct mention mention_in(struct str text, const char *const *models) {
    struct mention found = {0};
    for (const char *const *model = models; *model; model++) {
        struct str words = find_name(text, last_part(*model));
        if (words.len && (!found.model || str_is(words, *model)))
            found = (struct mention){*model, words};
    }
    while (!found.model && text.len) {
        found.words = word_next(&text);
        found.model = model_with_word(models, found.words);
    }
    return found;
}

/* "Strong at SQL" and "a small context" say nothing of a tier. */
static enum tier tier_of_word(struct str word, struct str rest) {
    if (word_is_among(word_next(&rest), "at in with on context window"))
        return TIER_NONE;
    for (enum tier tier = TIER_LIGHT; tier <= TIER_HEAVY; tier++) {
        if (word_is_among(word, tier_words[tier]))
            return tier;
    }
    return TIER_NONE;
}

static struct note note_of(struct arena *arena, const char *model, struct str text, bool is_instruction) {
    struct note note = {model, .is_instruction = is_instruction};
    int votes[TIER_COUNT] = {0};
    struct buf topic = {0};
    bool has_terms = false;
    bool negated = false;
    for (struct str word; (word = word_next(&text)).len;) {
        enum tier tier = tier_of_word(word, text);
        bool negates = word_is_among(word, negations);
        bool catches_all = word_is_among(word, catch_alls);
        votes[tier] += !negated;
        negated = negates;
        note.forbids |= negates && is_instruction;
        note.is_default |= catches_all && is_instruction;
        note.is_narrow |= word_is_among(word, "only trivial");
        if (tier != TIER_NONE || negates || catches_all || word_is_among(word, fillers) ||
            (!has_terms && !word_term(word)))
            continue;
        buf_printf(&topic, "%s%.*s", has_terms ? " " : "", STR_ARG(word));
        has_terms = true;
    }
    note.topic = buf_finish_str(&topic, arena);
    note.is_default &= !has_terms;
    int most = 0;
    for (enum tier tier = TIER_LIGHT; tier <= TIER_HEAVY; tier++) {
        if (votes[tier] && votes[tier] >= most) {
            note.tier = votes[tier] > most ? tier : TIER_STANDARD; /* "fast and capable" */
            most = votes[tier];
        }
    }
    return note;
}

struct str notes_next_sentence(struct str *rest) {
    size_t end = 0;
    while (end < rest->len && rest->ptr[end] != '\n' && rest->ptr[end] != ';' &&
           !(strchr(".!?", rest->ptr[end]) && (end + 1 == rest->len || rest->ptr[end + 1] == ' ')))
        end++;
    struct str sentence = str_slice(*rest, 0, end);
    *rest = str_skip(*rest, end + 1);
    return sentence;
}

struct str notes_next_clause(struct str *rest) {
    size_t end = 0;
    while (end < rest->len && rest->ptr[end] != ',' && !str_starts_with(str_skip(*rest, end), " and ") &&
           !str_starts_with(str_skip(*rest, end), " but "))
        end++;
    struct str clause = str_slice(*rest, 0, end);
    *rest = str_skip(*rest, end + 1);
    return clause;
}

static void add_instruction(struct arena *arena, struct buf *notes, struct mention mention, const char *from,
                            const char *to) {
    const char *after = mention.words.ptr + mention.words.len;
    const char *text =
        arena_printf(arena, "%.*s %.*s", (int)(mention.words.ptr - from), from, (int)(to - after), after);
    struct note note = note_of(arena, mention.model, str_from(text), true);
    buf_add(notes, (struct str){(const char *)&note, sizeof(note)});
}

/* In "use A for SQL and tests, B for docs" the work follows each model; in "for SQL, use A" it leads. */
static void read_sentence(struct arena *arena, struct buf *notes, struct str sentence,
                          const char *const *models) {
    struct mention last = {0};
    const char *from = sentence.ptr;
    const char *last_end = NULL;
    bool work_leads = false;
    for (struct str rest = sentence; rest.len;) {
        struct str clause = notes_next_clause(&rest);
        struct mention mention = mention_in(clause, models);
        if (!mention.model)
            continue;
        if (last.model) {
            const char *to = work_leads ? last_end : clause.ptr;
            add_instruction(arena, notes, last, from, to);
            from = to;
        }
        last = mention;
        last_end = clause.ptr + clause.len;
        work_leads = last_end - (mention.words.ptr + mention.words.len) <= 1;
    }
    if (last.model)
        add_instruction(arena, notes, last, from, sentence.ptr + sentence.len);
}

struct notes notes_read(struct arena *arena, const char *const *models, struct json described,
                        struct str instructions) {
    struct buf notes = {0};
    for (struct str rest = lines_normalised(arena, instructions); rest.len;)
        read_sentence(arena, &notes, notes_next_sentence(&rest), models);
    for (; *models; models++) {
        struct str about = json_text(arena, json_get(notes_entry(described, *models), "about"));
        struct note note = note_of(arena, *models, words_without_exclusions(arena, about), false);
        if (about.len)
            buf_add(&notes, (struct str){(const char *)&note, sizeof(note)});
    }
    size_t count = BUF_COUNT(&notes, struct note);
    return (struct notes){buf_finish_items(&notes, arena), count};
}

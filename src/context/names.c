#include "context/names.h"

#include "context/tokens.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SHORTEST_NAME = 4, LONGEST_IDENTIFIER = 64, LONGEST_PATH = 200 };

/* ---- Finding names in text ---- */

typedef void name_visitor(void *context, struct str name);

static bool is_lower(char c) {
    return c >= 'a' && c <= 'z';
}

static bool is_upper(char c) {
    return c >= 'A' && c <= 'Z';
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool in_word(char c) {
    return is_lower(c) || is_upper(c) || is_digit(c) || c == '_';
}

static bool joins_words(char c) {
    return c == '/' || c == '.' || c == '-' || c == '@' || c == '~';
}

static bool is_code_mark(char c) {
    return c == '(' || c == '`' || c == '{' || c == '[' || c == '=';
}

/* snake_case, camelCase, or a short hash: what nobody could guess again, unlike a plain word. */
static bool is_identifier(struct str word) {
    enum { SHORTEST_HASH = 7 };
    if (word.len < SHORTEST_NAME || word.len > LONGEST_IDENTIFIER)
        return false;
    size_t letters = 0;
    size_t digits = 0;
    bool jointed = false;
    for (size_t i = 0; i < word.len; i++) {
        char c = word.ptr[i];
        letters += is_lower(c) || is_upper(c);
        digits += is_digit(c);
        jointed |= c == '_' || (i && is_upper(c) && !is_upper(word.ptr[i - 1])) ||
                   (i > 1 && is_lower(c) && is_upper(word.ptr[i - 1]) && is_upper(word.ptr[i - 2]));
    }
    return letters && (jointed || (digits && word.len >= SHORTEST_HASH));
}

/* A path, a file's name, a hyphenated name or a chain of fields. */
static bool is_compound(struct str run) {
    bool lettered = false;
    bool joined = false;
    for (size_t i = 0; i < run.len && run.len <= LONGEST_PATH; i++) {
        lettered |= is_lower(run.ptr[i]) || is_upper(run.ptr[i]);
        joined |= joins_words(run.ptr[i]);
    }
    return lettered && joined && run.len >= SHORTEST_NAME;
}

/* `in_code` makes a name of a plain word too. */
static void visit_run(struct str run, bool in_code, name_visitor *visit, void *context) {
    while (run.len && !in_word(run.ptr[run.len - 1]))
        run.len--;
    if (is_compound(run) || (in_code && run.len >= SHORTEST_NAME && run.len <= LONGEST_IDENTIFIER))
        visit(context, run);
    size_t word = 0;
    size_t file = 0;
    for (size_t i = 0; i <= run.len; i++) {
        if (i < run.len && in_word(run.ptr[i]))
            continue;
        if (is_identifier(str_slice(run, word, i)))
            visit(context, str_slice(run, word, i));
        word = i + 1;
        file = i < run.len && run.ptr[i] == '/' ? word : file;
    }
    if (file && is_compound(str_skip(run, file)))
        visit(context, str_skip(run, file));
}

/* Splits `text` into runs of words and what joins them. With `every_word`, each run counts as code. */
static void visit_names(struct str text, bool every_word, name_visitor *visit, void *context) {
    for (size_t at = 0; at < text.len; at++) {
        size_t start = at;
        while (at < text.len && is_lower(text.ptr[at]))
            at++;
        size_t plain_end = at;
        while (at < text.len && (in_word(text.ptr[at]) || joins_words(text.ptr[at])))
            at++;
        if (at - start < SHORTEST_NAME)
            continue;
        bool in_code = every_word || (at < text.len && is_code_mark(text.ptr[at]));
        if (in_code || at > plain_end)
            visit_run(str_slice(text, start, at), in_code, visit, context);
    }
}

/* ---- Their heat ---- */

struct gathering {
    struct names *names;
    const struct block *block;
    struct buf found;
};

static void note_mention(void *context, struct str text) {
    struct gathering *gathering = context;
    struct names *names = gathering->names;
    uint64_t key = str_mix(0, text);
    struct name *name = map_get(&names->by_text, key);
    if (!name) {
        name = ARENA_NEW(names->arena, struct name, 1);
        name->text = text;
        map_put(&names->by_text, key, name);
        BUF_PUSH(&names->all, struct name *, name);
    }
    if (name->last_block != gathering->block)
        BUF_PUSH(&gathering->found, struct name *, name);
    name->last_block = gathering->block;
}

/* What the agent or the user wrote says more than what a tool printed, and one name among few says more
 * than one among many. */
static double mention_weight(const struct block *block) {
    double weight = block->kind == BLOCK_RESULT || block->kind == BLOCK_NOTICE ? 0.5 : 1;
    if (block->kind == BLOCK_RESULT && block->partner && block->partner->form->kind == TOOL_READ)
        weight = 0.8;
    return weight / pow(20.0 + (double)block->name_count, 0.3);
}

void names_gather(struct names *names, struct dialogue *dialogue) {
    const double cooling_tokens = 15000;
    struct gathering gathering = {.names = names};
    int64_t tokens_since = dialogue->tokens;
    for (size_t i = 0; i < dialogue->block_count; i++) {
        struct block *block = &dialogue->blocks[i];
        tokens_since -= block->tokens;
        if (block->kind == BLOCK_STUB || block->kind == BLOCK_MEDIA)
            continue;
        gathering.block = block;
        buf_truncate(&gathering.found, 0);
        visit_names(block->text, block->kind == BLOCK_DIGEST, note_mention, &gathering);
        block->name_count = BUF_COUNT(&gathering.found, struct name *);
        block->names = (void *)arena_copy(names->arena, buf_str(&gathering.found));
        double heat = mention_weight(block) / (1 + (double)tokens_since / cooling_tokens);
        for (size_t k = 0; k < block->name_count; k++) {
            block->names[k]->heat += heat;
            block->names[k]->blocks++;
        }
    }
    buf_free(&gathering.found);
}

/* ---- Listing those that would be lost ---- */

static void cover_name(void *context, struct str text) {
    const struct names *names = context;
    /* A path shows every path that it ends with. */
    for (; text.len; str_cut(&text, '/')) {
        struct name *name = map_get(&names->by_text, str_mix(0, text));
        if (name)
            name->in_context = true;
    }
}

void names_cover(struct names *names, struct str text) {
    visit_names(text, true, cover_name, names);
}

static int64_t listing_hundredths(const struct name *name) {
    return token_hundredths_in(name->text) + token_hundredths_in(STR(" "));
}

int64_t names_missing_tokens(const struct names *names) {
    int64_t hundredths = 0;
    for (size_t i = 0; i < BUF_COUNT(&names->all, struct name *); i++) {
        const struct name *name = BUF_ITEMS(&names->all, struct name *)[i];
        hundredths += name->in_context ? 0 : listing_hundredths(name);
    }
    return hundredths / 100;
}

struct candidate {
    struct name *name;
    size_t order;
    double worth;
};

static int by_worth(const void *a, const void *b) {
    const struct candidate *x = a;
    const struct candidate *y = b;
    return x->worth != y->worth ? COMPARE(y->worth, x->worth) : COMPARE(x->order, y->order);
}

static int by_order(const void *a, const void *b) {
    return COMPARE(((const struct candidate *)a)->order, ((const struct candidate *)b)->order);
}

struct listing {
    struct names *names;
    const struct name *name; /* the one being listed */
    int64_t hundredths_left;
};

/* A name that is part of a longer one, as a file's name is of its path, gives its place back. */
static void cover_part(void *context, struct str text) {
    struct listing *listing = context;
    struct name *part = map_get(&listing->names->by_text, str_mix(0, text));
    if (part && part != listing->name && part->listed) {
        part->listed = false;
        listing->hundredths_left += listing_hundredths(part);
    }
    cover_name(listing->names, text);
}

struct str names_list(struct names *names, int64_t tokens) {
    size_t total = BUF_COUNT(&names->all, struct name *);
    struct candidate *candidates = ARENA_NEW(names->arena, struct candidate, total);
    size_t count = 0;
    for (size_t i = 0; i < total; i++) {
        struct name *name = BUF_ITEMS(&names->all, struct name *)[i];
        if (!name->in_context)
            candidates[count++] = (struct candidate){name, i, name->heat / (double)listing_hundredths(name)};
    }
    qsort(candidates, count, sizeof(*candidates), by_worth);
    struct listing listing = {.names = names, .hundredths_left = tokens * 100};
    for (size_t i = 0; i < count; i++) {
        struct name *name = candidates[i].name;
        int64_t cost = listing_hundredths(name);
        if (name->in_context || cost > listing.hundredths_left)
            continue;
        listing.hundredths_left -= cost;
        listing.name = name;
        name->listed = true;
        visit_names(name->text, true, cover_part, &listing);
    }
    /* In the order of first mention, a file's identifiers follow its path. */
    qsort(candidates, count, sizeof(*candidates), by_order);
    struct buf list = {0};
    for (size_t i = 0; i < count; i++) {
        if (candidates[i].name->listed)
            buf_printf(&list, "%s%.*s", list.len ? " " : "", STR_ARG(candidates[i].name->text));
    }
    return buf_finish_str(&list, names->arena);
}

void names_free(struct names *names) {
    map_free(&names->by_text);
    buf_free(&names->all);
}

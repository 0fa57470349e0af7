#include "guard/rule/words.h"

#include <ctype.h>
#include <string.h>

/* How far the end of a code span, link or comment is looked for, which keeps the time linear. */
enum { LONGEST_SPAN = 400 };

static const struct {
    const char *spelling;
    const char *mark;
} signs[] = {
    {"—", "—"}, {"–", "—"}, {"→", "→"}, {"⇒", "→"},     {"➡", "→"}, {"❌", "❌"},
    {"✗", "❌"}, {"✘", "❌"}, {"✖", "❌"}, {"🚫", "❌"},     {"⛔", "❌"}, {"✅", "✅"},
    {"✓", "✅"}, {"✔", "✅"}, {"⚠", ""},  {"\uFE0F", ""}, {"“", ""},  {"”", ""},
};

struct splitter {
    struct arena *arena;
    struct buf words;
    struct str rest;
    int64_t line;
    const char *source; /* of markup that belongs to the next word */
};

bool is_name_byte(char c) {
    return isalnum((unsigned char)c) || c == '_';
}

static bool is_in(char c, const char *set) {
    return c && strchr(set, c);
}

bool has_any_of(struct str text, const char *set) {
    for (size_t i = 0; i < text.len; i++)
        if (is_in(text.ptr[i], set))
            return true;
    return false;
}

static void advance(struct splitter *s, size_t count) {
    for (size_t i = 0; i < count && i < s->rest.len; i++)
        s->line += s->rest.ptr[i] == '\n';
    s->rest = str_skip(s->rest, count);
}

static void emit(struct splitter *s, enum word_kind kind, struct str text, size_t length) {
    if (text.len) {
        BUF_PUSH(&s->words, struct word, kind, text, s->source, s->line);
        s->source = NULL;
    }
    advance(s, length);
}

static int sign_at(struct str text) {
    if ((unsigned char)text.ptr[0] < 0x80)
        return -1;
    for (size_t i = 0; i < COUNT(signs); i++)
        if (str_starts_with(text, signs[i].spelling))
            return (int)i;
    return -1;
}

static void split_code(struct splitter *s) {
    size_t ticks = 0;
    while (ticks < s->rest.len && s->rest.ptr[ticks] == '`')
        ticks++;
    struct str inside = str_slice(s->rest, ticks, ticks + LONGEST_SPAN);
    size_t end = str_find(inside, str_slice(s->rest, 0, ticks));
    if (end == inside.len) {
        advance(s, ticks);
        return;
    }
    struct buf code = {0};
    for (size_t i = 0; i < end; i++) {
        bool blank = (unsigned char)inside.ptr[i] <= ' ';
        if (!blank)
            buf_add_char(&code, inside.ptr[i]);
        else if (code.len && code.ptr[code.len - 1] != ' ')
            buf_add_char(&code, ' ');
    }
    emit(s, WORD_CODE, str_trim(buf_finish_str(&code, s->arena)), end + 2 * ticks);
}

static bool skip_between(struct splitter *s, const char *open, const char *close) {
    if (!str_starts_with(s->rest, open))
        return false;
    struct str near = str_slice(s->rest, 0, LONGEST_SPAN);
    size_t end = str_find(near, str_from(close));
    advance(s, end < near.len ? end + strlen(close) : strlen(open));
    return true;
}

/* Brackets that open inside a word, as in print(), are part of it. */
static size_t plain_length(struct str text) {
    size_t depth = 0;
    size_t end = 0;
    for (; end < text.len && end < LONGEST_SPAN; end++) {
        char c = text.ptr[end];
        if ((unsigned char)c <= ' ' || is_in(c, "`\";") || sign_at(str_skip(text, end)) >= 0)
            break;
        if (is_in(c, ")]") && depth-- == 0)
            break;
        depth += is_in(c, "([");
    }
    while (end > 1 && is_in(text.ptr[end - 1], ".,:?'*(") && !str_ends_with(str_slice(text, 0, end), "/*") &&
           !str_ends_with(str_slice(text, 0, end), "/**"))
        end--;
    return end ? end : 1;
}

static void split_plain(struct splitter *s) {
    size_t length = plain_length(s->rest);
    struct str text = str_slice(s->rest, 0, length);
    struct str first = str_slice(text, 0, str_find(text, STR("/")));
    /* "npm/yarn" is a list, and no path. */
    if (first.len + 1 < text.len &&
        is_among(first, "npm|yarn|pnpm|npx|node|bun|pip|poetry|conda|express|lodash|moment|axios|"
                        "jest|mocha|black|flake8|eslint|prettier|sed|cat|grep|curl|ws|requests")) {
        emit(s, WORD_PLAIN, first, first.len);
        s->source = s->rest.ptr;
        emit(s, WORD_MARK, STR("/"), 1);
        return;
    }
    if (text.len > 2 && text.ptr[0] == '_' && text.ptr[1] != '_' && str_ends_with(text, "_"))
        text = str_slice(text, 1, text.len - 1);
    size_t curly = str_find(text, STR("’"));
    if (curly < text.len)
        text = str_from(arena_printf(s->arena, "%.*s'%.*s", (int)curly, text.ptr,
                                     STR_ARG(str_skip(text, curly + strlen("’")))));
    if (is_among(text, "-|--"))
        emit(s, WORD_MARK, STR("—"), length);
    else if (is_among(text, "->|=>|-->"))
        emit(s, WORD_MARK, STR("→"), length);
    else
        emit(s, is_among(text, "/|+|&") ? WORD_MARK : WORD_PLAIN, text, length);
}

static void split_next(struct splitter *s) {
    char c = s->rest.ptr[0];
    bool joined = s->rest.len > 1 && isalpha((unsigned char)s->rest.ptr[1]);
    int sign = sign_at(s->rest);
    if (!s->source)
        s->source = s->rest.ptr;
    if ((unsigned char)c <= ' ') {
        s->source = NULL;
        advance(s, 1);
    } else if (sign >= 0) {
        emit(s, WORD_MARK, str_from(signs[sign].mark), strlen(signs[sign].spelling));
    } else if (c == '`') {
        split_code(s);
    } else if (skip_between(s, "<!--", "-->") || skip_between(s, "](", ")")) {
        s->source = NULL;
    } else if (is_in(c, ",;:()") || (is_in(c, ".!?") && !joined)) {
        emit(s, WORD_MARK, str_slice(s->rest, 0, 1), 1);
    } else if (is_in(c, "*[]\"'>") && !(str_starts_with(s->rest, "*.") && s->rest.len > 2 &&
                                        isalpha((unsigned char)s->rest.ptr[2]))) {
        advance(s, 1);
    } else {
        split_plain(s);
    }
}

struct words words_split(struct arena *arena, struct str text, int64_t line) {
    struct splitter s = {.arena = arena, .rest = text, .line = line};
    while (s.rest.len)
        split_next(&s);
    size_t count = BUF_COUNT(&s.words, struct word);
    struct word *words = ARENA_NEW(arena, struct word, count + 2) + 1;
    words[-1] = words[count] = (struct word){WORD_MARK, STR("."), NULL, line};
    if (count)
        memcpy(words, s.words.ptr, s.words.len);
    buf_free(&s.words);
    return (struct words){words, words + count};
}

static int folded(char c) {
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

/* Returns what follows `text` in `choice`, or NULL if its next word is another. */
static const char *past_word(const char *choice, struct str text) {
    size_t i = 0;
    while (i < text.len && choice[i] && choice[i] != '|' && folded(choice[i]) == folded(text.ptr[i]))
        i++;
    if (choice[i] == '*')
        return choice + i + 1;
    return i == text.len && (!choice[i] || is_in(choice[i], " |")) ? choice + i : NULL;
}

static const char *next_choice(const char *choice) {
    const char *bar = strchr(choice, '|');
    return bar ? bar + 1 : NULL;
}

static size_t phrase_length(struct words words, const char *choice, bool in_code) {
    for (const struct word *word = words.at; word < words.end; word++) {
        choice = in_code || word->kind != WORD_CODE ? past_word(choice, word->text) : NULL;
        if (!choice)
            return 0;
        if (*choice++ != ' ')
            return (size_t)(word - words.at) + 1;
    }
    return 0;
}

static bool take(struct words *words, const char *choices, bool in_code) {
    if (!words_left(*words))
        return false;
    int first = folded(words->at->text.ptr[0]);
    size_t longest = 0;
    for (const char *choice = choices; choice; choice = next_choice(choice)) {
        size_t length = folded(*choice) == first ? phrase_length(*words, choice, in_code) : 0;
        longest = length > longest ? length : longest;
    }
    words->at += longest;
    return longest > 0;
}

bool words_take(struct words *words, const char *choices) {
    return take(words, choices, false);
}

bool words_take_any(struct words *words, const char *choices) {
    return take(words, choices, true);
}

void words_skip(struct words *words, const char *choices) {
    while (words_take(words, choices))
        continue;
}

bool words_start(struct words words, const char *choices) {
    return words_take(&words, choices);
}

struct words words_until(struct words words, const char *choices) {
    struct words rest = words;
    while (words_left(rest) && !words_start(rest, choices))
        rest.at++;
    return (struct words){words.at, rest.at};
}

struct words words_since(struct words words, const char *choices) {
    for (struct words rest = words; words_left(rest);)
        if (words_take(&rest, choices))
            words = rest;
        else
            rest.at++;
    return words;
}

bool words_have(struct words words, const char *choices) {
    return words_until(words, choices).end < words.end;
}

bool is_among(struct str text, const char *choices) {
    for (const char *choice = choices; choice && text.len; choice = next_choice(choice)) {
        const char *rest = past_word(choice, text);
        if (rest && *rest != ' ')
            return true;
    }
    return false;
}

bool is_exactly_among(struct str text, const char *choices) {
    for (struct str rest = str_from(choices); rest.len;)
        if (str_equal(str_cut(&rest, '|'), text))
            return true;
    return false;
}

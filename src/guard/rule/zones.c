#include "guard/rule/zones.h"

#include <ctype.h>
#include <string.h>

enum { DEEPEST_INTERPOLATION = 8, LONGEST_LITERAL = 400 };

struct lexer {
    struct str text;
    const struct language *language;
    bool partial;
    uint8_t *zones;
    size_t at;
    char last; /* the last byte of code on this line that is not a space; 0 if there is none */
};

static void lex_code(struct lexer *x, int depth);

static bool comes(const struct lexer *x, const char *text) {
    return text && x->at < x->text.len && x->text.ptr[x->at] == *text &&
           str_starts_with(str_skip(x->text, x->at), text);
}

static char byte_before(const struct lexer *x, size_t distance) {
    return (char)(x->at >= distance ? x->text.ptr[x->at - distance] : '\n');
}

static void mark(struct lexer *x, size_t count, uint8_t zone) {
    count = count < x->text.len - x->at ? count : x->text.len - x->at;
    memset(x->zones + x->at, zone, count);
    x->at += count;
}

static size_t distance_to(const struct lexer *x, size_t skipped, const char *text) {
    return skipped + str_find(str_skip(x->text, x->at + skipped), str_from(text));
}

/* Bytes that open and close nothing in any language. */
static bool is_plain(char c) {
    return c == ' ' || c == '\t' || c == '_' || c == '.' || ((c | ' ') >= 'a' && (c | ' ') <= 'z');
}

/* At least one byte. */
static size_t plain_run(const struct lexer *x) {
    size_t end = x->at;
    while (end < x->text.len && is_plain(x->text.ptr[end]))
        end++;
    return end > x->at ? end - x->at : 1;
}

static void mark_code(struct lexer *x) {
    struct str run = str_slice(x->text, x->at, x->at + plain_run(x));
    mark(x, run.len, ZONE_CODE);
    run = str_trim(run);
    if (run.len)
        x->last = run.ptr[run.len - 1];
}

static bool lex_comment(struct lexer *x) {
    const struct language *language = x->language;
    if (language->bit & IN_SCRIPT && comes(x, "<!--")) {
        mark(x, distance_to(x, 0, "-->"), ZONE_COMMENT);
        return true;
    }
    if (comes(x, language->comment_open)) {
        size_t inside = distance_to(x, strlen(language->comment_open), language->comment_close);
        mark(x, inside + strlen(language->comment_close), ZONE_COMMENT);
        return true;
    }
    bool in_word =
        language->bit & (IN_SHELL | IN_YAML | IN_DOCKER) && !isspace((unsigned char)byte_before(x, 1));
    bool opens =
        comes(x, language->line_comment) && !in_word && !(comes(x, "//") && byte_before(x, 1) == ':');
    bool goes_on = x->partial && !x->last && comes(x, "* ") && language->bit & IN_PROGRAMS;
    if (!opens && !goes_on && !(language->bit == IN_PHP && comes(x, "# ")))
        return false;
    mark(x, distance_to(x, 0, "\n"), ZONE_COMMENT);
    return true;
}

static bool interpolates(const struct lexer *x, char quote) {
    if (x->language->bit == IN_PYTHON)
        return byte_before(x, 1) == 'f' || (byte_before(x, 1) == 'r' && byte_before(x, 2) == 'f');
    return quote == (x->language->bit & IN_SCRIPT ? '`' : '"');
}

/* An apostrophe is also a Rust lifetime, a digit separator, or part of the text in JSX. */
static bool opens_string(const struct lexer *x, char quote) {
    if (!quote || !strchr(x->language->quotes, quote))
        return false;
    if (quote != '\'')
        return true;
    if (x->language->bit == IN_RUST)
        return comes(x, "'\\") || str_starts_with(str_skip(x->text, x->at + 2), "'");
    return x->language->bit & (IN_PYTHON | IN_SHELL) || !is_name_byte(byte_before(x, 1));
}

static void lex_string(struct lexer *x, char quote, int depth) {
    uint32_t language = x->language->bit;
    char close[] = {quote, quote, quote, '\0'};
    bool triple = quote != '`' && comes(x, close);
    close[triple ? 3 : 1] = '\0';
    bool spans_lines = triple || quote == '`' || (language & (IN_RUST | IN_PHP) && !x->partial);
    bool raw = (language == IN_GO && quote == '`') || (language == IN_SHELL && quote == '\'');
    if (language == IN_RUST && byte_before(x, 1) == '#') {
        mark(x, distance_to(x, 1, "\"#") + 2, ZONE_STRING);
        return;
    }
    const char *opener =
        depth < DEEPEST_INTERPOLATION && interpolates(x, quote) ? x->language->interpolation : NULL;
    uint8_t zone = triple && language == IN_PYTHON && !x->last && !opener ? ZONE_COMMENT : ZONE_STRING;
    mark(x, strlen(close), zone);
    while (x->at < x->text.len && !comes(x, close) && (spans_lines || !comes(x, "\n"))) {
        if ((!raw && comes(x, "\\")) || comes(x, "{{")) {
            mark(x, 2, zone);
        } else if (comes(x, opener)) {
            mark(x, strlen(opener), zone);
            lex_code(x, depth + 1);
        } else {
            mark(x, plain_run(x), zone);
        }
    }
    if (comes(x, close))
        mark(x, strlen(close), zone);
}

/* A regular expression, or the text between two tags, if it ends on this line. */
static bool lex_script_literal(struct lexer *x) {
    struct str rest = str_slice(x->text, x->at, x->at + LONGEST_LITERAL);
    bool is_pattern = rest.ptr[0] == '/' && x->last && strchr("=(,:!&|?[", x->last);
    bool is_text =
        byte_before(x, 1) == '>' && byte_before(x, 2) != '=' && isalpha((unsigned char)rest.ptr[0]);
    for (size_t i = 1; (is_pattern || is_text) && i < rest.len && rest.ptr[i] != '\n'; i++) {
        if (is_text && strchr("{=", rest.ptr[i]))
            break;
        if (is_pattern ? rest.ptr[i] == '/' : str_starts_with(str_skip(rest, i), "</")) {
            mark(x, i + is_pattern, ZONE_STRING);
            return true;
        }
        i += rest.ptr[i] == '\\';
    }
    return false;
}

/* Inside a string, where `depth` is above 0, it stops at the brace that ends the code. */
static void lex_code(struct lexer *x, int depth) {
    size_t braces = 0;
    while (x->at < x->text.len) {
        char c = x->text.ptr[x->at];
        if (depth && c == '}' && braces-- == 0)
            return;
        braces += c == '{';
        if (!depth && !is_plain(c) && lex_comment(x))
            continue;
        if (opens_string(x, c))
            lex_string(x, c, depth);
        else if (!(x->language->bit & IN_SCRIPT && lex_script_literal(x)))
            mark_code(x);
        if (!is_plain(c))
            x->last = (char)(c == '\n' ? '\0' : c);
    }
}

const uint8_t *zones_of(struct arena *arena, struct str text, const struct language *language, bool partial) {
    struct lexer x = {text, language, partial, ARENA_NEW(arena, uint8_t, text.len + 1), 0, '\0'};
    lex_code(&x, 0);
    return x.zones;
}

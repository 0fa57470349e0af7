#include "guard/shell/syntax.h"

#include "base/buf.h"

#include <ctype.h>
#include <string.h>

struct chain {
    struct step *first;
    struct step *last;
};

/** A here-document whose text starts after the next line break. */
struct awaited {
    struct step *step;
    struct str delimiter;
    bool strips_tabs;
    bool expands;
};

struct parser {
    struct arena *arena;
    struct str rest;
    struct chain steps;
    size_t step_count;
    struct buf awaited;
    int depth;
};

struct word {
    const char *text;
    struct str spelling;
};

static void read_list(struct parser *p, char closer);
static bool read_expansion(struct parser *p, struct buf *out);

static char peek(const struct parser *p, size_t ahead) {
    if (ahead < p->rest.len)
        return p->rest.ptr[ahead];
    return '\0';
}

static bool is_one_of(char c, const char *set) {
    return c && strchr(set, c);
}

static struct str take(struct parser *p, size_t count) {
    struct str taken = str_slice(p->rest, 0, count);
    p->rest = str_skip(p->rest, count);
    return taken;
}

static bool accept(struct parser *p, const char *text) {
    return str_starts_with(p->rest, text) && take(p, strlen(text)).len;
}

static bool accept_continuation(struct parser *p) {
    return peek(p, 0) == '\\' && (accept(p, "\\\n") || accept(p, "\\\r\n"));
}

/** What has been read since `p->rest` was `start`. */
static struct str read_since(const struct parser *p, struct str start) {
    return str_slice(start, 0, start.len - p->rest.len);
}

static void chain_join(struct chain *chain, struct chain *more) {
    if (!more->first)
        return;
    *(chain->last ? &chain->last->next : &chain->first) = more->first;
    chain->last = more->last;
    *more = (struct chain){0};
}

static struct step *add_step(struct parser *p, struct chain *chain, enum step_kind kind) {
    struct step *step = ARENA_NEW(p->arena, struct step, 1);
    step->kind = kind;
    chain_join(chain, &(struct chain){step, step});
    if (++p->step_count > SHELL_COUNT_LIMIT)
        take(p, p->rest.len);
    return step;
}

/** Goes a level deeper, giving up on the rest of the text at the limit. */
static void descend(struct parser *p) {
    if (++p->depth > SHELL_DEPTH_LIMIT)
        take(p, p->rest.len);
}

/** Returns the step that enters it. */
static const struct step *read_subshell(struct parser *p, char closer) {
    const struct step *entry = add_step(p, &p->steps, STEP_ENTER_SUBSHELL);
    descend(p);
    read_list(p, closer);
    p->depth--;
    add_step(p, &p->steps, STEP_LEAVE_SUBSHELL);
    return entry;
}

/* Words */

/** Reads text in which only expansions and a few escapes count, up to `closer` or, for 0, to the end. */
static void read_expanding(struct parser *p, char closer, struct buf *out) {
    while (p->rest.len) {
        if (accept_continuation(p) || read_expansion(p, out))
            continue;
        char c = *take(p, 1).ptr;
        if (closer && c == closer)
            return;
        if (c == '\\' && p->rest.len && (is_one_of(peek(p, 0), "$`\\") || peek(p, 0) == closer))
            c = *take(p, 1).ptr;
        buf_add_char(out, c);
    }
}

/** Passes to the bracket that closes the last of `open` opening ones, finding any commands on the way. */
static void skip_brackets(struct parser *p, const char *pair, size_t open) {
    struct buf unused = {0};
    descend(p);
    while (open && p->rest.len) {
        if (read_expansion(p, &unused))
            continue;
        char c = *take(p, 1).ptr;
        open += c == pair[0];
        open -= c == pair[1];
        if (c == '\\')
            take(p, 1);
        else if (c == '"')
            read_expanding(p, '"', &unused);
    }
    p->depth--;
    buf_free(&unused);
}

/** Whether the subshell is just `cat <<EOF`, the usual way to quote a long message. */
static bool only_quotes_text(const struct step *entry) {
    const struct step *step = entry->next;
    return step->words.count == 1 && same_text(step->words.items[0], "cat") && step->input.ptr &&
           step->next->kind == STEP_LEAVE_SUBSHELL;
}

static void read_backticks(struct parser *p) {
    size_t end = 0;
    while (end < p->rest.len && peek(p, end) != '`')
        end += peek(p, end) == '\\' ? 2 : 1;
    struct str after = str_skip(p->rest, end + 1);
    p->rest = str_slice(p->rest, 0, end);
    read_subshell(p, '\0');
    p->rest = p->step_count > SHELL_COUNT_LIMIT ? STR("") : after;
}

static bool read_expansion(struct parser *p, struct buf *out) {
    struct str start = p->rest;
    if (!is_one_of(peek(p, 0), "$`"))
        return false;
    if (accept(p, "$((")) {
        skip_brackets(p, "()", 2);
    } else if (accept(p, "${")) {
        skip_brackets(p, "{}", 1);
    } else if (accept(p, "`")) {
        read_backticks(p);
    } else if (accept(p, "$(")) {
        const struct step *entry = read_subshell(p, ')');
        if (only_quotes_text(entry)) {
            buf_add(out, str_trim(entry->next->input));
            return true;
        }
    } else {
        return false;
    }
    buf_add(out, read_since(p, start));
    return true;
}

/** The inside of $'...'. */
static void read_c_string(struct parser *p, struct buf *out) {
    while (p->rest.len && !accept(p, "'")) {
        if (accept(p, "\\n"))
            buf_add_char(out, '\n');
        else if (accept(p, "\\t"))
            buf_add_char(out, '\t');
        else if (peek(p, 0) == '\\' && is_one_of(peek(p, 1), "\\'\""))
            buf_add(out, str_skip(take(p, 2), 1));
        else
            buf_add(out, take(p, 1));
    }
}

static bool at_process_substitution(const struct parser *p) {
    return is_one_of(peek(p, 0), "<>") && peek(p, 1) == '(';
}

static bool at_word(const struct parser *p) {
    return p->rest.len && (!is_one_of(peek(p, 0), " \t\r\n;&|()<>") || at_process_substitution(p));
}

static void read_word_part(struct parser *p, struct buf *out) {
    struct str start = p->rest;
    if (accept_continuation(p) || read_expansion(p, out))
        return;
    if (at_process_substitution(p)) {
        take(p, 2);
        read_subshell(p, ')');
        buf_add(out, read_since(p, start));
    } else if (is_one_of(peek(p, 0), "=@!+*?") && peek(p, 1) == '(') { /* an array, or an extended glob */
        take(p, 2);
        skip_brackets(p, "()", 1);
        buf_add(out, read_since(p, start));
    } else if (accept(p, "'")) {
        buf_add(out, str_cut(&p->rest, '\''));
    } else if (accept(p, "\"")) {
        read_expanding(p, '"', out);
    } else if (accept(p, "$'")) {
        read_c_string(p, out);
    } else {
        accept(p, "\\");
        buf_add(out, take(p, 1));
    }
}

static struct word read_word(struct parser *p) {
    struct str start = p->rest;
    struct buf text = {0};
    while (at_word(p))
        read_word_part(p, &text);
    return (struct word){buf_finish(&text, p->arena), read_since(p, start)};
}

/** Passes over blanks and a comment, but not a line break. */
static void skip_blanks(struct parser *p) {
    while (accept_continuation(p) || (is_one_of(peek(p, 0), " \t\r") && take(p, 1).len))
        ;
    if (peek(p, 0) == '#')
        take(p, str_find(p->rest, STR("\n")));
}

/* Here-documents */

static struct str read_document_text(struct parser *p, const struct awaited *document) {
    struct str start = p->rest;
    while (p->rest.len) {
        struct str text = read_since(p, start);
        struct str from_line = p->rest;
        struct str line = str_cut(&p->rest, '\n');
        line.len -= str_ends_with(line, "\r");
        size_t tabs = 0;
        while (document->strips_tabs && tabs < line.len && line.ptr[tabs] == '\t')
            tabs++;
        size_t end = tabs + document->delimiter.len;
        if (!str_equal(str_slice(line, tabs, end), document->delimiter))
            continue;
        if (end == line.len)
            return text;
        if (p->depth && line.ptr[end] == ')') { /* bash lets `EOF)` close a substitution too */
            p->rest = str_skip(from_line, end);
            return text;
        }
    }
    return start;
}

static struct str expand_document(struct parser *p, struct str text) {
    struct str after = p->rest;
    struct buf expanded = {0};
    p->rest = text;
    read_expanding(p, '\0', &expanded);
    p->rest = p->step_count > SHELL_COUNT_LIMIT ? STR("") : after;
    return buf_finish_str(&expanded, p->arena);
}

static void read_documents(struct parser *p) {
    struct buf awaited = p->awaited;
    p->awaited = (struct buf){0};
    for (size_t i = 0; i < BUF_COUNT(&awaited, struct awaited); i++) {
        const struct awaited *document = &BUF_ITEMS(&awaited, struct awaited)[i];
        struct str text = read_document_text(p, document);
        document->step->input = document->expands ? expand_document(p, text) : text;
    }
    buf_free(&awaited);
}

/* Commands */

struct command_parts {
    struct buf words;
    struct buf assignments;
    struct buf outputs;
    struct buf other_outputs;
};

static bool read_redirection(struct parser *p, struct step *step, struct command_parts *parts) {
    static const char *const operators[] = {"<<<", "<<-", "<<", "<&", "<>", "<",
                                            "&>>", "&>",  ">>", ">|", ">&", ">"};
    size_t digits = isdigit((unsigned char)peek(p, 0)) ? 1 : 0;
    size_t kind = 0;
    while (kind < COUNT(operators) && !str_starts_with(str_skip(p->rest, digits), operators[kind]))
        kind++;
    if (kind == COUNT(operators) || at_process_substitution(p) || (digits && peek(p, 1) == '&'))
        return false;
    bool standard = !digits || peek(p, 0) == '1';
    struct str sign = str_skip(take(p, digits + strlen(operators[kind])), digits);
    skip_blanks(p);
    struct word target = read_word(p);
    bool duplicates = str_is(sign, ">&") && !target.text[strspn(target.text, "0123456789-")];
    if (str_is(sign, "<<<"))
        step->input = str_from(target.text);
    else if (str_starts_with(sign, "<<"))
        BUF_PUSH(&p->awaited, struct awaited, step, str_from(target.text), str_is(sign, "<<-"),
                 str_is(target.spelling, target.text));
    else if (sign.ptr[0] != '<' && !duplicates)
        BUF_PUSH(standard ? &parts->outputs : &parts->other_outputs, const char *, target.text);
    return true;
}

static bool is_assignment(struct str spelling) {
    size_t i = 0;
    while (i < spelling.len && (isalnum((unsigned char)spelling.ptr[i]) || spelling.ptr[i] == '_'))
        i++;
    return i && (str_starts_with(str_skip(spelling, i), "=") || str_starts_with(str_skip(spelling, i), "+="));
}

static struct words finish_words(struct parser *p, struct buf *items) {
    size_t count = BUF_COUNT(items, const char *);
    return (struct words){(const char *const *)(void *)buf_finish(items, p->arena), count};
}

static void read_command(struct parser *p, struct step *step) {
    struct command_parts parts = {0};
    for (;; skip_blanks(p)) {
        if (read_redirection(p, step, &parts))
            continue;
        if (!at_word(p))
            break;
        struct word word = read_word(p);
        bool assigns = !parts.words.len && is_assignment(word.spelling);
        BUF_PUSH(assigns ? &parts.assignments : &parts.words, const char *, word.text);
    }
    if (accept(p, "()")) /* it was the name of a function */
        buf_truncate(&parts.words, 0);
    step->words = finish_words(p, &parts.words);
    step->assignments = finish_words(p, &parts.assignments);
    step->outputs = finish_words(p, &parts.outputs);
    step->other_outputs = finish_words(p, &parts.other_outputs);
}

static bool accept_keyword(struct parser *p, const char *keyword) {
    size_t len = strlen(keyword);
    return str_starts_with(p->rest, keyword) &&
           (len == p->rest.len || is_one_of(peek(p, len), " \t\r\n;&|()<>")) && accept(p, keyword);
}

/** Passes over words that are not a command, up to `keyword` or one of `stops`. True for the keyword. */
static bool skip_words(struct parser *p, const char *keyword, const char *stops) {
    for (skip_blanks(p); p->rest.len && !is_one_of(peek(p, 0), stops); skip_blanks(p)) {
        if (accept_keyword(p, keyword))
            return true;
        if (at_word(p))
            read_word(p);
        else
            take(p, 1);
    }
    return false;
}

static void skip_case_pattern(struct parser *p) {
    if (!skip_words(p, "esac", ")"))
        accept(p, ")");
}

/** Control flow is passed over: any branch may run. Returns false if no keyword comes next. */
static bool skip_keyword(struct parser *p) {
    static const char *const bare[] = {"if", "then", "elif", "else", "fi", "while", "until",
                                       "do", "done", "esac", "{",    "}",  "!"};
    for (size_t i = 0; i < COUNT(bare); i++)
        if (accept_keyword(p, bare[i]))
            return true;
    if (accept(p, "((")) {
        skip_brackets(p, "()", 2);
    } else if (accept_keyword(p, "for") || accept_keyword(p, "select")) {
        skip_words(p, "do", ";\n(");
    } else if (accept_keyword(p, "[[")) {
        skip_words(p, "]]", ";");
    } else if (accept_keyword(p, "function")) {
        skip_words(p, "{", "\n");
    } else if (accept_keyword(p, "case") || accept(p, ";;&") || accept(p, ";;") || accept(p, ";&")) {
        skip_case_pattern(p);
    } else {
        return false;
    }
    return true;
}

static void read_list(struct parser *p, char closer) {
    struct chain pipeline = {0};
    bool piped = false;
    for (skip_blanks(p); p->rest.len; skip_blanks(p)) {
        if (!piped && peek(p, 0) != '|')
            chain_join(&p->steps, &pipeline);
        if (skip_keyword(p))
            continue;
        if (at_word(p) || is_one_of(peek(p, 0), "<>") || str_starts_with(p->rest, "&>")) {
            struct step *step = add_step(p, &pipeline, STEP_COMMAND);
            step->piped = piped;
            piped = false;
            read_command(p, step);
            continue;
        }
        char c = *take(p, 1).ptr;
        if (c == closer)
            break;
        if (c == '\n') {
            read_documents(p);
        } else if (c == '|') {
            piped = !accept(p, "|");
        } else if (c == '(') {
            chain_join(&p->steps, &pipeline);
            piped = false;
            read_subshell(p, ')');
        }
    }
    chain_join(&p->steps, &pipeline);
}

const struct step *shell_steps(struct arena *arena, struct str text) {
    struct parser parser = {.arena = arena, .rest = text};
    read_list(&parser, '\0');
    buf_free(&parser.awaited);
    return parser.steps.first;
}

#include "guard/pattern.h"

#include "base/buf.h"
#include "base/path.h"
#include "guard/glob.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

static const char *const target_names[PATTERN_TARGET_COUNT] = {"code", "command", "path"};

static struct str next_word(struct str *rest) {
    struct str word = str_cut(rest, ' ');
    *rest = str_trim(*rest);
    return word;
}

/* The regex ends at the first slash that is not escaped, and that ends a word. */
static bool take_regex(struct str *rest, struct pattern *pattern) {
    for (size_t at = 1; str_starts_with(*rest, "/") && at < rest->len; at++) {
        struct str after = str_skip(*rest, at + 1);
        struct str flags = rest->ptr[at] == '/' ? next_word(&after) : STR("none");
        if (at > 1 && (!flags.len || str_is(flags, "i"))) {
            pattern->regex = str_slice(*rest, 1, at);
            pattern->any_case = flags.len;
            *rest = after;
            return true;
        }
        at += rest->ptr[at] == '\\';
    }
    return false;
}

static struct pattern read_pattern(struct arena *arena, struct str text, int64_t line) {
    enum { LONGEST = 2000 };
    struct pattern pattern = {line, .words = arena_copy(arena, str_head(text, LONGEST))};
    struct str action = next_word(&text);
    int target = str_index(next_word(&text), target_names, PATTERN_TARGET_COUNT);
    pattern.blocks = str_is(action, "block");
    if ((!pattern.blocks && !str_is(action, "warn")) || target < 0 || text.len > LONGEST ||
        !take_regex(&text, &pattern)) {
        pattern.fault = "write block or warn; code, command or path; and a /regex/ of up to 2,000 bytes";
        return pattern;
    }
    pattern.target = (enum pattern_target)target;
    if (str_starts_with(text, "in ")) {
        next_word(&text);
        pattern.glob = next_word(&text);
    }
    if (text.len)
        pattern.words = arena_copy(arena, text);
    return pattern;
}

size_t patterns_read(struct arena *arena, struct str markdown, const struct pattern **patterns) {
    static const struct str opener = STR("<!-- farebox:");
    struct buf found = {0};
    bool fenced = false;
    struct str rest = str_find(markdown, opener) < markdown.len ? markdown : STR("");
    for (int64_t number = 1; rest.len; number++) {
        struct str line = str_trim(str_cut(&rest, '\n'));
        fenced ^= str_starts_with(line, "```") || str_starts_with(line, "~~~");
        if (fenced || !str_starts_with(line, opener.ptr) || !str_ends_with(line, "-->"))
            continue;
        struct pattern pattern =
            read_pattern(arena, str_trim(str_slice(line, opener.len, line.len - 3)), number);
        buf_add(&found, (struct str){(const char *)&pattern, sizeof(pattern)});
    }
    size_t count = BUF_COUNT(&found, struct pattern);
    *patterns = (const struct pattern *)buf_finish(&found, arena);
    return count;
}

static pcre2_code *compile(const struct pattern *pattern, struct error *err) {
    if (pattern->fault) {
        error_set(err, "%s", pattern->fault);
        return NULL;
    }
    int code = 0;
    PCRE2_SIZE at = 0;
    /* PCRE2's own limit starts again at each place in the text, so the steps are counted by callouts. */
    uint32_t options = PCRE2_AUTO_CALLOUT | PCRE2_UTF | PCRE2_MATCH_INVALID_UTF | PCRE2_NEVER_BACKSLASH_C |
                       (pattern->any_case ? PCRE2_CASELESS : 0);
    pcre2_code *regex =
        pcre2_compile((PCRE2_SPTR)pattern->regex.ptr, pattern->regex.len, options, &code, &at, NULL);
    if (!regex)
        pcre2_get_error_message(code, (PCRE2_UCHAR *)err->message, sizeof(err->message));
    return regex;
}

const char *pattern_fault(struct arena *arena, const struct pattern *pattern) {
    struct error err;
    pcre2_code *regex = compile(pattern, &err);
    pcre2_code_free(regex);
    return regex ? NULL : arena_copy(arena, str_from(err.message));
}

const char *pattern_describe(struct arena *arena, const struct pattern *pattern) {
    return arena_printf(arena, "%s matching /%.*s/%s%s%.*s%s", target_names[pattern->target],
                        STR_ARG(pattern->regex), pattern->any_case ? "i" : "",
                        pattern->glob.len ? ", in " : "", STR_ARG(pattern->glob),
                        pattern->blocks ? "" : "; only warns");
}

struct matcher {
    pcre2_code *regex;
    pcre2_match_data *data;
    pcre2_match_context *context;
    int64_t *steps;
    size_t position;
    bool gave_up;
};

/* One item can run over a whole line, so distance counts too. */
static int count_step(pcre2_callout_block *block, void *context) {
    struct matcher *m = context;
    size_t now = block->current_position;
    *m->steps -= 1 + (int64_t)(now > m->position ? now - m->position : 0) / 8;
    m->position = now;
    return *m->steps < 0 ? PCRE2_ERROR_CALLOUT : 0;
}

static bool matches(struct matcher *m, struct str line, struct str *match) {
    if (!line.len || m->gave_up)
        return false;
    m->position = 0;
    --*m->steps;
    int found = pcre2_match(m->regex, (PCRE2_SPTR)line.ptr, line.len, 0, 0, m->data, m->context);
    m->gave_up = found < 0 && found != PCRE2_ERROR_NOMATCH;
    const PCRE2_SIZE *ends = pcre2_get_ovector_pointer(m->data);
    if (found >= 0)
        *match = str_slice(line, ends[0], ends[1]);
    return found >= 0;
}

static struct str next_line(struct str *rest) {
    struct str line = str_cut(rest, '\n');
    return str_ends_with(line, "\r") ? str_slice(line, 0, line.len - 1) : line;
}

/* A line that had a match, and is changed elsewhere, adds none. */
static bool adds_match(struct matcher *m, const struct change *change, struct str *match, int64_t *line) {
    struct change_lines lines = change_lines(change);
    int64_t gained = 0;
    for (struct str rest = lines.removed, ignored; rest.len;)
        gained -= matches(m, next_line(&rest), &ignored);
    *line = lines.first;
    for (struct str rest = lines.added; rest.len; ++*line) {
        if ((gained += matches(m, next_line(&rest), match)) > 0)
            return true;
    }
    return false;
}

static bool applies(const struct pattern *pattern, const struct change *change, const struct reach *reach) {
    const char *relative = path_within(reach->root, change->path);
    if (!relative || (pattern->target == PATTERN_COMMAND) != (change->kind == CHANGE_COMMAND))
        return false;
    return change->kind == CHANGE_COMMAND ||
           (!same_text(change->path, reach->rule_file) &&
            (!is_set(reach->globs) || globs_match(str_from(reach->globs), str_from(relative))) &&
            (!pattern->glob.len || glob_matches(pattern->glob, str_from(relative))));
}

int pattern_is_broken(struct arena *arena, const struct pattern *pattern, const struct change *change,
                      const struct reach *reach, int64_t *steps, struct breach *breach, struct error *err) {
    enum { SHOWN_CHARACTERS = 80, HEAP_KIB = 16384, COMPILING_STEPS = 500, BYTES_A_STEP = 64 };
    static const char given_up[] = "the pattern took too many steps, and was given up";
    if (!applies(pattern, change, reach))
        return 0;
    /* PCRE2 skips most text with no callout, so many patterns would otherwise cost nothing. */
    *steps -= COMPILING_STEPS + (int64_t)(change->before.len + change->after.len) / BYTES_A_STEP;
    if (*steps < 0)
        return fail(err, "%s", given_up);
    struct matcher m = {compile(pattern, err), .steps = steps};
    if (!m.regex)
        return -1;
    m.data = pcre2_match_data_create(1, NULL);
    m.context = pcre2_match_context_create(NULL);
    pcre2_set_callout(m.context, count_step, &m);
    pcre2_set_heap_limit(m.context, HEAP_KIB);
    struct str match = {0};
    int64_t line = 0;
    bool broken = pattern->target == PATTERN_PATH
                      ? matches(&m, str_from(path_within(reach->root, change->path)), &match)
                      : adds_match(&m, change, &match, &line);
    pcre2_match_context_free(m.context);
    pcre2_match_data_free(m.data);
    pcre2_code_free(m.regex);
    if (m.gave_up)
        return fail(err, "%s", given_up);
    static const char *const verbs[PATTERN_TARGET_COUNT] = {"adds", "runs", "changes a path with"};
    if (broken)
        *breach = (struct breach){arena_printf(arena, "%s `%.*s`", verbs[pattern->target],
                                               STR_ARG(str_head(match, SHOWN_CHARACTERS))),
                                  change->kind == CHANGE_COMMAND ? NULL : change->path,
                                  .line = change->partial || change->kind == CHANGE_COMMAND ? 0 : line};
    return broken;
}

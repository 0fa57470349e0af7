#include "cli/cases.h"

#include "base/file.h"
#include "host/host.h"
#include "judge/wire.h"

#include <math.h>
#include <string.h>

const struct question *const case_questions[CASE_QUESTION_COUNT] = {
    &question_bucket, &question_correction, &question_needs_tools, &question_needs_outside, &question_work,
};

struct case_reader case_reader_of(int fd, const char *name) {
    return (struct case_reader){.lines = {.fd = fd, .name = name, .limit = EVENT_LIMIT}};
}

void case_reader_free(struct case_reader *reader) {
    line_reader_free(&reader->lines);
    arena_free(&reader->arena);
}

static int fail_at_line(const struct case_reader *reader, const char *problem, struct error *err) {
    return fail(err, "%s, line %zu: %s", reader->lines.name, reader->lines.number, problem);
}

static bool is_optional_text(struct json value) {
    return json_type(value) == JSON_STRING || json_type(value) <= JSON_NULL;
}

static int next_line(struct case_reader *reader, const struct json_want *wants, struct json *found,
                     struct json *parsed, struct error *err) {
    struct arena *arena = &reader->arena;
    arena_free(arena);
    struct str line;
    int got = line_reader_next(&reader->lines, &line, err);
    if (got <= 0)
        return got;
    struct error syntax;
    if (json_parse_picking(line, wants, found, parsed, &syntax) < 0)
        return fail_at_line(
            reader,
            arena_printf(arena, "%s; each line must be one JSON object", syntax.message + strlen("line 1, ")),
            err);
    return 1;
}

int case_next_brief(struct case_reader *reader, struct brief *next, struct error *err) {
    struct arena *arena = &reader->arena;
    struct json line;
    int got = next_line(reader, NULL, NULL, &line, err);
    if (got <= 0)
        return got;
    struct json prompt = json_get(line, "prompt");
    struct json description = json_get(line, "description");
    struct json type = json_get(line, "subagent_type");
    if (json_type(prompt) != JSON_STRING)
        return fail_at_line(reader, "expected an object with a string \"prompt\"", err);
    if (!is_optional_text(description) || !is_optional_text(type))
        return fail_at_line(reader, "\"description\" and \"subagent_type\" must be strings", err);
    *next = (struct brief){json_text(arena, description), json_text(arena, prompt),
                           arena_copy(arena, json_text(arena, type))};
    return 1;
}

static struct str lasting_text(struct arena *arena, struct json value) {
    struct str text = json_text(arena, value);
    bool is_in_line = text.len && text.ptr == value.span.ptr + 1;
    return is_in_line ? (struct str){arena_copy(arena, text), text.len} : text;
}

int case_next_entry(struct case_reader *reader, struct arena *arena, struct roster_entry *next,
                    struct error *err) {
    enum { NAME, DESCRIPTION, FIELDS };
    static const struct json_want wants[] = {WANT("name", NAME), WANT("description", DESCRIPTION), {0}};
    struct json found[FIELDS] = {0};
    struct json line;
    int got = next_line(reader, wants, found, &line, err);
    if (got <= 0)
        return got;
    if (json_type(line) != JSON_OBJECT || json_type(found[NAME]) != JSON_STRING)
        return fail_at_line(reader, "expected an object with a string \"name\"", err);
    if (!is_optional_text(found[DESCRIPTION]))
        return fail_at_line(reader, "\"description\" must be a string", err);
    *next = (struct roster_entry){lasting_text(arena, found[NAME]), lasting_text(arena, found[DESCRIPTION])};
    return str_trim(next->name).len ? 1 : fail_at_line(reader, "\"name\" is empty", err);
}

int case_next(struct case_reader *reader, struct prompt_case *next, struct error *err) {
    struct arena *arena = &reader->arena;
    int got = next_line(reader, NULL, NULL, &next->line, err);
    if (got <= 0)
        return got;
    struct json text = json_get(next->line, "text");
    struct json reply = json_get(next->line, "previous_reply");
    if (json_type(text) != JSON_STRING)
        return fail_at_line(reader, "expected an object with a string \"text\"", err);
    if (!is_optional_text(reply))
        return fail_at_line(reader, "\"previous_reply\" must be a string", err);
    struct str typed = json_text(arena, text);
    struct str words = claude_host.read_prompt(arena, typed).words;
    next->subject =
        (struct subject){.text = words.len ? words : typed, .previous_reply = json_text(arena, reply)};
    next->never_judged = words.len == 0;
    return 1;
}

int case_labels(const struct case_reader *reader, const struct prompt_case *read,
                int labels[CASE_QUESTION_COUNT], struct error *err) {
    static const char *const flags[] = {
        [CASE_CORRECTION] = "correction", [CASE_TOOLS] = "tools", [CASE_OUTSIDE] = "outside"};
    struct json bucket = json_get(read->line, "bucket");
    struct buf name = {0};
    json_add_text(&name, bucket.span.len ? bucket : json_get(read->line, "label"));
    labels[CASE_BUCKET] = odds_outcome(&question_bucket, str_trim(buf_str(&name)));
    buf_free(&name);
    if (labels[CASE_BUCKET] < 0)
        return fail_at_line(reader, "\"bucket\" must be tiny, bulk, standard or hard", err);
    for (size_t i = CASE_CORRECTION; i < COUNT(flags); i++) {
        struct json flag = json_get(read->line, flags[i]);
        if (json_type(flag) > JSON_BOOL)
            return fail_at_line(reader, "\"correction\", \"tools\" and \"outside\" must be true or false",
                                err);
        labels[i] = json_type(flag) == JSON_BOOL ? json_bool(flag, false) : -1;
    }
    struct json calls = json_get(read->line, "tool_calls");
    if (json_type(calls) > JSON_NULL && !(json_number(calls, NAN) >= 0))
        return fail_at_line(reader, "\"tool_calls\" must be a count", err);
    struct finding work = finding_at_score(&question_work, log1p(json_number(calls, 0)) / WORK_LEVEL_STEP);
    labels[CASE_WORK] = json_type(calls) == JSON_NUMBER ? (int)finding_likeliest(&work, &question_work) : -1;
    return 0;
}

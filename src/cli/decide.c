#include "cli/command.h"

#include "base/file.h"
#include "base/lines.h"
#include "host/host.h"
#include "view/decision.h"

#include <unistd.h>

static int decide_bucket(struct call *call, struct json input, struct view *output) {
    struct arena *arena = output->arena;
    struct json text = json_get(input, "text");
    struct json reply = json_get(input, "previous_reply");
    if (json_type(text) != JSON_STRING)
        return fail(&call->err, "expected an object with a string \"text\"");
    if (json_type(reply) != JSON_STRING && json_type(reply) != JSON_NULL && json_type(reply) != JSON_ABSENT)
        return fail(&call->err, "\"previous_reply\" must be a string");
    struct subject subject = {.text = json_text(arena, text), .previous_reply = json_text(arena, reply)};
    struct str words = claude_host.read_prompt(arena, subject.text).words;
    subject.text = words.len ? words : subject.text;
    struct verdict verdict;
    if (verdict_reach(&call->core->judge, &subject, &verdict, &call->err) < 0)
        return -1;
    if (words.len == 0) /* routing would not judge it */
        verdict.tier = TIER_UNSURE;
    verdict_view(output, &verdict);
    return 0;
}

static int decide_line(struct call *call, struct str line, size_t number) {
    struct arena arena = {0};
    struct view *output = view_root(&arena);
    struct buf text = {0};
    struct json input;
    int status = json_parse(line, &input, &call->err);
    if (status < 0) /* its message counts lines within this one */
        error_set(&call->err, "%s",
                  arena_copy(&arena, str_skip(str_from(call->err.message), sizeof("line 1, ") - 1)));
    if (status < 0 || decide_bucket(call, input, output) < 0) {
        status = fail_within(&call->err, "standard input, line %zu", number);
    } else {
        view_draw_json(&text, output);
        status = file_write_fd(STDOUT_FILENO, buf_str(&text)) == 0
                     ? 0
                     : fail_errno(&call->err, "write", "the output");
    }
    buf_free(&text);
    arena_free(&arena);
    return status;
}

static int run(struct call *call) {
    if (!same_text(call->words[0], "bucket"))
        return fail(&call->err, "unknown question \"%.60s\"; use bucket", call->words[0]);
    if (!judge_model(&call->core->judge, &call->err))
        return COMMAND_FAILED;
    struct line_reader input = {.fd = STDIN_FILENO, .name = "standard input", .limit = EVENT_LIMIT};
    struct str line;
    int status = 0;
    while (status >= 0 && (status = line_reader_next(&input, &line, &call->err)) > 0)
        status = decide_line(call, line, input.number);
    line_reader_free(&input);
    return status;
}

const struct command command_decide = {
    "decide",
    "QUESTION",
    "Answer a question (bucket) for each JSON line of standard input",
    run,
    IN_TERMINAL,
    .least_words = 1,
    .most_words = 1,
    .streams = true,
};

#include "judge/remote.h"

#include "base/file.h"
#include "base/json_write.h"
#include "judge/secret.h"
#include "judge/wire.h"

const char *const second_opinion_names[OPINION_COUNT] = {"never", "unsure", "always"};

/* The ask is at the start of a long message or at its end; what lies between is usually a paste. */
static struct str excerpt(struct arena *arena, struct str text, size_t limit) {
    static const char gap[] = "\n[...]\n";
    if (str_head(text, limit).len == text.len)
        return text;
    size_t room = limit - (sizeof(gap) - 1);
    struct buf kept = {0};
    buf_add(&kept, str_head(text, room - room / 3));
    buf_add_text(&kept, gap);
    buf_add(&kept, str_tail(text, room / 3));
    size_t len = kept.len;
    return (struct str){buf_finish(&kept, arena), len};
}

/* A secret may begin outside the part that is sent, as a private key's header can. */
static bool secret_near_ends(struct str text) {
    const size_t reach = MIB / 4;
    return holds_secret(str_slice(text, 0, 2 * reach)) ||
           (text.len > 2 * reach && holds_secret(str_skip(text, text.len - reach)));
}

struct str remote_state(struct arena *arena, const struct judge_settings *settings,
                        const struct subject *subject) {
    struct str reply = str_tail(str_trim(subject->previous_reply), settings->reply_characters);
    if (secret_near_ends(subject->text) || (reply.len && secret_near_ends(subject->previous_reply)))
        return (struct str){0};
    struct buf state = {0};
    json_open_object(&state, NULL);
    if (reply.len)
        json_put_text(&state, "previous_reply", reply);
    json_put_text(&state, "message", excerpt(arena, str_trim(subject->text), settings->message_characters));
    json_close_object(&state);
    return str_from(buf_finish(&state, arena));
}

enum { ANSWER_TOKENS_A_QUESTION = 64 };

struct usage relay_estimate(struct arena *arena, const struct judge_settings *settings,
                            const struct inquiry *inquiry) {
    size_t bytes = str_from(chat_instructions(arena, inquiry)).len +
                   str_head(inquiry->subject.text, settings->message_characters).len +
                   str_tail(inquiry->subject.previous_reply, settings->reply_characters).len;
    return (struct usage){.input = usage_tokens_in(bytes),
                          .output = ANSWER_TOKENS_A_QUESTION * (int64_t)inquiry->count};
}

const char *relay_finish(struct arena *arena, struct relay *relay) {
    return relay && relay->requests.len ? arena_printf(arena, "[%s]", buf_finish(&relay->requests, arena))
                                        : NULL;
}

int relay_ask(struct arena *arena, struct relay *relay, const struct judge_settings *settings,
              struct str state, const struct inquiry *inquiry, struct bill *bill, struct error *err) {
    if (!relay->has_results) {
        json_open_object(&relay->requests, NULL);
        json_put_string(&relay->requests, "model", relay->model);
        json_put_string(&relay->requests, "system", chat_instructions(arena, inquiry));
        json_put_text(&relay->requests, "prompt", state);
        json_put_integer(&relay->requests, "max_tokens",
                         2 * ANSWER_TOKENS_A_QUESTION * (int64_t)inquiry->count);
        json_put_integer(&relay->requests, "timeout_ms", settings->timeout_ms);
        json_close_object(&relay->requests);
        return RELAY_PENDING;
    }
    struct json result = json_next(&relay->results) ? relay->results.value : (struct json){0};
    struct usage usage = usage_from_json(json_get(result, "usage"));
    *bill = (struct bill){usage_prompt_tokens(&usage) ? relay->model_id : NULL, usage,
                          json_integer(json_get(result, "delay_ms"), 0) * 1000};
    if (json_type(json_get(result, "text")) != JSON_STRING)
        return fail(err, "%.80s", or_else(json_string(arena, json_get(result, "cause")), "no answer"));
    return chat_read(json_text(arena, json_get(result, "text")), inquiry, err);
}

#include "judge/remote.h"

#include "base/clock.h"
#include "base/json_write.h"
#include "judge/wire.h"

#include <string.h>

/* Users give a server's root, its /v1, or the whole address. */
static const char *endpoint(struct arena *arena, const struct judge_settings *settings) {
    bool chat = settings->service->wire == WIRE_CHAT;
    const char *last = chat ? "/chat/completions" : "/systemone";
    struct str base = str_from(settings->url);
    while (str_ends_with(base, "/"))
        base.len--;
    if (str_ends_with(base, last))
        return arena_copy(arena, base);
    bool has_path = str_contains(str_skip(base, strlen("https://")), "/");
    bool has_version = str_ends_with(base, "/v1") || (chat && has_path);
    return arena_printf(arena, "%.*s%s%s", STR_ARG(base), has_version ? "" : "/v1", last);
}

static void add_message(struct buf *out, const char *role, struct str content) {
    json_open_object(out, NULL);
    json_put_string(out, "role", role);
    json_put_text(out, "content", content);
    json_close_object(out);
}

/* Nothing optional is sent: servers disagree even on the name of the limit on tokens. */
static void write_chat(struct buf *out, const char *model, const char *instructions, struct str state) {
    json_open_object(out, NULL);
    json_put_string(out, "model", model);
    json_open_array(out, "messages");
    add_message(out, "system", str_from(instructions));
    add_message(out, "user", state);
    json_close_array(out);
    json_close_object(out);
}

/* A server's own words may repeat the prompt or the key, so the cause is put in ours. */
static const char *meaning_of(int status, struct str body, bool sent_key) {
    switch (status) {
    case 400:
        return str_contains(body, "max_tokens_exceeded")
                   ? "max_tokens_exceeded: lower judge.message_characters"
                   : "the request was rejected; check its model";
    case 401:
    case 403:
        if (status == 403 && str_starts_with(str_trim(body), "<"))
            return "the service's firewall blocked this prompt's content; the key is not at fault";
        return sent_key ? "the key was not accepted" : "it wants a key";
    case 402:
        return "the account is out of credit";
    case 404:
        return "not found; check its address and model";
    case 422:
        return "the request failed validation; check its model";
    case 429:
        return "rate limited";
    case 503:
    case 529:
        return "overloaded";
    default:
        return status < 400 ? "a redirect, which is never followed; check its address" : "the server failed";
    }
}

static bool wants_writing(const struct inquiry *inquiry) {
    return inquiry->count == 1 && !inquiry->questions[0]->outcome_count;
}

static int read_response(struct arena *arena, const struct judge_settings *settings, struct str body,
                         const struct inquiry *inquiry, struct bill *bill, struct error *err) {
    struct json response;
    if (json_parse(body, &response, err) < 0)
        return fail(err, "invalid reply: it is cut off, or not JSON");
    bool chat = settings->service->wire == WIRE_CHAT;
    struct json usage = json_get(response, "usage");
    const char *slash = strrchr(settings->model, '/');
    bill->model = or_else(settings->service->priced_as, slash ? slash + 1 : settings->model);
    bill->usage = chat ? usage_from_chat_json(usage) : usage_from_json(usage);
    if (!chat)
        return system_one_read(response, inquiry, err);
    struct json_cursor choice = json_walk(json_get(response, "choices"));
    json_next(&choice);
    struct str reply = json_text(arena, json_get(json_get(choice.value, "message"), "content"));
    if (!wants_writing(inquiry))
        return chat_read(reply, inquiry, err);
    inquiry->findings[0] = (struct finding){.trusted = true, .writing = reply};
    return 0;
}

int outside_ask(struct arena *arena, struct http *http, const struct paths *paths,
                const struct judge_settings *settings, struct str state, const struct inquiry *inquiry,
                struct bill *bill, struct error *err) {
    const struct service *service = settings->service;
    if (!is_set(settings->url))
        return fail(err, "it has no address; run `farebox init --judge %s --url URL`", service->name);
    struct service_key key = service_find_key(arena, paths, service, settings->url);
    if (service->needs_key && !is_set(key.secret))
        return fail(err, "no key; set %s, or run `farebox init --judge %s`", service->key_variable,
                    service->name);

    struct buf request = {0};
    struct buf body = {0};
    if (service->wire == WIRE_CHAT)
        write_chat(&request, settings->model,
                   wants_writing(inquiry) ? inquiry->questions[0]->instructions
                                          : chat_instructions(arena, inquiry),
                   state);
    else
        system_one_write(&request, settings->model, state, inquiry);
    int64_t started = clock_ticks_us();
    struct http_post post = {endpoint(arena, settings), key.secret, buf_str(&request),
                             .limit_ms = settings->timeout_ms};
    int status = http_post(http, &post, &body, err);
    bill->delay_us = clock_ticks_us() - started;
    if (status / 100 == 2)
        status = read_response(arena, settings, buf_str(&body), inquiry, bill, err);
    else if (status >= 0)
        status = fail(err, "HTTP %d: %s", status, meaning_of(status, buf_str(&body), is_set(key.secret)));
    buf_free(&request);
    buf_free(&body);
    return status;
}

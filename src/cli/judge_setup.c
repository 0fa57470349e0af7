#include "cli/judge_setup.h"

#include <stdlib.h>

static const char *chosen(struct call *call, const char *option, const char *variable,
                          const char *otherwise) {
    const char *exported = variable ? arena_copy(call->arena, str_trim(str_from(getenv(variable)))) : NULL;
    return or_else(call_option(call, option), or_else(exported, otherwise));
}

static int fail_without_key(struct call *call, const struct service *service) {
    return fail(&call->err, "%s needs a key; set %s, or type it when `farebox init --judge %s` asks",
                service->name, service->key_variable, service->name);
}

int judge_setup_plan(struct call *call, const struct settings *settings, struct judge_setup *setup) {
    struct judge_settings *judge = &setup->judge;
    *setup = (struct judge_setup){.name = call_option(call, "--judge")};
    if (setup->name && settings_judge(call->arena, settings, setup->name, judge, &call->err) < 0)
        return -1;
    const struct service *service = judge->service;
    if (!service && (call_option(call, "--url") || call_option(call, "--model")))
        return fail(&call->err, "--url and --model go with --judge and the name of an outside judge");
    if (!service)
        return 0;
    judge->url = chosen(call, "--url", service->url_variable, judge->url);
    judge->model = chosen(call, "--model", service->model_variable, judge->model);
    if (!http_url_is_plain(str_from(judge->url)))
        return fail(&call->err, "%s needs --url: an http or https address with no password or query",
                    service->name);
    setup->key = service_find_key(call->arena, &call->core->paths, service, judge->url);
    if (service->needs_key && !is_set(setup->key.secret) && call_option(call, "--yes"))
        return fail_without_key(call, service);

    struct view *group = view_group(call->report, "judge", "Outside judge");
    view_text(group, "name", "name", service->name);
    view_text(group, "url", "address", judge->url);
    view_text(group, "model", "model", judge->model);
    view_text(group, "key_from", "key from", is_set(setup->key.secret) ? setup->key.source : NULL);
    view_line(group, TONE_WARNING,
              "It will be sent each prompt and subagent brief (up to %zu characters), and the last %zu",
              judge->message_characters, judge->reply_characters);
    view_line(group, TONE_WARNING, "characters of the previous reply, unless they seem to hold a secret.");
    return 0;
}

int judge_setup_ask(struct call *call, struct judge_setup *setup) {
    const struct service *service = setup->judge.service;
    if (!service || !service->key_variable || is_set(setup->key.secret) || call_option(call, "--yes"))
        return 0;
    const char *question =
        service->needs_key ? "Its key (not shown):" : "Its key, if it wants one (not shown):";
    setup->key.secret = call_ask(call, question, true);
    setup->key_was_typed = is_set(setup->key.secret);
    return service->needs_key && !setup->key_was_typed ? fail_without_key(call, service) : 0;
}

int judge_setup_save(struct call *call, const struct judge_setup *setup) {
    if (!setup->name)
        return 0;
    if (setup->key_was_typed && service_save_key(call->arena, &call->core->paths, setup->judge.url,
                                                 setup->key.secret, &call->err) < 0)
        return -1;
    struct settings_edit edit = call_edit(call);
    settings_set(&edit, "judge.name", setup->name);
    if (setup->judge.service) {
        settings_set(&edit, arena_printf(call->arena, "judges.%s.url", setup->name), setup->judge.url);
        settings_set(&edit, arena_printf(call->arena, "judges.%s.model", setup->name), setup->judge.model);
    }
    return settings_commit(&edit);
}

#include "judge/service.h"

#include "base/file.h"
#include "base/json_file.h"
#include "base/json_write.h"

#include <stdlib.h>

static const struct service services[] = {
    {
        .name = "typesafe",
        .url = "https://api.typesafe.ai",
        .model = "jev-latest",
        .url_variable = "TYPESAFE_BASE_URL",
        .model_variable = "TYPESAFE_DEFAULT_MODEL",
        .key_variable = "TYPESAFE_API_KEY",
        .key_files = {".config/typesafe/key", ".config/typesafe/api_key"},
        .needs_key = true,
        .priced_as = "jev-latest",
    },
    {
        .name = "openrouter",
        .url = "https://openrouter.ai/api",
        .model = "~typesafe/jev-latest",
        .key_variable = "OPENROUTER_API_KEY",
        .needs_key = true,
    },
    {
        .name = "laya",
        .url = "http://127.0.0.1:8000",
        .model = "english",
        .url_variable = "LAYA_BASE_URL",
        .model_variable = "LAYA_MODEL",
        .priced_as = "laya",
    },
    {.name = "system-one", .model = "default", .key_variable = "FAREBOX_JUDGE_KEY"},
    {.name = "openai",
     .wire = WIRE_CHAT,
     .model = "default",
     .url_variable = "OPENAI_BASE_URL",
     .key_variable = "OPENAI_API_KEY"},
};

const char *judge_name(size_t index) {
    return index == 0 ? BUILT_IN_JUDGE : index <= COUNT(services) ? services[index - 1].name : NULL;
}

int service_named(const char *name, const struct service **service, struct error *err) {
    const char *names[COUNT(services) + 1];
    for (size_t i = 0; i < COUNT(names); i++)
        names[i] = judge_name(i);
    int index = str_index(str_from(name), names, COUNT(names));
    *service = index > 0 ? &services[index - 1] : NULL;
    if (index >= 0)
        return 0;
    struct buf choices = {0};
    buf_add_choices(&choices, names, COUNT(names));
    error_set(err, "the judges are %s", choices.ptr);
    buf_free(&choices);
    return -1;
}

static const char *trimmed(struct arena *arena, struct str text) {
    return arena_copy(arena, str_trim(str_without_bom(text)));
}

struct service_key service_find_key(struct arena *arena, const struct paths *paths,
                                    const struct service *service, const char *url) {
    struct json_file saved;
    struct error ignored;
    json_file_read(arena, paths->keys, &saved, &ignored);
    struct service_key key = {json_string(arena, json_get(saved.root, url)),
                              paths_shorten(arena, paths, paths->keys)};
    if (!is_set(key.secret) && service->key_variable)
        key = (struct service_key){trimmed(arena, str_from(getenv(service->key_variable))),
                                   service->key_variable};
    for (size_t i = 0; i < COUNT(service->key_files) && service->key_files[i] && !is_set(key.secret); i++) {
        struct buf text = {0};
        file_read(arena_printf(arena, "%s/%s", paths->home, service->key_files[i]), SETTINGS_LIMIT, &text,
                  &ignored);
        key = (struct service_key){trimmed(arena, buf_str(&text)),
                                   arena_printf(arena, "~/%s", service->key_files[i])};
        buf_free(&text);
    }
    return key;
}

int service_save_key(struct arena *arena, const struct paths *paths, const char *url, const char *secret,
                     struct error *err) {
    struct buf quoted = {0};
    json_add_quoted(&quoted, str_from(secret));
    struct str value = str_from(buf_finish(&quoted, arena));
    struct json_file saved;
    if (file_make_folder(file_folder(arena, paths->keys), err) < 0 ||
        json_file_read(arena, paths->keys, &saved, err) < 0 ||
        json_file_set(arena, &saved, JSON_PATH(url), value, err) < 0)
        return -1;
    return file_replace(paths->keys, saved.text, 0600, err);
}

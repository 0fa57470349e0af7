#include "money/model_id.h"

#include <ctype.h>
#include <string.h>

/* Drops "openrouter/", or else one of Bedrock's "us." and "anthropic."; the dot in "gpt-5.5" is no prefix. */
static struct str without_prefix(struct str id) {
    size_t slash = str_find(id, STR("/"));
    if (slash < id.len)
        return str_skip(id, slash + 1);
    size_t len = 0;
    while (len < id.len && isalpha((unsigned char)id.ptr[len]))
        len++;
    if (len && str_starts_with(str_skip(id, len + 1), "claude-")) /* a gateway's "databricks-claude-" */
        return str_skip(id, len + 1);
    while (len < id.len && (isalpha((unsigned char)id.ptr[len]) || id.ptr[len] == '-'))
        len++;
    bool is_prefix = len + 1 < id.len && id.ptr[len] == '.' && isalpha((unsigned char)id.ptr[len + 1]);
    return is_prefix ? str_skip(id, len + 1) : id;
}

/* In `pattern`, # is any digit. */
static bool ends_like(struct str id, struct str pattern) {
    if (id.len <= pattern.len)
        return false;
    for (size_t back = 1; back <= pattern.len; back++) {
        char c = id.ptr[id.len - back];
        char wanted = pattern.ptr[pattern.len - back];
        if (wanted == '#' ? !isdigit((unsigned char)c) : c != wanted)
            return false;
    }
    return true;
}

/* Drops the last suffix that leaves the model the same. */
static struct str without_suffix(struct str id) {
    const struct str patterns[] = {
        STR("-20######"), STR("-20##-##-##"), STR("@20######"), STR("@default"),
        STR("@latest"),   STR("-latest"),     STR("-v#:#"),     STR("-v#:#:###k"),
    };
    if (str_ends_with(id, "]"))
        return str_cut(&id, '[');
    for (size_t i = 0; i < COUNT(patterns); i++) {
        if (ends_like(id, patterns[i]))
            return str_slice(id, 0, id.len - patterns[i].len);
    }
    /* Elsewhere this is part of the name, as in deepseek-v3. */
    if (ends_like(id, STR("-v#")) && str_contains(id, "claude-"))
        id.len -= strlen("-v#");
    return id;
}

static struct str without_all(struct str id, struct str (*without_one)(struct str)) {
    for (struct str shorter = without_one(id); shorter.len < id.len; shorter = without_one(id))
        id = shorter;
    return id;
}

struct str model_core_id(const char *model) {
    return without_all(without_all(str_from(model), without_prefix), without_suffix);
}

/* OpenRouter writes 4.5 where Anthropic writes 4-5. */
static int folded(char c) {
    return c == '.' ? '-' : tolower((unsigned char)c);
}

int model_compare(struct str a, struct str b) {
    for (size_t i = 0; i < a.len && i < b.len; i++) {
        int order = folded(a.ptr[i]) - folded(b.ptr[i]);
        if (order)
            return order;
    }
    return (a.len > b.len) - (a.len < b.len);
}

bool model_same(const char *a, const char *b) {
    return same_text(a, b) || model_compare(model_core_id(a), model_core_id(b)) == 0;
}

struct str model_provider(const char *model) {
    struct str id = str_from(model);
    size_t slash = str_find(id, STR("/"));
    return str_slice(id, 0, slash < id.len ? slash : 0);
}

bool model_same_provider(const char *a, const char *b) {
    return str_equal(model_provider(a), model_provider(b));
}

struct model_names model_names(const char *model) {
    /* The names grow with the square of an id's parts. Bedrock allows an ARN of this length. */
    enum { LONGEST_ID = 2048 };
    struct str id = str_from(model);
    return (struct model_names){.id = id.len <= LONGEST_ID ? id : (struct str){0}};
}

bool model_next_name(struct model_names *names) {
    struct str name = names->name.len ? without_suffix(names->name) : names->id;
    if (name.len == names->name.len) {
        name = without_prefix(names->id);
        if (name.len == names->id.len)
            return false;
        names->id = name;
    }
    names->name = name;
    return name.len > 0;
}

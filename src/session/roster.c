/* The skills that a conversation can load: those in files, and those that only the host's listing shows. */
#include "session/exchange.h"

#include "base/file.h"
#include "base/map.h"

#include <ctype.h>
#include <inttypes.h>

/* A listing comes only after a conversation's first prompt, so it is kept for the folder's next one too. */
static const char *listed_path(const struct exchange *x) {
    return arena_printf(x->arena, "%s/%s-%016" PRIx64 ".skills", x->core->paths.sessions,
                        x->event->host->name, str_hash(str_from(x->event->folder)));
}

static struct skills in_files(struct exchange *x) {
    if (!x->event->host->find_skills)
        return (struct skills){0};
    return x->event->host->find_skills(x->arena, &x->core->paths, or_else(x->event->folder, "."));
}

static struct skills listed_before(struct exchange *x) {
    struct buf text = {0};
    struct error none_yet;
    file_read(listed_path(x), SETTINGS_LIMIT, &text, &none_yet);
    return x->event->host->read_listing(x->arena, buf_finish_str(&text, x->arena));
}

/* A description can hold a list of its own, whose items then look like entries. */
static bool is_credible(struct roster_entry skill) {
    for (size_t i = 0; i < skill.name.len; i++) {
        if (isupper((unsigned char)skill.name.ptr[i]) || skill.name.ptr[i] == ' ')
            return false;
    }
    return skill.description.len > 0;
}

/* All of `first`, and then those of `second` that are credible and have other names. */
static struct skills joined(struct arena *arena, struct skills first, struct skills second) {
    struct roster_entry *each = ARENA_NEW(arena, struct roster_entry, first.count + second.count);
    size_t count = 0;
    struct map names = {0};
    for (size_t i = 0; i < first.count + second.count; i++) {
        struct roster_entry skill = i < first.count ? first.each[i] : second.each[i - first.count];
        if (i >= first.count && (!is_credible(skill) || map_get(&names, str_hash(skill.name))))
            continue;
        map_put(&names, str_hash(skill.name), each);
        each[count++] = skill;
    }
    map_free(&names);
    return (struct skills){each, count};
}

struct skills known_skills(struct exchange *x) {
    return joined(x->arena, in_files(x), listed_before(x));
}

void remember_listing(struct exchange *x, struct skills listed, bool is_whole) {
    struct skills files = in_files(x);
    struct skills all = joined(x->arena, files, listed);
    if (!is_whole)
        all = joined(x->arena, all, listed_before(x));
    struct skills others = {all.each + files.count, all.count - files.count};
    struct error err;
    if (file_replace(listed_path(x), str_from(x->event->host->write_listing(x->arena, others)), 0600, &err) <
        0)
        journal_failure(x->journal, "state", err.message);
}

struct roster *open_roster(struct exchange *x, struct skills skills, int budget_ms) {
    return roster_open(x->arena, &x->core->paths, &x->core->judge, skills.each, skills.count, budget_ms);
}

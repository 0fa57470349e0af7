/* Which extensions a conversation loads and uses. */
#include "session/exchange.h"

#include "base/clock.h"

/* Changes with what is loaded, and each day, as a conversation can last for weeks. */
static int64_t mark_of(const struct sightings_entry *loads, int64_t now) {
    uint64_t mark = (uint64_t)(now / DAY_MS);
    for (size_t i = 0; i < loads->count; i++)
        mark = str_mix(mark, str_from(loads->each[i].name));
    return (int64_t)(mark & UINT32_MAX);
}

void sight_extensions(struct exchange *x) {
    const struct event *event = x->event;
    struct sightings seen = {x->arena, .at = event->at};
    if (event->host->extensions)
        event->host->extensions->sight_event(&seen, event);
    struct sightings_entry entry = {.count = BUF_COUNT(&seen.all, struct sighting)};
    if (!entry.count)
        return;
    struct sighting *each = ARENA_NEW(x->arena, struct sighting, entry.count);
    for (size_t i = 0; i < entry.count; i++)
        each[i] = BUF_ITEMS(&seen.all, struct sighting)[i];
    buf_free(&seen.all);
    entry.each = each;
    if (!each->used) {
        int64_t mark = mark_of(&entry, event->at);
        if (mark == x->conversation->extensions_mark)
            return;
        x->conversation->extensions_mark = mark;
    }
    entry.repository = or_else(event->folder, ".");
    journal_sightings(x->journal, &entry);
}

/* Sends an incomplete brief back, once. */
#include "session/exchange.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

/*
 * A brief that comes again has been added to, and maybe retitled. So it is known by a sample of its
 * words: those with the lowest hashes. The state holds these, and no text.
 */
enum { SAMPLED_WORDS = 12, MARK_CHARACTERS = 4, RECORD_CHARACTERS = (1 + SAMPLED_WORDS) * MARK_CHARACTERS };
enum { MARKS = 1 << 16, READ_BYTES = 16 * 1024, REMEMBERED_BRIEFS = 16 };

static uint16_t mark_of(struct str text) {
    return (uint16_t)(str_mix(0, text) >> 48);
}

static const bool *marks_in(struct arena *arena, struct str text) {
    enum { SHORTEST_WORD = 4 };
    bool *marks = ARENA_NEW(arena, bool, MARKS);
    text = str_slice(text, 0, READ_BYTES);
    for (size_t start = 0, at = 0; at <= text.len; at++) {
        if (at < text.len && isalnum((unsigned char)text.ptr[at]))
            continue;
        marks[mark_of(str_slice(text, start, at))] |= at - start >= SHORTEST_WORD;
        start = at + 1;
    }
    return marks;
}

static bool is_same_brief(struct arena *arena, struct str record, const struct brief *brief,
                          const bool *marks) {
    size_t words = record.len / MARK_CHARACTERS - 1;
    size_t found = 0;
    for (size_t i = 0; i <= words; i++) {
        struct str digits = str_slice(record, i * MARK_CHARACTERS, (i + 1) * MARK_CHARACTERS);
        uint16_t mark = (uint16_t)strtoul(arena_copy(arena, digits), NULL, 16);
        if (i == 0 && brief->description.len && mark == mark_of(brief->description))
            return true;
        found += i > 0 && marks[mark];
    }
    return 2 * found >= words;
}

static bool was_sent_back(const struct exchange *x, const struct brief *brief, const bool *marks) {
    for (struct str rest = str_from(x->conversation->briefs_sent_back); rest.len;) {
        struct str record = str_cut(&rest, ' ');
        if (record.len >= MARK_CHARACTERS && is_same_brief(x->arena, record, brief, marks))
            return true;
    }
    return false;
}

static void remember(struct exchange *x, const struct brief *brief, const bool *marks) {
    struct buf records = {0};
    buf_printf(&records, "%04" PRIx16, mark_of(brief->description));
    for (unsigned mark = 0; mark < MARKS && records.len < RECORD_CHARACTERS; mark++) {
        if (marks[mark])
            buf_printf(&records, "%04x", mark);
    }
    struct str earlier = str_from(x->conversation->briefs_sent_back);
    for (int kept = 1; earlier.len && kept < REMEMBERED_BRIEFS; kept++) {
        buf_add_char(&records, ' ');
        buf_add(&records, str_cut(&earlier, ' '));
    }
    x->conversation->briefs_sent_back = buf_finish(&records, x->arena);
}

bool send_brief_back(struct exchange *x) {
    struct brief brief;
    if (!x->active || !x->settings.guards.briefs ||
        !brief_of_call(x->arena, x->event->host->tools, &x->event->call, &brief))
        return false;
    const bool *marks = marks_in(x->arena, brief.prompt);
    if (was_sent_back(x, &brief, marks))
        return false;
    /* Subagents start in parallel, and their hooks must not queue behind the encoder. */
    state_release(&x->state);
    unsigned missing = brief_missing(x->arena, &brief, &x->core->judge);
    state_retake(&x->state);
    if (!missing)
        return false;
    struct buf reason = {0};
    buf_add_text(&reason, "[farebox] Not started: a subagent knows only its brief, and this one lacks:");
    for (enum brief_part part = 0; part < BRIEF_PART_COUNT; part++) {
        if (missing >> part & 1)
            buf_printf(&reason, "\n- %s: %s", brief_parts[part].name, brief_parts[part].phrase);
    }
    buf_add_text(&reason, "\nAdd what applies and call again. It will not be sent back a second time.");
    x->answer.deny = buf_finish(&reason, x->arena);
    remember(x, &brief, marks);
    journal_guard(x->journal, &(struct guard_entry){"brief", .outcome = GUARD_BLOCKED});
    return true;
}

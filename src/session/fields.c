#include "session/fields.h"

#include "base/json_write.h"

struct field {
    const char *name; /* NULL ends a list */
    size_t offset;
    enum { TEXT, FLAG, INTEGER, REAL, CHOICE, GROUP } type;
    unsigned choices;
    const struct field *group;
};

#define FIELD(owner, member, ...) \
    { #member, offsetof(struct owner, member), .type = __VA_ARGS__ }

static const struct field verdict_fields[] = {
    FIELD(verdict, tier, CHOICE, .choices = TIER_COUNT),
    FIELD(verdict, judge, TEXT),
    FIELD(verdict, bucket, CHOICE, .choices = BUCKET_COUNT),
    FIELD(verdict, confidence, REAL),
    FIELD(verdict, requests, REAL),
    FIELD(verdict, correction, REAL),
    FIELD(verdict, probabilities[0], REAL),
    FIELD(verdict, probabilities[1], REAL),
    FIELD(verdict, probabilities[2], REAL),
    FIELD(verdict, probabilities[3], REAL),
    {0},
};

static const struct field left_cache_fields[] = {
    FIELD(left_cache, model, TEXT),
    FIELD(left_cache, tokens, INTEGER),
    FIELD(left_cache, used_at, INTEGER),
    FIELD(left_cache, requests_since, INTEGER),
    {0},
};

static const struct field signals_fields[] = {
    FIELD(signals, delivery, CHOICE, .choices = DEED_KIND_COUNT),
    FIELD(signals, plan, TEXT),
    FIELD(signals, handoff, TEXT),
    FIELD(signals, todos, INTEGER),
    FIELD(signals, tasks, TEXT),
    FIELD(signals, corrections, INTEGER),
    FIELD(signals, explored_tokens, INTEGER),
    {0},
};

static const struct field lesson_fields[] = {
    FIELD(lesson, topic, CHOICE, .choices = TOPIC_COUNT),
    FIELD(lesson, fact, TEXT),
    FIELD(lesson, usd, REAL),
    FIELD(lesson, offered, FLAG),
    {0},
};

static const struct field lessons_fields[] = {
    FIELD(lessons, earned[0], GROUP, .group = lesson_fields),
    FIELD(lessons, earned[1], GROUP, .group = lesson_fields),
    FIELD(lessons, earned[2], GROUP, .group = lesson_fields),
    FIELD(lessons, earned[3], GROUP, .group = lesson_fields),
    FIELD(lessons, earned[4], GROUP, .group = lesson_fields),
    FIELD(lessons, earned[5], GROUP, .group = lesson_fields),
    FIELD(lessons, card, CHOICE, .choices = TOPIC_COUNT),
    FIELD(lessons, explains, FLAG),
    FIELD(lessons, bill.usd, REAL),
    FIELD(lessons, bill.heavy_usd, REAL),
    FIELD(lessons, bill.heavy_as_standard_usd, REAL),
    FIELD(lessons, bill.heavy_model, TEXT),
    FIELD(lessons, bill.agents, INTEGER),
    FIELD(lessons, bill.agents_usd, REAL),
    FIELD(lessons, bill.dearest_agent_usd, REAL),
    FIELD(lessons, bill.dearest_agent, TEXT),
    FIELD(lessons, fullness_marks, INTEGER),
    FIELD(lessons, advised, CHOICE, .choices = TOPIC_COUNT),
    FIELD(lessons, planning, FLAG),
    FIELD(lessons, exploration_noted, FLAG),
    {0},
};

static const struct field hint_fields[] = {
    FIELD(hint_watch, open[0], FLAG),      FIELD(hint_watch, open[1], FLAG),
    FIELD(hint_watch, open[2], FLAG),      FIELD(hint_watch, open[3], FLAG),
    FIELD(hint_watch, yields, FLAG),       FIELD(hint_watch, skill, TEXT),
    FIELD(hint_watch, calls, INTEGER),     FIELD(hint_watch, shortlist_mark, INTEGER),
    FIELD(hint_watch, known_skills, TEXT), {0},
};

static const struct field loop_fields[] = {
    FIELD(loop, route, TEXT),
    FIELD(loop, model_named, FLAG),
    FIELD(loop, effort_named, FLAG),
    FIELD(loop, started_by, GROUP, .group = verdict_fields),
    FIELD(loop, type, TEXT),
    FIELD(loop, assignment.hash, TEXT),
    FIELD(loop, assignment.candidates, TEXT),
    FIELD(loop, assignment.preference.model, TEXT),
    FIELD(loop, assignment.preference.reason, CHOICE, .choices = REASON_COUNT),
    FIELD(loop, assignment.doubt, CHOICE, .choices = DOUBT_CAUSE_COUNT),
    FIELD(loop, run.id, TEXT),
    FIELD(loop, run.outcome, CHOICE, .choices = OUTCOME_COUNT),
    FIELD(loop, waiting, GROUP, .group = verdict_fields),
    FIELD(loop, waiting_is_stale, FLAG),
    FIELD(loop, undecided, FLAG),
    FIELD(loop, waiting_delegated, FLAG),
    FIELD(loop, waiting_tokens, INTEGER),
    FIELD(loop, waiting_delay_us, INTEGER),
    FIELD(loop, turn, TEXT),
    FIELD(loop, work, GROUP, .group = verdict_fields),
    FIELD(loop, plan.model.request, TEXT),
    FIELD(loop, plan.model.id, TEXT),
    FIELD(loop, plan.model.alias, TEXT),
    FIELD(loop, plan.effort, CHOICE, .choices = EFFORT_COUNT),
    FIELD(loop, plan.reason, CHOICE, .choices = REASON_COUNT),
    FIELD(loop, own_model, TEXT),
    FIELD(loop, escalation.floor, CHOICE, .choices = TIER_COUNT),
    FIELD(loop, escalation.trouble, CHOICE, .choices = TROUBLE_COUNT),
    FIELD(loop, escalation.last_model, TEXT),
    FIELD(loop, escalation.prompts_left, INTEGER),
    FIELD(loop, escalation.requests, INTEGER),
    FIELD(loop, escalation.strain, INTEGER),
    FIELD(loop, cached_tokens, INTEGER),
    FIELD(loop, answered_effort, CHOICE, .choices = EFFORT_COUNT),
    FIELD(loop, mismatch_told, FLAG),
    FIELD(loop, cache.model, TEXT),
    FIELD(loop, cache.tokens, INTEGER),
    FIELD(loop, cache.used_at, INTEGER),
    FIELD(loop, cache.lifetime_ms, INTEGER),
    FIELD(loop, cache.left[0], GROUP, .group = left_cache_fields),
    FIELD(loop, cache.left[1], GROUP, .group = left_cache_fields),
    FIELD(loop, compacted_tokens, INTEGER),
    FIELD(loop, described_skills, TEXT),
    FIELD(loop, listing_mark, INTEGER),
    FIELD(loop, shadow_model, TEXT),
    FIELD(loop, spent_usd, REAL),
    {0},
};

static const struct field conversation_fields[] = {
    FIELD(conversation, host_version, TEXT),
    FIELD(conversation, own_model, TEXT),
    FIELD(conversation, lineup, TEXT),
    FIELD(conversation, unverified, FLAG),
    FIELD(conversation, restored_model, TEXT),
    FIELD(conversation, own_model_at, INTEGER),
    FIELD(conversation, usual_effort, CHOICE, .choices = EFFORT_COUNT),
    FIELD(conversation, started, CHOICE, .choices = STARTED_COUNT),
    FIELD(conversation, off, FLAG),
    FIELD(conversation, model_pinned, FLAG),
    FIELD(conversation, effort_pinned, FLAG),
    FIELD(conversation, launch_pin_lifted, FLAG),
    FIELD(conversation, draft.preset, TEXT),
    FIELD(conversation, draft.replaced, TEXT),
    FIELD(conversation, draft.changes, TEXT),
    FIELD(conversation, plan_mode, FLAG),
    FIELD(conversation, effort_loses_cache, FLAG),
    FIELD(conversation, caught_up, FLAG),
    FIELD(conversation, digest_is_current, FLAG),
    FIELD(conversation, adapter_alive, FLAG),
    FIELD(conversation, adapter_draws, FLAG),
    FIELD(conversation, adapter_started, FLAG),
    FIELD(conversation, adapter_prompts, INTEGER),
    FIELD(conversation, background, GROUP, .group = verdict_fields),
    FIELD(conversation, prompts, INTEGER),
    FIELD(conversation, prompt_at, INTEGER),
    FIELD(conversation, retry_after, INTEGER),
    FIELD(conversation, cold_told_for, INTEGER),
    FIELD(conversation, blocked, TEXT),
    FIELD(conversation, briefs_sent_back, TEXT),
    FIELD(conversation, rules_fault_told, FLAG),
    FIELD(conversation, shortfall_told, FLAG),
    FIELD(conversation, handoff.next_reply_is_one, FLAG),
    FIELD(conversation, handoff.tried_at, INTEGER),
    FIELD(conversation, extensions_mark, INTEGER),
    FIELD(conversation, interrupted, FLAG),
    FIELD(conversation, working_at, INTEGER),
    FIELD(conversation, signals, GROUP, .group = signals_fields),
    FIELD(conversation, lessons, GROUP, .group = lessons_fields),
    FIELD(conversation, hints, GROUP, .group = hint_fields),
    FIELD(conversation, trims, FLAG),
    FIELD(conversation, deferred_tools, TEXT),
    FIELD(conversation, compacts_at, INTEGER),
    FIELD(conversation, last_request.route, TEXT),
    FIELD(conversation, last_request.model, TEXT),
    FIELD(conversation, last_request.effort, CHOICE, .choices = EFFORT_COUNT),
    FIELD(conversation, last_request.reason, CHOICE, .choices = REASON_COUNT),
    FIELD(conversation, last_request.bucket, TEXT),
    FIELD(conversation, last_request.hit_rate, REAL),
    FIELD(conversation, prefix_tokens, INTEGER),
    FIELD(conversation, meter.prompt, TEXT),
    FIELD(conversation, meter.known, FLAG),
    FIELD(conversation, meter.before_usd, REAL),
    FIELD(conversation, meter.total_usd, REAL),
    FIELD(conversation, main, GROUP, .group = loop_fields),
    {0},
};

_Static_assert(sizeof(enum tier) == sizeof(unsigned), "a choice is read and written as an unsigned");

/* Members that are zero are left out. */
static void write_fields(struct buf *out, const char *key, const struct field *fields, const void *object) {
    json_open_object(out, key);
    for (const struct field *field = fields; field->name; field++) {
        const void *member = (const char *)object + field->offset;
        if (field->type == TEXT)
            json_put_nonempty(out, field->name, *(const char *const *)member);
        else if (field->type == FLAG && *(const bool *)member)
            json_put_bool(out, field->name, true);
        else if (field->type == INTEGER && *(const int64_t *)member)
            json_put_integer(out, field->name, *(const int64_t *)member);
        else if (field->type == REAL && *(const double *)member != 0)
            json_put_number(out, field->name, *(const double *)member);
        else if (field->type == CHOICE && *(const unsigned *)member)
            json_put_integer(out, field->name, *(const unsigned *)member);
        else if (field->type == GROUP)
            write_fields(out, field->name, field->group, member);
    }
    json_close_object(out);
}

static void read_fields(struct arena *arena, struct json json, const struct field *fields, void *object) {
    for (struct json_cursor found = json_walk(json); json_next(&found);) {
        const struct field *field = fields;
        while (field->name && !json_is(found.key, field->name))
            field++;
        if (!field->name)
            continue;
        void *member = (char *)object + field->offset;
        if (field->type == TEXT)
            *(const char **)member = or_else(json_string(arena, found.value), NULL);
        else if (field->type == FLAG)
            *(bool *)member = json_bool(found.value, false);
        else if (field->type == INTEGER)
            *(int64_t *)member = json_integer(found.value, 0);
        else if (field->type == REAL)
            *(double *)member = json_number(found.value, 0);
        else if (field->type == CHOICE)
            *(unsigned *)member = (unsigned)json_integer(found.value, 0) % field->choices;
        else
            read_fields(arena, found.value, field->group, member);
    }
}

void conversation_write(struct buf *out, const struct conversation *conversation) {
    write_fields(out, NULL, conversation_fields, conversation);
}

struct conversation conversation_read(struct arena *arena, struct json object) {
    struct conversation conversation = {0};
    read_fields(arena, object, conversation_fields, &conversation);
    return conversation;
}

void loop_write(struct buf *out, const struct loop *loop) {
    write_fields(out, NULL, loop_fields, loop);
}

struct loop loop_read(struct arena *arena, struct json object) {
    struct loop loop = {0};
    read_fields(arena, object, loop_fields, &loop);
    return loop;
}

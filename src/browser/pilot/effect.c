#include "browser/pilot/effect.h"

#include "browser/pilot/assent.h"
#include "browser/pilot/reply.h"

#define SIGNS_OUT "(?:sign|log) ?(?:out|off)"
#define FIGURE "(?:\\$|£|€) ?\\d|\\d\\.\\d|^\\w+=\\S|^[^.\\n]{1,30}: \\S.*[^.\\n]$"
#define ASKS_FOR_MORE                                                                                        \
    "\\b(?:(?:review|check) your (?:answers|details|order|booking)|almost (?:there|done)|one (?:more|last) " \
    "step|step \\d of|enter the .*code|captcha|two-factor)\\b"
#define HOLDS_SIGN_IN \
    "check your (?:phone|device|e-?mail|inbox)|verif|under review|approv|(?:\\d-digit|the) code"

static bool still_shows(const struct sight *sight, const struct widget *pressed) {
    for (size_t i = 0; i < sight->count; i++) {
        const struct widget *widget = &sight->page.widgets[i];
        if (widget->kind == pressed->kind && str_equal(widget->name, pressed->name) &&
            str_equal(widget->context, pressed->context))
            return true;
    }
    return false;
}

/* Whether a field that was filled in still holds its text. A form that is taken is cleared or goes. */
static bool keeps_values(const struct sight *before, const struct sight *now, int form) {
    for (size_t i = 0; i < before->count; i++) {
        const struct widget *old = &before->page.widgets[i];
        if (old->form != form || old->kind != WIDGET_FIELD || !old->value.len)
            continue;
        for (size_t k = 0; k < now->count; k++) {
            if (str_equal(now->page.widgets[k].value, old->value) &&
                str_equal(now->page.widgets[k].name, old->name))
                return true;
        }
    }
    return false;
}

static bool repeats_value(const struct sight *before, int form, struct str news) {
    for (size_t i = 0; i < before->count; i++) {
        const struct widget *field = &before->page.widgets[i];
        if (field->form == form && field->kind == WIDGET_FIELD && field->value.len > 2 &&
            str_find(news, field->value) < news.len)
            return true;
    }
    return false;
}

/* Whether the news has the part's verb in the past tense, as "Renewed until May" has. */
static bool reports_verb(const struct part *part, const struct widget *pressed, struct words said,
                         struct arena *arena) {
    struct words verbs =
        words_joined(arena, words_of(arena, pressed->name), words_of(arena, part ? part->verb : STR("")));
    for (size_t i = 0; i < said.count; i++) {
        if (str_ends_with(said.at[i].text, "ed") && words_include(verbs, &said.at[i]))
            return true;
    }
    return false;
}

/* The control that was pressed is still there, and the reply is no plain yes. */
static bool answers_in_place(const struct pilot *pilot, enum reply reply, struct str news, bool echoes) {
    const struct sight *now = pilot->sight;
    const struct sight *before = pilot->progress.before;
    const struct widget *pressed = pilot->progress.pressed;
    bool has_asked = now->page.requests > before->page.requests;
    if (sight_count(now, WIDGET_PASSWORD) && keeps_values(before, now, pressed->form))
        return false;
    /* A sentence that has nothing to do with the step is no answer to it. */
    if (reply == REPLY_NEUTRAL && !echoes && !pressed->form && now->count == before->count &&
        says(news, "\\A[^\\t\\n]+\\.\\n\\z"))
        return false;
    bool is_query = pressed->submits && !pressed->posts && !str_equal(now->page.url, before->page.url);
    bool was_cleared =
        keeps_values(before, before, pressed->form) && !keeps_values(before, now, pressed->form);
    /* A form that comes back blank, without a word, may as well have been dropped. */
    if (was_cleared && !is_query && !news.len && now->count == before->count)
        return false;
    bool is_only_a_note = pressed->form && !is_query && !was_cleared && now->count == before->count &&
                          says(news, "\\A[^\\d\\t\\n]+\\n\\z");
    if (reply == REPLY_NONE && !is_only_a_note)
        return is_query || has_asked || was_cleared || says(news, FIGURE) || !news.len ||
               now->count != before->count || says(news, "\\t|\\A\\D{0,24}\\d+\\D{0,24}$") || echoes;
    return is_query || has_asked || (was_cleared && reply == REPLY_WARM) ||
           (!pressed->posts && pressed->form && says(news, FIGURE) && !says(news, "\\A.*\\.$")) ||
           (reply == REPLY_WARM && says(news, "\\A\\W*thank[^.!\\n]*\\W*\\z"));
}

/* "Quantity: 2", where 5 was typed. */
static bool contradicts_figure(const struct sight *before, int form, struct str news) {
    struct words said = words_of(before->arena, str_head(news, 600));
    for (size_t i = 0; i < before->count; i++) {
        const struct control *field = &before->controls[i];
        if (field->widget->form != form || field->widget->kind != WIDGET_FIELD || !field->name.count ||
            !says(field->widget->value, "\\A\\d+\\z") || str_find(news, field->widget->value) < news.len)
            continue;
        for (size_t k = 1; k < said.count; k++) {
            if (said.at[k - 1].sense == field->name.at[field->name.count - 1].sense &&
                says(words_span(&said.at[k - 1], &said.at[k]), ": ?\\d+\\z"))
                return true;
        }
    }
    return false;
}

/* The reply is polite, and yet says that the thing itself has not come about. */
static bool falls_short(const struct pilot *pilot, const struct part *part, struct str news) {
    struct str asked = part ? part->text : STR("");
    struct str goal = pilot->goal.text;
    return (says(news, "\\b(?:rolled back|reverted|discarded)\\b") &&
            !says(goal, "\\b(?:roll|revert|undo|discard|restore|cancel|reset|delete|remove)")) ||
           (says(news, "\\bas (?:a )?draft\\b") && !says(goal, "\\b(?:draft|save)\\b")) ||
           (says(news, "\\b(?:on|to) (?:the|our|a) wait(?:ing)?[ -]?list") && !says(goal, "wait")) ||
           (says(asked, "\\A(?:approve|accept|confirm|verify|activate|pay)\\b") &&
            says(news, "\\t(?:pending|on hold)(?:\\t|$)|\\b0 of \\d") && !evidence_of_success(news)) ||
           (says(asked, "\\A(?:sign|log).?(?:in|on)\\b") &&
            sight_count(pilot->progress.before, WIDGET_PASSWORD) &&
            sight_named(pilot->sight, SIGNS_OUT) == NO_WIDGET &&
            (says(sight_heading(pilot->sight), HOLDS_SIGN_IN) ||
             (!news.len && sight_count(pilot->sight, WIDGET_PASSWORD))));
}

static bool is_new_button(const struct sight *before, const struct widget *widget) {
    for (size_t i = 0; i < before->count; i++) {
        if (str_equal(before->page.widgets[i].name, widget->name))
            return false;
    }
    return widget->kind == WIDGET_BUTTON && !widget->covered;
}

bool effect_awaits_answer(const struct pilot *pilot, struct str news) {
    static const char goes_ahead[] =
        "\\A(?:i understand|looks good|go ahead|that['’]+s (?:right|correct))\\b";
    static const char backs_out[] = "\\A(?:(?:go )?back|cancel|keep|no|not now|never ?mind)\\b(?! to)";
    const struct sight *now = pilot->sight;
    const struct sight *before = pilot->progress.before;
    bool is_new_dialog = now->page.dialog.len && !str_equal(now->page.dialog, before->page.dialog);
    size_t ways_back = 0;
    size_t ways_on = 0;
    for (size_t i = 0; i < now->count; i++) {
        const struct widget *widget = &now->page.widgets[i];
        if (!is_new_button(before, widget))
            continue;
        if (says(widget->name, goes_ahead))
            return true;
        if (is_new_dialog && widget->region == REGION_DIALOG)
            ++*(says(widget->name, backs_out) ? &ways_back : &ways_on);
    }
    return ways_back && ways_on && !evidence_of_success(str_cut(&news, '\n'));
}

/* A site that refuses keeps the form as it was, and often sends nothing. */
float effect_leeway(const struct pilot *pilot) {
    const struct sight *now = pilot->sight;
    const struct sight *before = pilot->progress.before;
    const struct widget *pressed = pilot->progress.pressed;
    if (!pressed || now->page.requests == before->page.requests)
        return LEEWAY_NONE;
    if (keeps_values(before, now, pressed->form) || sight_count(now, WIDGET_PASSWORD))
        return LEEWAY_SENT;
    return still_shows(now, pressed) ? LEEWAY_RELEASED : LEEWAY_GONE;
}

/* The less that the page itself has changed, the more plainly its reply must say yes. */
bool effect_is_shown(const struct pilot *pilot, const struct part *part, struct str news) {
    const struct sight *now = pilot->sight;
    const struct sight *before = pilot->progress.before;
    const struct widget *pressed = pilot->progress.pressed;
    enum reply reply = reply_in(pilot->panel, now, news, effect_leeway(pilot));
    if ((pressed && contradicts_figure(before, pressed->form, news)) || falls_short(pilot, part, news))
        return false;
    if (reply == REPLY_YES || !pressed)
        return reply != REPLY_DOUBTFUL;
    bool has_moved = !str_equal(now->page.url, before->page.url);
    bool has_asked = now->page.requests > before->page.requests;
    bool remains = still_shows(now, pressed);
    if (sight_count(before, WIDGET_PASSWORD) && pressed->form && !sight_count(now, WIDGET_PASSWORD) &&
        sight_named(now, SIGNS_OUT) != NO_WIDGET)
        return true;
    if (sight_count(before, WIDGET_PASSWORD) &&
        says(news, "\\A\\W*(?:you(?: are|['’]+re) )?(?:now )?(?:signed|logged) in (?:as|to) ") &&
        !says(news, HEDGE))
        return true;
    if (says(news, "\\A\\W*(?:welcome|hello|hi)\\b(?: back| again)?,? \\S+\\s*\\z") ||
        (!remains && says(pilot->goal.text, "\\b(?:remove|delete|empty|clear)\\b") &&
         says(news, "\\A.* is (?:now )?empty\\b")))
        return true;
    /* What was asked for is a figure, in whatever words. */
    if (part && says(part->verb, "calculate|convert|compute|estimate") && says(news, "\\d") &&
        !says(news, "\\b(?:must|only|least|most|between|max\\w*|min\\w*|too|not|no)\\b"))
        return true;
    if (reply == REPLY_DOUBTFUL || says(str_head(news, 600), ASKS_FOR_MORE))
        return false;
    struct words said = words_of(pilot->arena, str_head(news, 600));
    if (reports_verb(part, pressed, said, pilot->arena))
        return true;
    if (pressed->kind == WIDGET_LINK && !str_equal(document_of(now->page.url), document_of(before->page.url)))
        return says(now->page.url, "\\?") || says(pressed->name, "(?:sign|log) ?out") || reply == REPLY_WARM;
    if (!remains)
        return reply != REPLY_NEUTRAL || has_asked || has_moved || says(news, FIGURE);
    return answers_in_place(pilot, reply, news,
                            (part && words_shared(part->words, said, WEIGHT_PLAIN)) ||
                                repeats_value(before, pressed->form, news));
}

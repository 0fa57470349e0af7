#include "browser/pilot/pilot.h"

#include "browser/pilot/evidence.h"
#include "browser/pilot/reply.h"
#include "browser/pilot/target.h"

#define FIGURE "(?:\\$|£|€) ?\\d|\\d\\.\\d|^[^.\\n]{1,30}: \\S.*[^.\\n]$"
#define ASKS_FOR_MORE                                                                                        \
    "\\b(?:(?:review|check) your (?:answers|details|order|booking)|almost (?:there|done)|one (?:more|last) " \
    "step|step \\d of|enter the .*code|captcha|two-factor)\\b"
#define CONFIRMS "\\A(?:yes(?=,| \\w)|confirm)\\b"

static const struct next_move goes_on = {.action = {OP_COUNT, .widget = NO_WIDGET}};

static struct str first_line(struct str text) {
    return str_head(str_cut(&text, '\n'), 160);
}

static size_t count_choices(const struct sight *sight) {
    return sight_count(sight, WIDGET_SELECT) + sight_count(sight, WIDGET_RADIO) +
           sight_count(sight, WIDGET_CHECKBOX);
}

static bool still_shows(const struct sight *sight, const struct widget *pressed) {
    for (size_t i = 0; i < sight->count; i++) {
        const struct widget *widget = &sight->page.widgets[i];
        if (widget->kind == pressed->kind && str_equal(widget->name, pressed->name) &&
            str_equal(widget->context, pressed->context))
            return true;
    }
    return false;
}

static struct next_move arrival(struct pilot *pilot, const struct part *part) {
    enum { SHORT_PAGE = 300 };
    const struct sight *now = pilot->sight;
    const struct widget *link = pilot->progress.pressed;
    bool was_redirected =
        link && link->address.len && !str_equal(document_of(link->address), document_of(now->page.url));
    if (was_redirected && sight_count(now, WIDGET_PASSWORD) &&
        !says(part->text, "(?:sign|log) ?-?(?:in|up|out)|regist|password"))
        return move_stop(pilot, false, "the site asks to sign in first");
    if (part->kind == PART_OPEN && !part->ordinal && link) {
        struct words shown =
            words_joined(pilot->arena, sight_words(now), words_of(pilot->arena, now->page.url));
        if ((was_redirected && !accounts_for(shown, part->words)) ||
            (is_near_miss(now->subject, part->words) && !accounts_for(shown, part->words) &&
             !words_shared(now->subject, pilot->progress.before->subject, WEIGHT_EXACT)))
            return move_stop(pilot, true, "\"%.*s\" led to another page: %.*s", STR_ARG(link->name),
                             STR_ARG(now->page.title));
    }
    /* A missing page may say so in any words, with a status of 200. */
    struct str news = evidence_news(pilot->progress.before, now);
    if (link && link->kind == WIDGET_LINK &&
        !str_equal(document_of(now->page.url), document_of(pilot->progress.before->page.url)) &&
        !part->ordinal && news.len < SHORT_PAGE && words_count(part->words, WEIGHT_PLAIN) &&
        !words_shared(part->words, now->headings, WEIGHT_PLAIN) &&
        reply_in(pilot->panel, now, news, LEEWAY_GONE) == REPLY_DOUBTFUL)
        return move_stop(pilot, true, "\"%.*s\" led to a page that says: %.*s", STR_ARG(link->name),
                         STR_ARG(first_line(news)));
    return move_done(pilot, "the page is \"%.*s\"", STR_ARG(now->page.title));
}

/* A question that the last move raised is answered as the goal says, or else with yes, as the goal asked for
 * the move. */
static struct next_move confirmation(struct pilot *pilot) {
    const struct sight *now = pilot->sight;
    size_t yes = now->page.dialog.len ? target_in_dialog(now, STR("confirm"))
                                      : sight_named(now, CONFIRMS "|\\Ayes\\b");
    /* Asked whether to cancel, "Cancel appointment" is the yes. */
    struct words verb =
        words_of(pilot->arena, pilot->progress.pressed ? pilot->progress.pressed->name : STR(""));
    for (size_t i = 0; yes == NO_WIDGET && verb.count && i < now->count; i++) {
        const struct control *control = &now->controls[i];
        if (control->widget->region == REGION_DIALOG && control->widget->kind == WIDGET_BUTTON &&
            control->name.count > 1 && control->name.at->sense == verb.at->sense)
            yes = i;
    }
    if (yes == NO_WIDGET || pilot->progress.has_confirmed)
        return move_stop(pilot, true, "the page asks: %.*s", STR_ARG(first_line(now->page.dialog)));
    pilot->progress.has_confirmed = true;
    return move_of(OP_CLICK, yes, STR(""));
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
    if (pressed->submits && sight_count(now, WIDGET_PASSWORD) && keeps_values(before, now, pressed->form))
        return false;
    bool is_query = pressed->submits && !pressed->posts && !str_equal(now->page.url, before->page.url);
    bool was_cleared =
        keeps_values(before, before, pressed->form) && !keeps_values(before, now, pressed->form);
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

/* A site that refuses keeps the form as it was, and often sends nothing. */
static float leeway_of(const struct pilot *pilot) {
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
static bool shows_effect(const struct pilot *pilot, const struct part *part, struct str news) {
    const struct sight *now = pilot->sight;
    const struct sight *before = pilot->progress.before;
    const struct widget *pressed = pilot->progress.pressed;
    enum reply reply = reply_in(pilot->panel, now, news, leeway_of(pilot));
    if ((pressed && contradicts_figure(before, pressed->form, news)) ||
        (says(news, "\\bas (?:a )?draft\\b") && !says(pilot->goal.text, "\\b(?:draft|save)\\b")))
        return false;
    if (reply == REPLY_YES || !pressed)
        return reply != REPLY_DOUBTFUL;
    bool has_moved = !str_equal(now->page.url, before->page.url);
    bool has_asked = now->page.requests > before->page.requests;
    bool remains = still_shows(now, pressed);
    if (sight_count(before, WIDGET_PASSWORD) && pressed->form && !sight_count(now, WIDGET_PASSWORD) &&
        sight_named(now, "(?:sign|log) ?(?:out|off)") != NO_WIDGET)
        return true;
    if (says(news, "\\A\\W*(?:welcome|hello|hi)\\b(?: back)?,? \\S+\\s*\\z") ||
        (!remains && says(pilot->goal.text, "\\b(?:remove|delete|empty|clear)\\b") &&
         says(news, "\\A.* is (?:now )?empty\\b")))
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
    return answers_in_place(pilot, reply, news, part && words_shared(part->words, said, WEIGHT_PLAIN));
}

/* What the search box holds, if it is all that the button sends. */
static struct str query_sent(const struct sight *before, const struct widget *pressed) {
    struct str query = {0};
    bool searches = pressed && pressed->form &&
                    says(pressed->name, "\\b(?:search|go|find|filter|apply|look)\\b|\\A\\W*\\z");
    for (size_t i = 0; searches && i < before->count; i++) {
        const struct widget *widget = &before->page.widgets[i];
        if (widget->form != pressed->form || widget->kind != WIDGET_FIELD || !widget->value.len)
            continue;
        if (!widget_is_search_box(widget))
            return STR("");
        query = widget->value;
    }
    return query;
}

static struct next_move results(struct pilot *pilot, struct str query, struct str news) {
    pilot->before_search = pilot->before_search ? pilot->before_search : pilot->progress.before;
    return !evidence_of_no_results(news).len && reply_lists(pilot->progress.before, pilot->sight, query)
               ? move_done(pilot, "the page shows results")
               : move_stop(pilot, false, "the page lists no results: %.*s", STR_ARG(first_line(news)));
}

/* The button only leads on through a form, and is not itself what the part asks for. */
static bool is_stage(const struct pilot *pilot, const struct part *part) {
    struct str name = pilot->progress.pressed->name;
    return says(name, "\\A(?:next|continue|review|preview)\\b") &&
           !(part->words.count && words_include(words_of(pilot->arena, name), part->words.at));
}

static struct next_move effect(struct pilot *pilot, const struct part *part, struct str news) {
    struct progress *progress = &pilot->progress;
    const struct sight *now = pilot->sight;
    const struct sight *before = progress->before;
    const struct widget *pressed = progress->pressed;
    const struct part *next = pilot_next_part(pilot);
    bool asks = now->page.dialog.len
                    ? !str_equal(now->page.dialog, before->page.dialog) &&
                          says(now->page.dialog, "\\?|\\bconfirm\\b|undone")
                    : says(news, "are you sure") || (sight_named(now, CONFIRMS) != NO_WIDGET &&
                                                     sight_named(before, CONFIRMS) == NO_WIDGET);
    bool opens_form = (sight_count(now, WIDGET_FIELD) > sight_count(before, WIDGET_FIELD) ||
                       (now->page.dialog.len && count_choices(now) > count_choices(before))) &&
                      !evidence_of_success(news);
    if ((asks || opens_form) && next &&
        (next->kind == PART_DIALOG || next->kind == PART_CLICK || next->kind == PART_SET))
        return move_done(pilot, "the page asks for more");
    if (progress->expects == EXPECT_CHANGE)
        return asks && !opens_form && part && part->kind == PART_CLICK && says(pressed->name, "delete|remove")
                   ? confirmation(pilot)
                   : move_done(pilot, "the page changed: %.*s", STR_ARG(first_line(news)));
    if (asks && !opens_form)
        return confirmation(pilot);
    struct str query = query_sent(before, pressed);
    if (query.len)
        return results(pilot, query, news);
    struct str empty =
        pressed && pressed->form && !evidence_of_success(news) ? evidence_of_no_results(news) : STR("");
    if (empty.len)
        return move_stop(pilot, false, "the page says: %.*s", STR_ARG(empty));
    bool same_page = str_equal(document_of(now->page.url), document_of(before->page.url));
    bool is_halfway = pressed && part && part->kind == PART_ACT &&
                      ((is_stage(pilot, part) &&
                        sight_count(before, WIDGET_PASSWORD) <= sight_count(now, WIDGET_PASSWORD)) ||
                       (same_page && opens_form && !progress->has_filled));
    size_t last_button = is_halfway ? sight_named(now, "\\A(?:submit|confirm|finish)\\b") : NO_WIDGET;
    if (last_button != NO_WIDGET && sight_count(now, WIDGET_FIELD) < sight_count(before, WIDGET_FIELD) &&
        count_choices(now) <= count_choices(before) && pilot_first_try(pilot, now->print + OP_COUNT))
        return move_expecting(pilot, EXPECT_EFFECT, (struct action){OP_CLICK, .widget = last_button});
    if (is_halfway && !evidence_of_success(news) && pilot_first_try(pilot, now->print + OP_COUNT)) {
        progress->expects = EXPECT_LEAD;
        return goes_on;
    }
    if ((is_halfway && !evidence_of_success(news)) || !shows_effect(pilot, part, news))
        return move_stop(pilot, true, "nothing confirms that \"%.*s\" took effect%s%.*s",
                         STR_ARG(pressed ? pressed->name : STR("it")), news.len ? "; the page says: " : "",
                         STR_ARG(first_line(news)));
    buf_add(&pilot->findings, str_head(news, 600));
    return move_done(pilot, "the page changed%s%.*s", news.len ? ": " : "", STR_ARG(first_line(news)));
}

struct next_move outcome_of(struct pilot *pilot, struct part *part) {
    struct progress *progress = &pilot->progress;
    const struct sight *now = pilot->sight;
    enum expectation expects = progress->expects;
    if (expects <= EXPECT_LEAD)
        return goes_on;
    const struct sight *before = progress->before;
    struct str news = evidence_news(before, now);
    bool moved = !str_equal(document_of(before->page.url), document_of(now->page.url));
    struct str trouble = evidence_of_broken_page(now);
    if (expects == EXPECT_EFFECT && now->page.status < 400 && evidence_of_success(trouble))
        trouble.len = 0;
    if (!trouble.len && expects == EXPECT_RESULTS)
        trouble = evidence_of_no_results(news);
    if (!trouble.len &&
        (expects == EXPECT_EFFECT || (expects == EXPECT_CHANGE && (!moved || now->page.notices.len))))
        trouble = evidence_of_refusal(before, now);
    /* "Sorry to see you go" has only the words of a refusal. */
    if (trouble.len && expects == EXPECT_EFFECT && leeway_of(pilot) == LEEWAY_GONE &&
        now->page.status < 400 && str_find(news, trouble) < news.len &&
        reply_in(pilot->panel, now, news, LEEWAY_SENT) == REPLY_YES &&
        reply_in(pilot->panel, now, trouble, LEEWAY_GONE) != REPLY_DOUBTFUL)
        trouble.len = 0;
    if (trouble.len)
        return move_stop(pilot, false, "the page says: %.*s", STR_ARG(trouble));
    const struct widget *pressed = progress->pressed;
    bool is_there =
        expects == EXPECT_ARRIVAL && pressed &&
        (pressed->chosen || (str_equal(document_of(pressed->address), document_of(now->page.url)) &&
                             !str_ends_with(pressed->address, "#")));
    if (now->print == before->print && !is_there) {
        if (!progress->waits++)
            return move_of(OP_WAIT, NO_WIDGET, STR(""));
        return move_stop(pilot, true, "the page did not change after \"%.*s\"",
                         STR_ARG(pressed ? pressed->name : part->text));
    }
    bool is_under_way =
        expects == EXPECT_EFFECT && says(news, "\\A\\W*\\w+ing\\b[^.\\n]{0,40}(?:\\.\\.\\.|…)\\s*\\z");
    if (is_under_way && progress->waits++ < 3)
        return move_of(OP_WAIT, NO_WIDGET, STR(""));
    if (is_under_way || evidence_of_waiting(now))
        return move_stop(pilot, false, "the page is still loading");
    if (expects == EXPECT_RESULTS)
        return results(pilot, part->kind == PART_SEARCH || !pressed ? part->value : pressed->value, news);
    return expects == EXPECT_ARRIVAL ? arrival(pilot, part) : effect(pilot, part, news);
}

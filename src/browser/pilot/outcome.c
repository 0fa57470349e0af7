#include "browser/pilot/pilot.h"

#include "browser/pilot/effect.h"
#include "browser/pilot/evidence.h"
#include "browser/pilot/reply.h"
#include "browser/pilot/target.h"

#define CONFIRMS "\\A(?:yes(?=,| \\w)|confirm)\\b"

static const struct next_move goes_on = {.action = {OP_COUNT, .widget = NO_WIDGET}};

static struct str first_line(struct str text) {
    return str_head(str_cut(&text, '\n'), 160);
}

static size_t count_choices(const struct sight *sight) {
    return sight_count(sight, WIDGET_SELECT) + sight_count(sight, WIDGET_RADIO) +
           sight_count(sight, WIDGET_CHECKBOX);
}

#define OF_ACCOUNTS                                                                                     \
    "(?:sign|log)(?:g?ing)? ?-?(?:in|on|up|out|off)|regist|password|\\bjoin|(?:create|delete|close).* " \
    "account"

static bool was_redirected(const struct pilot *pilot) {
    const struct widget *link = pilot->progress.pressed;
    return link && link->address.len &&
           !str_equal(document_of(link->address), document_of(pilot->sight->page.url));
}

/* It is no obstacle if the goal asked for it, or goes on to sign in. */
static bool meets_sign_in(const struct pilot *pilot, const struct part *part, struct str news) {
    const struct progress *progress = &pilot->progress;
    const struct part *next = pilot_next_part(pilot);
    if ((part && says(part->text, OF_ACCOUNTS)) || (next && says(next->text, OF_ACCOUNTS)) ||
        (progress->pressed && says(progress->pressed->name, OF_ACCOUNTS)))
        return false;
    if (progress->expects == EXPECT_ARRIVAL && was_redirected(pilot) &&
        sight_count(pilot->sight, WIDGET_PASSWORD))
        return true;
    return evidence_of_sign_in(progress->before, pilot->sight) &&
           !(progress->expects == EXPECT_EFFECT && says(news, "success|has been"));
}

/* A table of contents comes before what it lists, so the last line with that name is the heading. */
static struct str section_headed(const struct sight *sight, struct str name) {
    enum { CHARACTERS = 1200 };
    struct str section = {0};
    for (struct str rest = sight->page.text; rest.len && name.len;) {
        struct str from = rest;
        struct str line = str_cut(&rest, '\n');
        if (line.len < name.len + sizeof("¶") + 1 && str_find(line, name) < line.len)
            section = from;
    }
    return str_head(section, CHARACTERS);
}

static bool is_on_page(const struct sight *sight, const struct word *word) {
    return words_include(sight_words(sight), word) ||
           words_include(words_of(sight->arena, sight->page.url), word);
}

static struct next_move arrival(struct pilot *pilot, const struct part *part) {
    enum { SHORT_PAGE = 300 };
    const struct sight *now = pilot->sight;
    const struct widget *link = pilot->progress.pressed;
    if (part->kind == PART_OPEN && !part->ordinal && link) {
        struct words shown =
            words_joined(pilot->arena, sight_words(now), words_of(pilot->arena, now->page.url));
        if ((was_redirected(pilot) && !accounts_for(shown, part->words)) ||
            (is_near_miss(now->subject, part->words) && !accounts_for(shown, part->words) &&
             !words_shared(now->subject, pilot->progress.before->subject, WEIGHT_EXACT)))
            return move_stop(pilot, true, "\"%.*s\" led to another page: %.*s", STR_ARG(link->name),
                             STR_ARG(now->page.title));
    }
    /* A name that was met on the way must still be there at its end. */
    for (size_t i = 0; part->kind == PART_OPEN && i < part->words.count; i++) {
        const struct word *word = &part->words.at[i];
        if (word->passed && word->weight == WEIGHT_EXACT && !word->is_aside && !is_on_page(now, word))
            return move_stop(pilot, true, "\"%.*s\" does not speak of \"%.*s\"", STR_ARG(now->page.title),
                             STR_ARG(word->text));
    }
    /* A missing page may say so in any words, with a status of 200. */
    struct str news = evidence_news(pilot->progress.before, now);
    bool has_left = link && link->kind == WIDGET_LINK &&
                    !str_equal(document_of(now->page.url), document_of(pilot->progress.before->page.url));
    if (has_left && !news.len && !now->page.headings.len && now->count <= pilot->progress.before->count &&
        !words_shared(part->words, now->subject, WEIGHT_PLAIN))
        return move_stop(pilot, true, "\"%.*s\" led to an empty page", STR_ARG(link->name));
    if (has_left && !part->ordinal && news.len < SHORT_PAGE && words_count(part->words, WEIGHT_PLAIN) &&
        (!words_shared(words_joined(pilot->arena, part->words, words_of(pilot->arena, link->name)),
                       now->headings, WEIGHT_PLAIN) ||
         says(news, "\\bth(?:is|at) (?:page|address|link|url)\\b")) &&
        reply_in(pilot->panel, now, news, LEEWAY_GONE) == REPLY_DOUBTFUL)
        return move_stop(pilot, true, "\"%.*s\" led to a page that says: %.*s", STR_ARG(link->name),
                         STR_ARG(first_line(news)));
    if (link && says(link->address, "#."))
        buf_add(&pilot->findings, section_headed(now, link->name));
    return move_done(pilot, "the page is \"%.*s\"", STR_ARG(now->page.title));
}

/* A question that the last move raised is answered as the goal says, or else with yes, as the goal asked for
 * the move. */
static struct next_move confirmation(struct pilot *pilot) {
    const struct sight *now = pilot->sight;
    size_t yes = now->page.dialog.len ? target_in_dialog(now, STR("confirm"))
                                      : sight_named(now, CONFIRMS "|\\Ayes\\b");
    if (yes == NO_WIDGET || (now->controls[yes].is_repeated && !now->page.dialog.len) ||
        pilot->progress.has_confirmed)
        return move_stop(pilot, true, "the page asks: %.*s", STR_ARG(first_line(now->page.dialog)));
    pilot->progress.has_confirmed = true;
    return move_of(OP_CLICK, yes, STR(""));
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
    /* Enter does nothing in a box that is in no form. */
    size_t button =
        news.len ? NO_WIDGET : sight_named(pilot->sight, "\\A\\W*(?:search|find|go|look up)\\W*\\z");
    if (button != NO_WIDGET && pilot->sight->page.widgets[button].kind == WIDGET_BUTTON &&
        !pilot->sight->page.widgets[button].form && pilot_first_try(pilot, str_mix(OP_CLICK, query)))
        return move_of(OP_CLICK, button, STR(""));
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

/* The page asks nothing: either the act is complete, or it was one stage of a form. */
static struct next_move completion(struct pilot *pilot, const struct part *part, struct str news,
                                   bool opens_form) {
    struct progress *progress = &pilot->progress;
    const struct sight *now = pilot->sight;
    const struct sight *before = progress->before;
    const struct widget *pressed = progress->pressed;
    bool same_page = str_equal(document_of(now->page.url), document_of(before->page.url));
    bool is_halfway = pressed && part && part->kind == PART_ACT && !progress->has_confirmed &&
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
    if ((is_halfway && !evidence_of_success(news)) || !effect_is_shown(pilot, part, news))
        return move_stop(pilot, true, "nothing confirms that \"%.*s\" took effect%s%.*s",
                         STR_ARG(pressed ? pressed->name : STR("it")), news.len ? "; the page says: " : "",
                         STR_ARG(first_line(news)));
    buf_add(&pilot->findings, str_head(news, 600));
    return move_done(pilot, "the page changed%s%.*s", news.len ? ": " : "", STR_ARG(first_line(news)));
}

static bool asks_to_confirm(const struct sight *before, const struct sight *now, struct str news) {
    if (now->page.dialog.len)
        return !str_equal(now->page.dialog, before->page.dialog) &&
               (says(now->page.dialog, "\\?|\\bconfirm\\b|undone") ||
                sight_named(now, CONFIRMS) != NO_WIDGET);
    return says(news, "are you sure") ||
           (!before->page.dialog.len && sight_named(now, CONFIRMS) != NO_WIDGET &&
            sight_named(before, CONFIRMS) == NO_WIDGET);
}

static struct next_move effect(struct pilot *pilot, const struct part *part, struct str news) {
    struct progress *progress = &pilot->progress;
    const struct sight *now = pilot->sight;
    const struct sight *before = progress->before;
    const struct widget *pressed = progress->pressed;
    const struct part *next = pilot_next_part(pilot);
    bool asks = asks_to_confirm(before, now, news);
    bool opens_form = (sight_count(now, WIDGET_FIELD) > sight_count(before, WIDGET_FIELD) ||
                       (now->page.dialog.len && count_choices(now) > count_choices(before))) &&
                      !evidence_of_success(news);
    if ((asks || opens_form || effect_awaits_answer(pilot, news)) && next &&
        (next->kind == PART_DIALOG || next->kind == PART_CLICK || next->kind == PART_SET))
        return move_done(pilot, "the page asks for more");
    if (progress->expects == EXPECT_CHANGE)
        return asks && !opens_form && part && part->kind == PART_CLICK && says(pressed->name, "delete|remove")
                   ? confirmation(pilot)
                   : move_done(pilot, "the page changed: %.*s", STR_ARG(first_line(news)));
    if (asks && !opens_form)
        return confirmation(pilot);
    if (!opens_form && effect_awaits_answer(pilot, news))
        return move_stop(pilot, true, "the page asks for more: %.*s", STR_ARG(first_line(news)));
    struct str query = query_sent(before, pressed);
    if (query.len)
        return results(pilot, query, news);
    struct str empty =
        pressed && pressed->form && !evidence_of_success(news) ? evidence_of_no_results(news) : STR("");
    if (empty.len)
        return move_stop(pilot, false, "the page says: %.*s", STR_ARG(empty));
    return completion(pilot, part, news, opens_form);
}

/* The words in which the page says that the last move failed, if it does. */
static struct str trouble_in(struct pilot *pilot, struct str news) {
    const struct sight *now = pilot->sight;
    const struct sight *before = pilot->progress.before;
    enum expectation expects = pilot->progress.expects;
    bool moved = !str_equal(document_of(before->page.url), document_of(now->page.url));
    struct str trouble = evidence_of_broken_page(now);
    if (expects == EXPECT_EFFECT && now->page.status < 400 && evidence_of_success(trouble))
        trouble.len = 0;
    if (expects == EXPECT_EFFECT && says(trouble, "withdrawn|retired|unpublished") &&
        says(pilot->goal.text, "\\b(?:withdraw|retire|unpublish)\\b"))
        trouble.len = 0;
    if (!trouble.len && expects == EXPECT_RESULTS)
        trouble = evidence_of_no_results(news);
    /* "It cannot be restored" is a warning, if there is a yes to press. */
    bool warns =
        now->page.dialog.len && !before->page.dialog.len && sight_named(now, CONFIRMS) != NO_WIDGET &&
        says(news,
             "\\b(?:cannot|can['’]+t|won['’]+t|will not) (?:be able to |be )?(?:restor|recover|revers|undo)");
    if (!trouble.len && !warns &&
        (expects == EXPECT_EFFECT || (expects == EXPECT_CHANGE && (!moved || now->page.notices.len))))
        trouble = evidence_of_refusal(before, now);
    /* "Sorry to see you go" has only the words of a refusal. */
    if (trouble.len && expects == EXPECT_EFFECT && effect_leeway(pilot) == LEEWAY_GONE &&
        now->page.status < 400 && str_find(news, trouble) < news.len &&
        reply_in(pilot->panel, now, news, LEEWAY_SENT) == REPLY_YES &&
        reply_in(pilot->panel, now, trouble, LEEWAY_GONE) != REPLY_DOUBTFUL)
        trouble.len = 0;
    return trouble;
}

struct next_move outcome_of(struct pilot *pilot, struct part *part) {
    struct progress *progress = &pilot->progress;
    const struct sight *now = pilot->sight;
    enum expectation expects = progress->expects;
    if (expects <= EXPECT_LEAD)
        return goes_on;
    const struct sight *before = progress->before;
    struct str news = evidence_news(before, now);
    struct str trouble = trouble_in(pilot, news);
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
    /* A bare "Restarting" may be the last word, or may not. */
    bool may_go_on = expects == EXPECT_EFFECT && !progress->waits && !evidence_of_success(news) &&
                     says(news, "\\A\\W*(?!following)\\w+ing(?: (?:the|your|now)\\b[\\w ]{0,20})?\\s*\\z");
    if ((is_under_way || may_go_on) && progress->waits++ < 3)
        return move_of(OP_WAIT, NO_WIDGET, STR(""));
    if (is_under_way || evidence_of_waiting(now))
        return move_stop(pilot, false, "the page is still loading");
    if (meets_sign_in(pilot, part, news))
        return move_stop(pilot, false, "the site asks to sign in first");
    if (expects == EXPECT_RESULTS)
        return results(pilot, part->kind == PART_SEARCH || !pressed ? part->value : pressed->value, news);
    return expects == EXPECT_ARRIVAL ? arrival(pilot, part) : effect(pilot, part, news);
}

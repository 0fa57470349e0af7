#include "browser/pilot/pilot.h"

#include "browser/pilot/evidence.h"
#include "browser/pilot/target.h"

static const struct next_move goes_on = {.action = {OP_COUNT, .widget = NO_WIDGET}};

static struct str first_line(struct str text) {
    return str_head(str_cut(&text, '\n'), 160);
}

static size_t count_kind(const struct sight *sight, enum widget_kind kind) {
    size_t count = 0;
    for (size_t i = 0; i < sight->count; i++)
        count += sight->page.widgets[i].kind == kind;
    return count;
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
    const struct sight *now = pilot->sight;
    const struct widget *link = pilot->progress.pressed;
    bool was_redirected =
        link && link->address.len && !str_equal(document_of(link->address), document_of(now->page.url));
    if (was_redirected && count_kind(now, WIDGET_PASSWORD) &&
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
    return move_done(pilot, "the page is \"%.*s\"", STR_ARG(now->page.title));
}

/* A question that the last move raised is answered as the goal says, or else with yes, as the goal asked for
 * the move. */
static struct next_move confirmation(struct pilot *pilot) {
    const struct sight *now = pilot->sight;
    size_t yes = now->page.dialog.len ? target_in_dialog(now, STR("confirm"))
                                      : sight_named(now, "\\A(?:yes|confirm)\\b");
    if (yes == NO_WIDGET || pilot->progress.has_confirmed)
        return move_stop(pilot, true, "the page asks: %.*s", STR_ARG(first_line(now->page.dialog)));
    pilot->progress.has_confirmed = true;
    return move_of(OP_CLICK, yes, STR(""));
}

/* Short of a confirmation: the page repeats what was asked for, or it changed the control or its data and
 * raised no notice. */
static bool shows_effect(const struct pilot *pilot, const struct part *part, struct str news) {
    const struct sight *now = pilot->sight;
    const struct sight *before = pilot->progress.before;
    const struct widget *pressed = pilot->progress.pressed;
    struct words said = words_of(pilot->arena, str_head(news, 600));
    if (!pressed || !part || !still_shows(now, pressed) || !str_equal(now->page.url, before->page.url))
        return true;
    if (says(news, "\\A.*(?:\\b(?:not|no|only|but|until|first|needs?|requires?)\\b|n['’]+t\\b)"))
        return false;
    size_t echoes = words_shared(part->words, said, WEIGHT_PLAIN);
    bool echoes_names =
        words_count(part->words, WEIGHT_EXACT) &&
        words_shared(part->words, said, WEIGHT_EXACT) == words_count(part->words, WEIGHT_EXACT);
    bool has_notice = now->page.notices.len && !str_equal(now->page.notices, before->page.notices);
    bool has_asked = now->page.requests > before->page.requests;
    return echoes > words_shared(part->words, said, WEIGHT_EXACT) ||
           (echoes_names && (has_asked || pilot->progress.has_filled)) ||
           (!has_notice && (has_asked || !news.len || now->count != before->count ||
                            says(news, "\\A\\D{0,24}\\d+\\D{0,24}$")));
}

static struct next_move effect(struct pilot *pilot, const struct part *part, struct str news) {
    struct progress *progress = &pilot->progress;
    const struct sight *now = pilot->sight;
    const struct sight *before = progress->before;
    const struct widget *pressed = progress->pressed;
    const struct part *next = pilot_next_part(pilot);
    bool asks = now->page.dialog.len ? !str_equal(now->page.dialog, before->page.dialog) &&
                                           says(now->page.dialog, "\\?|\\bconfirm\\b|undone")
                                     : says(news, "are you sure");
    bool opens_form =
        count_kind(now, WIDGET_FIELD) > count_kind(before, WIDGET_FIELD) && !evidence_of_success(news);
    if ((asks || opens_form) && next &&
        (next->kind == PART_DIALOG || next->kind == PART_CLICK || next->kind == PART_SET))
        return move_done(pilot, "the page asks for more");
    if (progress->expects == EXPECT_CHANGE)
        return asks && !opens_form && part && part->kind == PART_CLICK && says(pressed->name, "delete|remove")
                   ? confirmation(pilot)
                   : move_done(pilot, "the page changed: %.*s", STR_ARG(first_line(news)));
    if (asks && !opens_form)
        return confirmation(pilot);
    struct str empty =
        pressed && pressed->form && !evidence_of_success(news) ? evidence_of_no_results(news) : STR("");
    if (empty.len)
        return move_stop(pilot, false, "the page says: %.*s", STR_ARG(empty));
    bool same_page = str_equal(document_of(now->page.url), document_of(before->page.url));
    bool stays = pressed && pressed->submits && still_shows(now, pressed) &&
                 (pressed->posts || count_kind(now, WIDGET_PASSWORD) ||
                  (same_page && now->page.requests == before->page.requests && now->page.notices.len));
    bool is_only_a_page = pressed && pressed->kind == WIDGET_LINK && !same_page &&
                          !says(now->page.url, "\\?") && !says(pressed->name, "(?:sign|log) ?out");
    bool is_halfway = pressed &&
                      ((says(pressed->name, "\\A(?:next|continue)\\b") &&
                        count_kind(before, WIDGET_PASSWORD) <= count_kind(now, WIDGET_PASSWORD)) ||
                       (same_page && opens_form && !progress->has_filled)) &&
                      part && part->kind == PART_ACT;
    if (pressed &&
        (stays || is_only_a_page || is_halfway || (same_page && !shows_effect(pilot, part, news))) &&
        !evidence_of_success(news))
        return move_stop(pilot, true, "nothing confirms that \"%.*s\" took effect%s%.*s",
                         STR_ARG(pressed->name), news.len ? "; the page says: " : "",
                         STR_ARG(first_line(news)));
    buf_add(&pilot->findings, str_head(news, 600));
    return move_done(pilot, "the page changed%s%.*s", news.len ? ": " : "", STR_ARG(first_line(news)));
}

/* A new link in the body of the page, or a line that has a word of the query and does not merely repeat it.
 */
static bool lists_results(const struct pilot *pilot, const struct part *part) {
    const struct sight *now = pilot->sight;
    if (target_named(now, &(struct part){PART_OPEN, .ordinal = 1}, pilot->progress.before).widget !=
        NO_WIDGET)
        return true;
    struct words query =
        words_of(pilot->arena, part->kind == PART_SEARCH ? part->value : pilot->progress.pressed->value);
    for (struct str rest = now->page.text; rest.len;) {
        struct str line = str_cut(&rest, '\n');
        if (!says(line, "\\b(?:search\\w*|results?|match\\w*|no|nothing)\\b") &&
            words_shared(query, words_of(pilot->arena, line), WEIGHT_SOFT))
            return true;
    }
    return false;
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
    if (evidence_of_waiting(now))
        return move_stop(pilot, false, "the page is still loading");
    if (expects == EXPECT_RESULTS)
        return lists_results(pilot, part)
                   ? move_done(pilot, "the page shows results")
                   : move_stop(pilot, false, "the page lists no results: %.*s", STR_ARG(first_line(news)));
    return expects == EXPECT_ARRIVAL ? arrival(pilot, part) : effect(pilot, part, news);
}

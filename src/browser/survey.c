#include "browser/tab_state.h"

#include <inttypes.h>

enum { MOST_FRAMES = 32 };

/* The order of a widget's members in page/survey.js. */
enum { KIND, REGION, FLAGS, FORM, GROUP, NAME, HINTS, CONTEXT, VALUE, ADDRESS, OPTIONS, MEMBER_COUNT };
enum {
    SUBMITS = 1,
    POSTS = 2,
    CHOSEN = 4,
    DISABLED = 8,
    REQUIRED = 16,
    INVALID = 32,
    COVERED = 64,
    OPENS_FORM = 128
};
enum { KIND_FRAME = WIDGET_KIND_COUNT };

enum { HEADINGS, TEXT, NOTICES, WARNINGS, DIALOG, FOOTER, TEXT_COUNT };
enum { TITLE = TEXT_COUNT, SCROLLS, PASSWORDS, CONTEXTS, WIDGETS, PART_COUNT };
static const char *const part_names[PART_COUNT] = {"headings",  "text",     "notices", "warnings",
                                                   "dialog",    "footer",   "title",   "scrolls",
                                                   "passwords", "contexts", "widgets"};

struct reading {
    struct tab *tab;
    struct arena *arena;
    struct page *page;
    struct buf widgets;
    struct buf texts[TEXT_COUNT];
    int frames;
};

static void add_widget(struct reading *reading, const struct widget *widget, struct world world,
                       int64_t element) {
    buf_add(&reading->widgets, (struct str){(const char *)widget, sizeof(*widget)});
    BUF_PUSH(&reading->tab->handles, struct handle, world, element, widget->kind);
}

static struct str copied(struct arena *arena, struct str text) {
    return (struct str){arena_copy(arena, text), text.len};
}

static struct str text_of(const struct reading *reading, struct json value) {
    return copied(reading->arena, json_text(&reading->tab->scratch, value));
}

/* Each frame counts its forms and groups from 1. */
static int number_in(int frame_number, struct json value) {
    int number = (int)json_integer(value, 0);
    return number ? number * MOST_FRAMES + frame_number : 0;
}

static const struct str *texts_of(const struct reading *reading, struct json list, size_t *count) {
    struct buf texts = {0};
    for (struct json_cursor item = json_walk(list); json_next(&item);) {
        struct str text = text_of(reading, item.value);
        BUF_PUSH(&texts, struct str, text.ptr, text.len);
    }
    *count = BUF_COUNT(&texts, struct str);
    return buf_finish_items(&texts, reading->arena);
}

static struct widget widget_from(const struct reading *reading, const struct json *members, int frame_number,
                                 const struct widget *owner) {
    int64_t flags = json_integer(members[FLAGS], 0);
    enum region region = (enum region)json_integer(members[REGION], REGION_MAIN);
    struct widget widget = {
        .kind = (enum widget_kind)json_integer(members[KIND], WIDGET_BUTTON),
        .region = region == REGION_MAIN ? owner->region : region,
        .name = text_of(reading, members[NAME]),
        .hints = text_of(reading, members[HINTS]),
        .value = text_of(reading, members[VALUE]),
        .address =
            masking_apply(reading->tab, reading->arena, json_text(&reading->tab->scratch, members[ADDRESS])),
        .form = number_in(frame_number, members[FORM]),
        .group = number_in(frame_number, members[GROUP]),
        .submits = flags & SUBMITS,
        .posts = flags & POSTS,
        .chosen = flags & CHOSEN,
        .disabled = flags & DISABLED,
        .required = flags & REQUIRED,
        .invalid = flags & INVALID,
        .covered = (flags & COVERED) || owner->covered,
        .opens_form = flags & OPENS_FORM,
    };
    widget.options = texts_of(reading, members[OPTIONS], &widget.option_count);
    return widget;
}

static int read_frame(struct reading *reading, const char *frame, const struct widget *owner,
                      struct error *err);

static int read_inner_frame(struct reading *reading, struct world world, int64_t element,
                            const struct widget *owner, struct error *err) {
    struct tab *tab = reading->tab;
    struct json found;
    if (reading->frames == MOST_FRAMES)
        return 0;
    int status =
        tab_evaluate(tab, world, arena_printf(&tab->scratch, "surveyed[%" PRId64 "]", element), &found, err);
    if (status != 0)
        return status;
    tab_send(tab, "DOM.describeNode", "{\"objectId\":%s}",
             tab_quote(tab, json_text(&tab->scratch, json_get(found, "objectId"))));
    status = tab_await(tab, &found, err);
    if (status != 0)
        return status;
    return read_frame(reading, json_string(&tab->scratch, json_get(json_get(found, "node"), "frameId")),
                      owner, err);
}

static int read_widgets(struct reading *reading, struct world world, const struct json *parts,
                        const struct widget *owner, struct error *err) {
    int frame_number = reading->frames++;
    size_t context_count = 0;
    const struct str *contexts = texts_of(reading, parts[CONTEXTS], &context_count);
    int64_t element = 0;
    for (struct json_cursor item = json_walk(parts[WIDGETS]); json_next(&item); element++) {
        struct json members[MEMBER_COUNT] = {0};
        struct json_cursor member = json_walk(item.value);
        for (size_t i = 0; i < MEMBER_COUNT && json_next(&member); i++)
            members[i] = member.value;
        struct widget widget = widget_from(reading, members, frame_number, owner);
        size_t context = (size_t)json_integer(members[CONTEXT], 0) - 1;
        widget.context = context < context_count && contexts[context].len ? contexts[context] : owner->name;
        if (json_integer(members[KIND], 0) != KIND_FRAME)
            add_widget(reading, &widget, world, element);
        else if (read_inner_frame(reading, world, element, &widget, err) < 0)
            return -1;
    }
    return 0;
}

/* `owner` describes the element that holds the frame. */
static int read_frame(struct reading *reading, const char *frame, const struct widget *owner,
                      struct error *err) {
    struct tab *tab = reading->tab;
    struct world world;
    struct json seen;
    int status = tab_enter(tab, frame, &world, err);
    if (status == 0)
        status = tab_compute(tab, world, "survey()", &seen, err);
    if (status != 0)
        return status;
    struct json parts[PART_COUNT];
    json_get_all(seen, part_names, parts, PART_COUNT);
    if (reading->frames)
        BUF_PUSH(&tab->worlds, struct world, world.frame, world.context);
    else
        reading->page->title = text_of(reading, parts[TITLE]);
    reading->page->can_scroll |= json_bool(parts[SCROLLS], false);
    for (struct json_cursor name = json_walk(parts[PASSWORDS]); json_next(&name);)
        masking_note_field(tab, json_text(&tab->scratch, name.value));
    if (owner->region == REGION_DIALOG)
        parts[DIALOG] = parts[TEXT];
    for (size_t i = 0; i < TEXT_COUNT; i++) {
        struct str text = json_text(&tab->scratch, parts[i]);
        if (text.len && reading->texts[i].len)
            buf_add_char(&reading->texts[i], '\n');
        buf_add(&reading->texts[i], text);
    }
    return read_widgets(reading, world, parts, owner, err);
}

static void read_dialog(struct reading *reading) {
    const struct script_dialog *dialog = &reading->tab->dialog;
    struct str message = copied(reading->arena, buf_str(&dialog->message));
    buf_add(&reading->texts[DIALOG], message);
    buf_add(&reading->texts[TEXT], message);
    struct widget field = {WIDGET_FIELD, REGION_DIALOG, message, .form = 1,
                           .value = copied(reading->arena, buf_str(&dialog->answer))};
    struct widget accept = {WIDGET_BUTTON, REGION_DIALOG, STR("OK"), .context = message};
    struct widget dismiss = {WIDGET_BUTTON, REGION_DIALOG, STR("Cancel"), .context = message};
    if (dialog->kind == DIALOG_PROMPT) {
        accept.form = field.form;
        accept.submits = true;
        add_widget(reading, &field, (struct world){0}, DIALOG_FIELD);
    }
    add_widget(reading, &accept, (struct world){0}, DIALOG_ACCEPT);
    if (dialog->kind != DIALOG_ALERT)
        add_widget(reading, &dismiss, (struct world){0}, DIALOG_DISMISS);
}

int survey_previous_entry(struct tab *tab, int64_t *entry, struct error *err) {
    struct json history = {0};
    tab_send(tab, "Page.getNavigationHistory", "{}");
    int status = tab_await(tab, &history, err);
    int64_t earlier = json_integer(json_get(history, "currentIndex"), 0);
    *entry = 0;
    for (struct json_cursor item = json_walk(json_get(history, "entries"));
         earlier-- > 0 && json_next(&item);)
        *entry = json_is(json_get(item.value, "url"), "about:blank")
                     ? 0
                     : json_integer(json_get(item.value, "id"), 0);
    return status;
}

int survey(struct tab *tab, struct arena *arena, struct page *page, struct error *err) {
    struct reading reading = {tab, arena, .page = page};
    int64_t previous = 0;
    int status = 0;
    buf_truncate(&tab->handles, 0);
    if (tab->dialog.kind != DIALOG_NONE) {
        read_dialog(&reading);
    } else {
        buf_truncate(&tab->worlds, 0);
        buf_truncate(&tab->password_fields, 0);
        status = read_frame(&reading, tab->target, &(struct widget){0}, err);
        if (status == 0)
            status = survey_previous_entry(tab, &previous, err);
    }
    page->url = masking_apply(tab, arena, buf_str(&tab->url));
    page->refused_url = masking_apply(tab, arena, buf_str(&tab->refused_url));
    page->headings = buf_finish_str(&reading.texts[HEADINGS], arena);
    page->text = buf_finish_str(&reading.texts[TEXT], arena);
    page->notices = buf_finish_str(&reading.texts[NOTICES], arena);
    page->warnings = buf_finish_str(&reading.texts[WARNINGS], arena);
    page->dialog = buf_finish_str(&reading.texts[DIALOG], arena);
    page->footer = buf_finish_str(&reading.texts[FOOTER], arena);
    page->widget_count = BUF_COUNT(&reading.widgets, struct widget);
    page->widgets = buf_finish_items(&reading.widgets, arena);
    page->status = tab->status;
    page->requests = tab->requests;
    page->failures = tab->failures;
    page->can_go_back = previous != 0;
    return status;
}

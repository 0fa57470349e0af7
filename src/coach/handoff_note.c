#include "coach/handoff_note.h"

#include "base/file.h"
#include "base/front_matter.h"
#include "base/lines.h"

#include <cmark.h>
#include <ctype.h>
#include <string.h>
#include <strings.h>

enum section { SECTION_OTHER, SECTION_GOAL, SECTION_STEPS };

struct reader {
    struct arena *arena;
    enum section section;
    int section_level;
    const char *title;
    const char *opening; /* the first paragraph after the title */
    const char *goal;
    struct buf steps;
};

static const char *plain_text(struct arena *arena, cmark_node *block) {
    struct buf text = {0};
    cmark_iter *inlines = cmark_iter_new(block);
    while (cmark_iter_next(inlines) != CMARK_EVENT_DONE) {
        cmark_node *node = cmark_iter_get_node(inlines);
        cmark_node_type type = cmark_node_get_type(node);
        const char *literal = or_else(cmark_node_get_literal(node), "");
        if (type == CMARK_NODE_SOFTBREAK || type == CMARK_NODE_LINEBREAK)
            buf_add_char(&text, ' ');
        else if (type != CMARK_NODE_HTML_INLINE || !str_starts_with(str_from(literal), "<!--"))
            buf_add_text(&text, literal);
    }
    cmark_iter_free(inlines);
    for (size_t i = 0; i < text.len; i++)
        text.ptr[i] = isspace((unsigned char)text.ptr[i]) ? ' ' : text.ptr[i];
    return arena_copy(arena, str_trim(buf_finish_str(&text, arena)));
}

/* People decorate headings: "2. Open steps (3):". */
static bool is_headed(const char *heading, const char *name) {
    while (*heading && !isalpha((unsigned char)*heading))
        heading++;
    if (strncasecmp(heading, name, strlen(name)) != 0)
        return false;
    const char *rest = heading + strlen(name);
    rest += tolower((unsigned char)*rest) == 's';
    return !isalpha((unsigned char)rest[strspn(rest, " ")]);
}

static void read_heading(struct reader *r, cmark_node *heading) {
    const char *text = plain_text(r->arena, heading);
    int level = cmark_node_get_heading_level(heading);
    enum section section = is_headed(text, "goal") ? SECTION_GOAL : SECTION_OTHER;
    if (is_headed(text, "open step"))
        section = SECTION_STEPS;
    if (level == 1 && !r->title && *text) {
        r->title = text;
        r->opening = NULL;
    }
    bool is_subheading = r->section != SECTION_OTHER && level > r->section_level;
    if (section != SECTION_OTHER || !is_subheading) {
        r->section = section;
        r->section_level = level;
    }
}

/* Any one word in brackets is a tag at the start; at the end most are remarks. */
static struct handoff_step step_of(struct arena *arena, struct str text) {
    enum { LONGEST_OWNER = 16 };
    static const char *const closing_tags[] = {"(you)", "(claude)", "(You)", "(Claude)"};
    struct str rest = text;
    struct str tag = str_cut(&rest, ' ');
    tag.len -= str_ends_with(tag, ":");
    if (!str_starts_with(tag, "(") || !str_ends_with(tag, ")") || tag.len > LONGEST_OWNER || !rest.len) {
        rest = text;
        tag = str_cut_last(&rest, ' ');
        if (str_index(tag, closing_tags, COUNT(closing_tags)) < 0 || !rest.len)
            return (struct handoff_step){.text = arena_copy(arena, text)};
    }
    return (struct handoff_step){arena_copy(arena, str_slice(tag, 1, tag.len - 1)),
                                 arena_copy(arena, str_trim(rest))};
}

static void read_steps(struct reader *r, cmark_node *list) {
    for (cmark_node *item = cmark_node_first_child(list); item; item = cmark_node_next(item)) {
        cmark_node *first = cmark_node_first_child(item);
        struct str text = first ? str_from(plain_text(r->arena, first)) : STR("");
        if (str_starts_with(text, "[ ]"))
            text = str_trim(str_skip(text, strlen("[ ]")));
        if (!text.len || str_starts_with(text, "[x]") || str_starts_with(text, "[X]"))
            continue;
        struct handoff_step step = step_of(r->arena, text);
        BUF_PUSH(&r->steps, struct handoff_step, step.owner, step.text);
    }
}

static void read_block(struct reader *r, cmark_node *block) {
    cmark_node_type type = cmark_node_get_type(block);
    const char **wanted = r->section == SECTION_GOAL ? &r->goal : &r->opening;
    if (type == CMARK_NODE_HEADING)
        read_heading(r, block);
    else if (type == CMARK_NODE_LIST && r->section == SECTION_STEPS)
        read_steps(r, block);
    else if (type == CMARK_NODE_PARAGRAPH && r->section != SECTION_STEPS && !is_set(*wanted))
        *wanted = plain_text(r->arena, block);
}

static struct handoff_note handoff_note_parse(struct arena *arena, struct str markdown) {
    struct reader r = {.arena = arena};
    struct str body = front_matter_body(lines_normalised(arena, markdown));
    cmark_node *document = cmark_parse_document(body.len ? body.ptr : "", body.len, CMARK_OPT_VALIDATE_UTF8);
    for (cmark_node *block = cmark_node_first_child(document); block; block = cmark_node_next(block))
        read_block(&r, block);
    cmark_node_free(document);
    size_t count = BUF_COUNT(&r.steps, struct handoff_step);
    return (struct handoff_note){r.title, or_else(r.goal, or_else(r.opening, NULL)),
                                 buf_finish_items(&r.steps, arena), count};
}

int handoff_note_read(struct arena *arena, const char *path, struct handoff_note *note, struct error *err) {
    struct buf text = {0};
    int status = file_read_text(path, &text, err);
    *note = status == 0 ? handoff_note_parse(arena, buf_str(&text)) : (struct handoff_note){0};
    buf_free(&text);
    return status;
}

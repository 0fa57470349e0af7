#include "guard/rule/statement.h"

#include <cmark.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_STATEMENT = 200, DEEPEST_LIST = 12, MOST_COLUMNS = 12 };

struct reader {
    struct arena *arena;
    struct str text;
    struct buf line_starts; /* of size_t, and the end of the text last */
    const struct statement *first;
    struct statement *last;
    const struct statement *heading;
};

static bool is_lone_tag(struct str line) {
    return line.len > 2 && line.ptr[0] == '<' &&
           (isalpha((unsigned char)line.ptr[1]) || line.ptr[1] == '/') &&
           str_find(line, STR(">")) == line.len - 1;
}

static struct str cut_line(struct str *rest) {
    size_t end = 0;
    while (end < rest->len && rest->ptr[end] != '\n' && rest->ptr[end] != '\r')
        end++;
    struct str line = str_slice(*rest, 0, end);
    *rest = str_skip(*rest, end + (str_starts_with(str_skip(*rest, end), "\r\n") ? 2 : 1));
    return line;
}

static size_t front_matter_lines(struct str rest) {
    if (!str_is(str_trim(cut_line(&rest)), "---"))
        return 0;
    for (size_t count = 2; rest.len; count++)
        if (str_is(str_trim(cut_line(&rest)), "---"))
            return count;
    return 0;
}

/* A no-break space after "#" or "-" would hide the heading or item. */
static void add_with_plain_spaces(struct buf *text, struct str line) {
    const struct str no_break = STR("\u00A0");
    while (line.len) {
        size_t end = str_find(line, no_break);
        buf_add(text, str_slice(line, 0, end));
        buf_add_text(text, end < line.len ? " " : "");
        line = str_skip(line, end + no_break.len);
    }
}

/* cmark would take front matter for a heading, and all that follows a tag such as <rules> for HTML. */
static void keep_markdown(struct reader *r, struct str rest) {
    struct buf text = {0};
    size_t skipped = front_matter_lines(rest);
    for (size_t number = 0; rest.len; number++) {
        struct str line = cut_line(&rest);
        BUF_PUSH(&r->line_starts, size_t, text.len);
        if (number >= skipped && !is_lone_tag(str_trim(line)))
            add_with_plain_spaces(&text, line);
        buf_add_char(&text, '\n');
    }
    BUF_PUSH(&r->line_starts, size_t, text.len);
    r->text = buf_finish_str(&text, r->arena);
}

static struct str source_of(const struct reader *r, cmark_node *node) {
    const size_t *starts = BUF_ITEMS(&r->line_starts, size_t);
    size_t count = BUF_COUNT(&r->line_starts, size_t);
    size_t first = (size_t)cmark_node_get_start_line(node);
    size_t last =
        cmark_node_get_type(node) == CMARK_NODE_HEADING ? first : (size_t)cmark_node_get_end_line(node);
    if (first < 1 || last < first || last >= count)
        return STR("");
    return str_slice(r->text, starts[first - 1] + (size_t)cmark_node_get_start_column(node) - 1,
                     starts[last]);
}

static void add(struct reader *r, struct statement statement) {
    if (!words_left(statement.words))
        return;
    if (statement.words.end - statement.words.at > LONGEST_STATEMENT)
        statement.words.end = statement.words.at + LONGEST_STATEMENT;
    struct statement *added = ARENA_NEW(r->arena, struct statement, 1);
    *added = statement;
    added->text = str_trim(statement.text);
    added->previous = r->last;
    *(r->last ? &r->last->next : &r->first) = added;
    r->last = added;
}

/* People also write one rule a line, with no full stops. */
static bool starts_afresh(struct words rest) {
    const struct word *word = rest.at;
    if (word->line == word[-1].line)
        return false;
    return words_start(rest, "❌|✅|also|oh") ||
           (isupper((unsigned char)word->text.ptr[0]) &&
            (word[-1].kind != WORD_MARK || str_is(word[-1].text, ")")) &&
            words_start(rest, "never|do|don't|no|always|use|avoid|prefer"));
}

static struct words cut_sentence(struct words *rest) {
    struct words sentence = *rest;
    int depth = 0;
    while (words_left(*rest)) {
        if (words_take(rest, "e.g .|eg .|i.e .|vs .|incl ."))
            continue;
        depth += words_start(*rest, "(") - words_start(*rest, ")");
        bool stops = depth <= 0 && words_start(*rest, ".|!|?");
        rest->at++;
        if (stops || (words_left(*rest) && starts_afresh(*rest)))
            break;
    }
    sentence.end = rest->at;
    return sentence;
}

static void read_prose(struct reader *r, struct str text, int64_t line, struct statement model) {
    struct words rest = words_split(r->arena, text, line);
    while (words_left(rest)) {
        model.words = cut_sentence(&rest);
        const char *end = words_left(rest) ? rest.at->source : text.ptr + text.len;
        model.text = (struct str){model.words.at->source, (size_t)(end - model.words.at->source)};
        add(r, model);
        model.continues = true;
        model.opens_item = false;
    }
}

static struct str cut_cell(struct str *row) {
    size_t end = 0;
    bool in_code = false;
    for (; end < row->len && (in_code || row->ptr[end] != '|'); end++) {
        in_code ^= row->ptr[end] == '`';
        end += row->ptr[end] == '\\';
    }
    struct str cell = str_trim(str_slice(*row, 0, end));
    *row = str_skip(*row, end + 1);
    return cell;
}

static struct str row_cells(struct str row) {
    row = str_trim(row);
    return str_skip(row, str_starts_with(row, "|"));
}

/* The words that say, before a cell, what its header says of it. */
static const char *column_lead(struct arena *arena, struct str header) {
    static const struct {
        const char *headers;
        const char *lead;
    } leads[] = {
        {"why|reason*|rationale|notes|what", "; "},
        {"except*|allowed in|allowed where|only in|allowed only|exempt*|where allowed", "; except in "},
        {"allowed|permitted|ok|may|editable", "; permitted: "},
        {"scope|where|applies|banned in|forbidden in", "; applies to "},
        {"not edit|never edit|don't edit|not touch|never touch|don't touch|not modify|never modify|protected|"
         "read-only|generated",
         "; never edit "},
        {"not run|never run|don't run", "; never run "},
        {"❌|don't|not|never|avoid|banned|forbidden|prohibited|disallowed|deprecated|bad|wrong|incorrect|"
         "instead of|rather than|anti-pattern*|replace",
         "; ❌ "},
        {"✅|use|do|instead|prefer*|good|right|correct|replacement|alternative*|with", "; ✅ use "},
    };
    struct words words = words_split(arena, header, 0);
    for (size_t i = 0; i < COUNT(leads); i++)
        if (words_have(words, leads[i].headers))
            return leads[i].lead;
    return "; ";
}

static void read_table(struct reader *r, struct str rest, int64_t line, const struct statement *parent) {
    const char *leads[MOST_COLUMNS];
    size_t columns = 0;
    for (struct str cells = row_cells(str_cut(&rest, '\n')); cells.len && columns < MOST_COLUMNS;)
        leads[columns++] = column_lead(r->arena, cut_cell(&cells));
    str_cut(&rest, '\n');
    for (line += 2; rest.len; line++) {
        struct str row = str_cut(&rest, '\n');
        struct str cells = row_cells(row);
        struct buf sentence = {0};
        for (size_t i = 0; i < columns && cells.len; i++)
            buf_printf(&sentence, " %s%s", leads[i] + (i == 0), arena_copy(r->arena, cut_cell(&cells)));
        struct words words = words_split(r->arena, buf_finish_str(&sentence, r->arena), line);
        add(r, (struct statement){.words = words, .text = row, .opens_item = true, .parent = parent});
    }
}

static bool is_table_ruler(struct str line) {
    for (size_t i = 0; i < line.len; i++)
        if (!strchr("|-: \t", line.ptr[i]))
            return false;
    return str_contains(line, "|") && str_contains(line, "-");
}

static void read_paragraph(struct reader *r, cmark_node *node, struct statement model) {
    struct str text = source_of(r, node);
    int64_t first = cmark_node_get_start_line(node);
    model.is_checklist =
        model.opens_item && is_exactly_among(str_head(text, strlen("[ ] ")), "[ ] |[x] |[X] ");
    text = str_skip(text, model.is_checklist ? strlen("[ ] ") : 0);
    struct str rest = text;
    struct str header = str_cut(&rest, '\n');
    for (int64_t line = first; rest.len; line++) {
        struct str next = str_cut(&rest, '\n');
        if (is_table_ruler(next)) {
            size_t start = (size_t)(header.ptr - text.ptr);
            read_prose(r, str_slice(text, 0, start), first, model);
            read_table(r, str_skip(text, start), line, model.parent);
            return;
        }
        header = next;
    }
    read_prose(r, text, first, model);
}

static void read_heading(struct reader *r, cmark_node *node) {
    struct statement heading = {.text = source_of(r, node),
                                .heading_level = cmark_node_get_heading_level(node)};
    while (str_starts_with(heading.text, "#"))
        heading.text = str_skip(heading.text, 1);
    while (r->heading && r->heading->heading_level >= heading.heading_level)
        r->heading = r->heading->parent;
    heading.parent = r->heading;
    heading.words = words_split(r->arena, heading.text, cmark_node_get_start_line(node));
    add(r, heading);
    if (words_left(heading.words))
        r->heading = r->last;
}

/*
 * The lines under a lead-in, up to the first comment that may turn from bad examples to good ones. A line
 * that opens with a word such as "FORBIDDEN:" is read as prose, and may itself lead in.
 */
static void read_code_block(struct reader *r, cmark_node *node, const struct statement *lead) {
    struct str rest = str_from(cmark_node_get_literal(node));
    int64_t line = cmark_node_get_start_line(node);
    bool is_led_within = false;
    for (line += cmark_node_get_end_line(node) - line >= 2; rest.len; line++) {
        struct str text = str_from(arena_copy(r->arena, str_trim(str_cut(&rest, '\n'))));
        bool is_comment = str_starts_with(text, "#");
        struct str remark = str_trim(str_skip(text, is_comment));
        if (is_exactly_among(str_slice(remark, 0, str_find(remark, STR(" "))),
                             is_comment ? "NEVER|FORBIDDEN:" : "FORBIDDEN:|NEVER:|BANNED:|PROHIBITED:")) {
            read_prose(r, remark, line, (struct statement){.parent = r->heading});
            is_led_within = true;
            lead = str_ends_with(remark, ":") ? r->last : NULL;
        } else if (lead &&
                   ((is_led_within && (is_comment || !text.len)) ||
                    words_have(words_split(r->arena, text, 0), "✅|good|instead|correct|ok|safe|right|use"))) {
            lead = NULL;
        } else if (lead) {
            text =
                str_from(arena_printf(r->arena, "`%s`", arena_copy(r->arena, str_trim(str_cut(&text, '#')))));
            add(r, (struct statement){words_split(r->arena, text, line), text, .opens_item = true,
                                      .is_quoted = true, .parent = lead});
        }
    }
}

static bool leads_in(const struct statement *statement) {
    return str_is(statement->words.end[-1].text, ":") ||
           words_have(statement->words, "the following|of these|listed below") ||
           (!statement->continues && str_starts_with(statement->text, "**") &&
            str_ends_with(statement->text, "**"));
}

/* `above` is what the blocks stand under, if that is not the heading. */
static void read_blocks(struct reader *r, cmark_node *container, const struct statement *above, int depth) {
    bool in_item = cmark_node_get_type(container) == CMARK_NODE_ITEM;
    const struct statement *lead = NULL;
    for (cmark_node *node = cmark_node_first_child(container); node; node = cmark_node_next(node)) {
        const struct statement *before = r->last;
        const struct statement *parent = lead ? lead : above;
        cmark_node_type type = cmark_node_get_type(node);
        bool first = !cmark_node_previous(node);
        if (type == CMARK_NODE_HEADING)
            read_heading(r, node);
        else if (type == CMARK_NODE_PARAGRAPH)
            read_paragraph(r, node,
                           (struct statement){.parent = above ? above : r->heading,
                                              .opens_item = in_item && first,
                                              .continues = in_item && !first});
        else if (type == CMARK_NODE_CODE_BLOCK)
            read_code_block(r, node, lead || before == r->heading ? before : NULL);
        else if (depth < 2 * DEEPEST_LIST)
            read_blocks(r, node, parent, depth + 1);
        bool leads = type == CMARK_NODE_PARAGRAPH && r->last != before && (in_item || leads_in(r->last));
        lead = leads ? r->last : NULL;
    }
}

const struct statement *statements_read(struct arena *arena, struct str markdown) {
    struct reader r = {.arena = arena};
    keep_markdown(&r, str_without_bom(markdown));
    cmark_node *document = cmark_parse_document(r.text.ptr, r.text.len, CMARK_OPT_DEFAULT);
    read_blocks(&r, document, NULL, 0);
    cmark_node_free(document);
    buf_free(&r.line_starts);
    return r.first;
}

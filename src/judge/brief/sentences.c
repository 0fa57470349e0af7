#include "judge/brief/sentences.h"

#include "judge/brief/cues.h"

#include <ctype.h>
#include <string.h>

/* Bounds the work of a pattern. */
enum { LONGEST_SENTENCE = 500 };

static struct str with_plain_marks(struct arena *arena, struct str text) {
    static const struct {
        const char *fancy, *plain;
    } marks[] = {{"’", "'"}, {"“", "\""}, {"”", "\""}, {"—", " - "}, {"–", "-"}, {"•", "-"}, {"\r", ""}};
    struct buf plain = {0};
    while (text.len) {
        size_t i = text.ptr[0] == '\r' || text.ptr[0] == marks[0].fancy[0] ? 0 : COUNT(marks);
        while (i < COUNT(marks) && !str_starts_with(text, marks[i].fancy))
            i++;
        buf_add(&plain, i < COUNT(marks) ? str_from(marks[i].plain) : str_slice(text, 0, 1));
        text = str_skip(text, i < COUNT(marks) ? strlen(marks[i].fancy) : 1);
    }
    return buf_finish_str(&plain, arena);
}

static struct str without_list_mark(struct str line) {
    size_t end = 0;
    while (end < line.len && strchr("#-*>0123456789.)", line.ptr[end]))
        end++;
    return end < line.len && line.ptr[end] == ' ' ? str_trim(str_skip(line, end)) : line;
}

static size_t sentence_length(struct str line) {
    bool in_code = false;
    size_t end = 1;
    for (; end < line.len && end < LONGEST_SENTENCE; end++) {
        char last = line.ptr[end - 1];
        in_code ^= last == '`';
        struct str so_far = str_slice(line, 0, end);
        if (line.ptr[end] == ' ' && !in_code && strchr(".!?;", last) && !str_ends_with(so_far, "e.g.") &&
            !str_ends_with(so_far, "i.e.") && !str_ends_with(so_far, ".."))
            break;
    }
    return end;
}

/* Prose wrapped at a margin goes on in lower case after a long line. */
static struct str next_line(struct arena *arena, struct str *rest, bool is_code) {
    enum { NARROWEST_MARGIN = 60 };
    struct buf joined = {0};
    struct str line = str_trim(str_cut(rest, '\n'));
    while (!is_code && line.len >= NARROWEST_MARGIN && rest->len && islower((unsigned char)rest->ptr[0])) {
        buf_add(&joined, line);
        buf_add_char(&joined, ' ');
        line = str_trim(str_cut(rest, '\n'));
    }
    buf_add(&joined, line);
    return buf_finish_str(&joined, arena);
}

void sentences_split(struct arena *arena, struct str text, struct buf *sentences) {
    struct str rest = with_plain_marks(arena, str_without_bom(text));
    bool is_code = false;
    while (rest.len) {
        struct str line = without_list_mark(next_line(arena, &rest, is_code));
        if (str_starts_with(line, "```")) {
            is_code = !is_code;
            continue;
        }
        while (line.len) {
            struct str sentence = str_slice(line, 0, sentence_length(line));
            line = str_trim(str_skip(line, sentence.len));
            sentence.len -= str_ends_with(sentence, ";");
            unsigned cues = cues_in(sentence) & (is_code ? CUE(PATH) | CUE(COMMAND) : ~0u);
            if (sentence.len > 1)
                BUF_PUSH(sentences, struct sentence, sentence, cues, is_code);
        }
    }
}

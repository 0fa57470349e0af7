/* The list of skills that Claude Code gives the model. */
#include "host/claude/claude.h"

#include <string.h>

bool claude_listing_entry(struct str line, struct str *name, struct str *alias) {
    struct str head = str_slice(line, 2, str_find(line, STR(": ")));
    *name = str_cut(&head, ' ');
    *alias = str_slice(head, 1, str_find(head, STR(")")));
    return str_starts_with(line, "- ") && name->len && (!head.len || str_starts_with(head, "("));
}

struct skills claude_read_listing(struct arena *arena, struct str listing) {
    enum { LONGEST_NAME = 64 };
    struct buf found = {0};
    struct roster_entry *last = NULL;
    while (listing.len) {
        struct str line = str_cut(&listing, '\n');
        struct str name;
        struct str alias;
        size_t colon = str_find(line, STR(": "));
        bool is_entry = claude_listing_entry(line, &name, &alias);
        /* A folder's name may have spaces. Better to name what is no skill than to lose one. */
        if (!is_entry && str_starts_with(line, "- ") && colon < line.len && colon <= LONGEST_NAME) {
            name = str_slice(line, strlen("- "), colon);
            is_entry = true;
        }
        if (is_entry) {
            BUF_PUSH(&found, struct roster_entry, name,
                     {line.ptr + (colon < line.len ? colon + strlen(": ") : line.len), 0});
            last = &BUF_ITEMS(&found, struct roster_entry)[BUF_COUNT(&found, struct roster_entry) - 1];
        }
        if (last)
            last->description.len = (size_t)(line.ptr + line.len - last->description.ptr);
    }
    size_t count = BUF_COUNT(&found, struct roster_entry);
    return (struct skills){buf_finish_items(&found, arena), count};
}

const char *claude_write_listing(struct arena *arena, struct skills skills) {
    struct buf listing = {0};
    buf_add_text(&listing,
                 "These skills are available through the Skill tool. One that is only named here loads "
                 "in the same way, and then describes itself.\n");
    for (size_t i = 0; i < skills.count; i++) {
        const struct roster_entry *skill = &skills.each[i];
        buf_printf(&listing, "\n- %.*s%s%.*s", STR_ARG(skill->name), skill->description.len ? ": " : "",
                   STR_ARG(skill->description));
    }
    return buf_finish(&listing, arena);
}

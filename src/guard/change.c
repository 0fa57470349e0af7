#include "guard/change.h"

struct change_lines change_lines(const struct change *change) {
    struct change_lines lines = {change->before, change->after, 1};
    while (lines.removed.len && lines.added.len) {
        struct change_lines rest = {lines.removed, lines.added, lines.first + 1};
        if (!str_equal(str_cut(&rest.removed, '\n'), str_cut(&rest.added, '\n')))
            break;
        lines = rest;
    }
    while (lines.removed.len && lines.added.len) {
        struct change_lines rest = lines;
        if (!str_equal(str_cut_last(&rest.removed, '\n'), str_cut_last(&rest.added, '\n')))
            break;
        lines = rest;
    }
    return lines;
}

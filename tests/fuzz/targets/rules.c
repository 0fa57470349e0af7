/* An instruction file: its front matter, globs, patterns and rules, and a change that is held to them. */
#include "fuzz/fuzz.h"

#include "base/front_matter.h"
#include "guard/glob.h"
#include "guard/pattern.h"

#include <string.h>

static void check_front_matter(struct arena *arena, struct str markdown, struct str saved) {
    REQUIRE(lies_within(front_matter_body(markdown), markdown));
    REQUIRE(str_equal(front_matter_text(arena, markdown, "description"),
                      front_matter_text(arena, saved, "description")));
    REQUIRE(same_text(front_matter_list(arena, markdown, "paths"), front_matter_list(arena, saved, "paths")));
}

static void check_glob(struct arena *arena, struct str glob, struct str path) {
    if (glob_matches(glob, STR("src/a.ts")))
        REQUIRE(glob_matches(glob, STR("src/a.ts/inside")));
    glob_matches(glob, path);
    globs_match(replaced(arena, glob, " ", "\n"), path);
}

static void hold_to_rules(struct arena *arena, struct str markdown, struct rule_list list,
                          struct change change) {
    struct reach reach = {"/project", front_matter_list(arena, markdown, "paths"), "/project/CLAUDE.md"};
    struct examination *examination = examine(arena, &change);
    struct breach breach;
    for (size_t i = 0; i < list.count; i++) {
        if (rule_is_broken(examination, &list.rules[i], &reach, &breach))
            REQUIRE(list.rules[i].ban_count && is_set(breach.what) && breach.rule_line >= 1);
    }
    const struct pattern *patterns = NULL;
    size_t count = patterns_read(arena, markdown, &patterns);
    int64_t steps = 10000;
    for (size_t i = 0; i < count; i++) {
        struct error err;
        int broken = pattern_is_broken(arena, &patterns[i], &change, &reach, &steps, &breach, &err);
        REQUIRE(broken <= 0 || !pattern_fault(arena, &patterns[i]));
    }
}

static struct rule_list read_rules(struct arena *arena, struct str markdown, struct str saved) {
    struct rule_list list = rules_read(arena, markdown, NULL);
    struct str packed = rules_pack(arena, list);
    struct rule_list cached;
    REQUIRE(rules_unpack(arena, packed, &cached) && cached.count == list.count);
    struct rule_list from_saved = rules_read(arena, saved, NULL);
    REQUIRE(from_saved.count == list.count);
    for (size_t i = 0; i < list.count; i++) {
        const struct rule *rule = &list.rules[i];
        REQUIRE(rule->line >= 1 && (size_t)rule->line <= markdown.len && !strchr(rule->words, '\n'));
        REQUIRE(rule->line == from_saved.rules[i].line && same_text(rule->words, from_saved.rules[i].words));
        REQUIRE(same_text(or_else(rule_describe(arena, rule), ""),
                          or_else(rule_describe(arena, &cached.rules[i]), "")));
    }
    return cached;
}

/* The input is the file, a form feed, and then what is tried both as new code and as a command. */
void fuzz_rules(struct arena *arena, struct str input) {
    static const char *const files[] = {"/project/src/a.ts", "/project/tests/test_a.py", "/project/a.go",
                                        "/project/run.sh", "/project/package.json"};
    struct str markdown = str_cut(&input, '\f');
    struct str saved = as_saved_on_windows(arena, markdown);
    check_front_matter(arena, markdown, saved);
    struct str first_line = str_cut(&(struct str){markdown.ptr, markdown.len}, '\n');
    check_glob(arena, first_line, input);
    struct rule_list list = read_rules(arena, markdown, saved);
    const char *file = files[input.len % COUNT(files)];
    hold_to_rules(arena, markdown, list, (struct change){CHANGE_CREATE, file, .after = input});
    hold_to_rules(arena, markdown, list, (struct change){CHANGE_COMMAND, "/project", .after = input});
}

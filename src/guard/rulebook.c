#include "guard/rulebook.h"

#include "base/file.h"
#include "base/front_matter.h"
#include "base/lines.h"
#include "base/path.h"
#include "base/process.h"
#include "guard/glob.h"
#include "host/host.h"
#include "settings/memo.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

enum { MOST_IMPORT_HOPS = 5, MOST_IMPORTS = 2000 };

const char *rule_id(struct arena *arena, const char *words) {
    return arena_printf(arena, "%08" PRIx32, (uint32_t)(str_mix(0, str_from(words)) >> 32));
}

const char *rulebook_shorten(const struct rulebook *book, const char *path) {
    return or_else(path_within(book->repository, path), paths_shorten(book->arena, book->paths, path));
}

static bool is_new(struct rulebook *book, uint64_t key) {
    if (map_get(&book->seen, key))
        return false;
    map_put(&book->seen, key, book->arena);
    return true;
}

static struct rule_list rules_of(struct rulebook *book, struct str text) {
    const char *memo = memo_path(book->arena, book->paths, "rules", text);
    struct rule_list list;
    if (rules_unpack(book->arena, memo_read(book->arena, memo), &list))
        return list;
    list = rules_read(book->arena, text, book->judge);
    memo_write(book->arena, memo, rules_pack(book->arena, list));
    return list;
}

/* Reading this much can take over a second, and a hook is waiting. */
static struct str readable_part(struct rulebook *book, const char *shown, struct str text) {
    enum { MOST_BYTES = MIB / 4, MOST_LINES = 30000 };
    struct str rest = text;
    int lines = 0;
    for (struct str next = rest; rest.len && lines < MOST_LINES; lines++, rest = next) {
        str_cut(&next, '\n');
        if (text.len - next.len > MOST_BYTES)
            break;
    }
    if (str_trim(rest).len && !book->fault)
        book->fault = arena_printf(book->arena, "%s is too long: sentences after line %d are not checked",
                                   shown, lines);
    return str_slice(text, 0, text.len - rest.len);
}

static void add_file(struct rulebook *book, const char *path, struct reach reach, int hops);

static void add_import(struct rulebook *book, const struct reach *importer, struct str name, int hops) {
    struct arena *arena = book->arena;
    name = str_cut(&name, '#');
    while (name.len && strchr(".,;:)*", name.ptr[name.len - 1]))
        name.len--;
    if (!name.len || ++book->imports > MOST_IMPORTS)
        return;
    struct buf unescaped = {0};
    for (bool home = str_starts_with(name, "~/"); name.len; home = false) {
        buf_add_text(&unescaped, home ? book->paths->home : "");
        buf_add(&unescaped, str_skip(str_cut(&name, '\\'), home));
    }
    const char *path =
        path_resolve(arena, file_folder(arena, importer->rule_file), buf_finish(&unescaped, arena));
    /* People import source files and package.json for reference, and those hold no rules. */
    const char *extension = strrchr(strrchr(path, '/'), '.');
    static const char *const prose[] = {".md", ".mdc", ".markdown", ".txt", ".cursorrules"};
    if (extension ? str_index(str_from(extension), prose, COUNT(prose)) >= 0
                  : path_within(importer->root, path) != NULL)
        add_file(book, path, *importer, hops + 1);
}

static void add_imports(struct rulebook *book, const struct reach *importer, struct str text, int hops) {
    bool fenced = false;
    for (struct str rest = text; rest.len && hops < MOST_IMPORT_HOPS;) {
        struct str line = str_trim(str_cut(&rest, '\n'));
        fenced ^= str_starts_with(line, "```") || str_starts_with(line, "~~~");
        if (fenced || !str_contains(line, "@") || str_starts_with(line, "<!--"))
            continue;
        bool in_code = false;
        for (size_t at = 0; at < line.len; at++) {
            in_code ^= line.ptr[at] == '`';
            if (in_code || line.ptr[at] != '@' || (at && !isspace((unsigned char)line.ptr[at - 1])))
                continue;
            size_t start = ++at;
            while (at < line.len && (!isspace((unsigned char)line.ptr[at]) || line.ptr[at - 1] == '\\'))
                at++;
            add_import(book, importer, str_slice(line, start, at), hops);
        }
    }
}

static void add_file(struct rulebook *book, const char *path, struct reach reach, int hops) {
    struct arena *arena = book->arena;
    struct stat status;
    if (stat(path, &status) < 0 || !S_ISREG(status.st_mode) ||
        (is_set(book->excluded) && globs_match(str_from(book->excluded), str_from(path + 1))) ||
        !is_new(book, str_mix(status.st_ino ^ (uint64_t)status.st_dev << 48, str_from(reach.root))))
        return;
    struct buf bytes = {0};
    struct error err;
    int read = file_read_text(path, &bytes, &err);
    struct str text = lines_normalised(arena, buf_finish_str(&bytes, arena));
    if (read < 0) {
        book->fault = or_else(book->fault, arena_copy(arena, str_from(err.message)));
        return;
    }
    reach.rule_file = path_resolve(arena, NULL, path);
    reach.globs = or_else(front_matter_list(arena, text, "paths"), reach.globs);
    add_imports(book, &reach, text, hops);
    struct rule_file *file = ARENA_NEW(arena, struct rule_file, 1);
    *file = (struct rule_file){rulebook_shorten(book, path), reach, .next = book->first};
    file->list = rules_of(book, readable_part(book, file->shown, text));
    file->pattern_count = patterns_read(arena, text, &file->patterns);
    book->first = file;
}

void rulebook_add(struct rulebook *book, const char *path, const char *root) {
    /* What is written above the repository, or by the user for all of them, speaks of this one's paths. */
    bool is_nested = root && path_within(book->repository, root);
    add_file(book, arena_copy(book->arena, str_from(path)),
             (struct reach){.root = is_nested ? root : book->repository}, 0);
}

void rulebook_visit(struct rulebook *book, const char *folder) {
    if (!path_within(book->repository, folder))
        return;
    for (size_t end = 0; folder[end] == '/' && folder[end + 1];) {
        end += 1 + strcspn(folder + end + 1, "/");
        struct str part = {folder, end};
        if (map_get(&book->seen, str_hash(part)))
            continue;
        const char *above = arena_copy(book->arena, part);
        if (!file_exists(above))
            return;
        map_put(&book->seen, str_hash(part), book->arena);
        book->host->add_instructions(book, above);
    }
}

void rulebook_visit_all(struct rulebook *book) {
    enum { LIMIT_MS = 5000 };
    const char *git = process_find(book->arena, "git");
    const char *argv[] = {git,        "-C",   book->repository,     "-c",   "core.fsmonitor=",
                          "ls-files", "-coz", "--exclude-standard", "*.md", NULL};
    struct buf names = {0};
    struct error not_a_repository;
    if (git)
        process_output(argv, LIMIT_MS, &names, &not_a_repository);
    for (struct str rest = buf_str(&names); rest.len;) {
        const char *path = arena_printf(book->arena, "%s/%.*s", book->repository, STR_ARG(rest));
        str_cut(&rest, '\0');
        rulebook_visit(book, file_folder(book->arena, path));
    }
    buf_free(&names);
}

const char *rulebook_folder_for(struct arena *arena, const struct host *host, const char *folder,
                                const struct change *change) {
    folder = path_resolve(arena, NULL, or_else(folder, "."));
    if (change->kind == CHANGE_COMMAND)
        return folder;
    const char *here = host->project_of(arena, folder);
    const char *there = host->project_of(arena, file_folder(arena, change->path));
    if (same_text(here, there) || !path_within(there, change->path))
        return folder;
    return path_within(there, here) || (path_within(here, there) && paths_is_worktree(arena, there)) ? there
                                                                                                     : folder;
}

struct rulebook rulebook_open(struct arena *arena, const struct paths *paths, const struct host *host,
                              struct judge *judge, const char *folder) {
    folder = path_resolve(arena, NULL, or_else(folder, "."));
    struct rulebook book = {arena, paths, host, judge, .repository = host->project_of(arena, folder)};
    host->add_instructions(&book, NULL);
    rulebook_visit(&book, folder);
    return book;
}

void rulebook_close(struct rulebook *book) {
    map_free(&book->seen);
}

/* `properties TARGET` runs a fuzz target on its cases, and on seeded mutations of them, with any compiler. */
#include "unit/test.h"

#include "base/file.h"
#include "fuzz/fuzz.h"

#include <ctype.h>
#include <glob.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static const struct fuzz_target *target;
static struct arena arena;
static struct buf cases, words; /* of struct str */
static uint64_t seed = 1;

/* What is being tried, and where it is left if it fails. */
static struct str current;
static int evidence;

static void leave_evidence(int signal_number) {
    if (write(evidence, current.ptr, current.len) < 0)
        _exit(EXIT_FAILURE);
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

static struct str contents(const char *path) {
    struct buf bytes = {0};
    assert_int_equal(file_read(path, MIB, &bytes, &(struct error){0}), 0);
    return buf_finish_str(&bytes, &arena);
}

/* A line of a libFuzzer dictionary: in quotes, with \\, \" and \xHH. */
static struct str word_of(struct str line) {
    struct buf word = {0};
    for (size_t at = 1; at + 1 < line.len; at++) {
        char c = line.ptr[at];
        if (c == '\\' && (c = line.ptr[++at]) == 'x') {
            c = (char)strtol(arena_copy(&arena, str_slice(line, at + 1, at + 3)), NULL, 16);
            at += 2;
        }
        buf_add_char(&word, c);
    }
    return buf_finish_str(&word, &arena);
}

static int load(void **state) {
    (void)state;
    glob_t found;
    assert_int_equal(
        glob(arena_printf(&arena, SOURCE_DIR "/tests/fuzz/cases/%s/*", target->name), 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        struct str bytes = contents(found.gl_pathv[i]);
        BUF_PUSH(&cases, struct str, bytes.ptr, bytes.len);
    }
    globfree(&found);
    for (struct str rest =
             contents(arena_printf(&arena, SOURCE_DIR "/tests/fuzz/words/%s.dict", target->name));
         rest.len;) {
        struct str word = word_of(str_cut(&rest, '\n'));
        BUF_PUSH(&words, struct str, word.ptr, word.len);
    }
    return 0;
}

static struct str any_of(const struct buf *list) {
    return BUF_ITEMS(list, struct str)[random_below(&seed, BUF_COUNT(list, struct str))];
}

static struct str any_part(struct str text) {
    size_t at = random_below(&seed, text.len + 1);
    return str_slice(text, at, at + random_below(&seed, 1U << random_below(&seed, 9)));
}

static bool is_in_word(char c) {
    return isalnum((unsigned char)c) || c == '_' || c == '.' || c == '-';
}

/* The whole word at `part`, with its quotes: replacing one tends to leave JSON valid. */
static struct str word_at(struct str text, struct str part) {
    size_t from = (size_t)(part.ptr - text.ptr);
    size_t to = from;
    while (from > 0 && is_in_word(text.ptr[from - 1]))
        from--;
    while (to < text.len && is_in_word(text.ptr[to]))
        to++;
    size_t quoted = from > 0 && to < text.len && text.ptr[from - 1] == '"' && text.ptr[to] == '"';
    return str_slice(text, from - quoted, to + quoted);
}

static struct str mutated(struct arena *scratch, struct str text) {
    char byte = (char)random_below(&seed, 256);
    struct str other = any_of(&cases);
    struct str old = any_part(text);
    struct str new = any_part(other);
    switch (random_below(&seed, 8)) {
    case 0:
        old = str_slice(old, 0, 1);
        new = (struct str){&byte, 1};
        break;
    case 1:
        new.len = 0;
        break;
    case 2:
        old.len = 0;
        new = any_of(&words);
        break;
    case 3:
        break;
    case 4:
        old = word_at(text, old);
        new = word_at(other, new);
        break;
    default:
        old = word_at(text, old);
        new = any_of(&words);
    }
    size_t at = (size_t)(old.ptr - text.ptr);
    struct buf out = {0};
    buf_add(&out, str_slice(text, 0, at));
    buf_add(&out, new);
    buf_add(&out, str_skip(text, at + old.len));
    return buf_finish_str(&out, scratch);
}

TEST(the_properties_hold_of_each_case) {
    for (size_t i = 0; i < BUF_COUNT(&cases, struct str); i++)
        fuzz_run(target, current = BUF_ITEMS(&cases, struct str)[i]);
}

TEST(the_properties_hold_of_mutations) {
    struct arena scratch = {0};
    for (size_t i = 0; i < target->mutations; i++) {
        current = any_of(&cases);
        for (size_t left = 1 + random_below(&seed, 4); left; left--)
            current = mutated(&scratch, current);
        fuzz_run(target, current);
        arena_free(&scratch);
    }
}

int main(int argc, char **argv) {
    target = fuzz_begin(argc > 1 ? argv[1] : NULL);
    const char *path = arena_printf(&arena, BUILD_DIR "/tests/fuzz/%s.failure", target->name);
    unlink(path);
    evidence = file_open_private(path, &(struct error){0});
    print_message("An input that breaks a property is left in %s\n", path);
    signal(SIGABRT, leave_evidence);
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_properties_hold_of_each_case),
                                       cmocka_unit_test(the_properties_hold_of_mutations)};
    return cmocka_run_group_tests(tests, load, NULL);
}

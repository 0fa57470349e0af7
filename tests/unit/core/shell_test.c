#include "test.h"

#include "base/buf.h"
#include "guard/shell.h"

#include <string.h>

struct example {
    const char *line;
    const char *expected;
};

typedef void describer(struct buf *out, const struct shell_script *script);

/** Such as "a,x; |b; sudo:c@/tmp": words, a pipe, a wrapper, and a folder other than the first. */
static void describe_commands(struct buf *out, const struct shell_script *script) {
    for (size_t i = 0; i < script->command_count; i++) {
        const struct shell_command *command = &script->commands[i];
        buf_printf(out, "%s%s", i ? "; " : "", command->piped_from_last ? "|" : "");
        if (command->wrapper)
            buf_printf(out, "%s:", command->wrapper);
        for (size_t j = 0; j < command->assignment_count; j++)
            buf_printf(out, "[%s]", command->assignments[j]);
        for (size_t j = 0; j < command->word_count; j++)
            buf_printf(out, "%s%s", j ? "," : "", command->words[j]);
        if (!same_text(command->folder, "/r"))
            buf_printf(out, "@%s", command->folder);
    }
}

static void describe_last_command(struct buf *out, const struct shell_script *script) {
    describe_commands(out, &(struct shell_script){.commands = script->commands + script->command_count - 1,
                                                  .command_count = 1});
}

static void describe_files(struct buf *out, const struct shell_script *script) {
    for (size_t i = 0; i < script->file_count; i++) {
        const struct change *file = &script->files[i];
        buf_printf(out, "%s%c%s", i ? "; " : "", "~+-"[file->kind], file -> path);
        if (file->after.len)
            buf_printf(out, "=%.*s", STR_ARG(file->after));
    }
}

static void check(const struct example *examples, size_t count, describer *describe) {
    for (size_t i = 0; i < count; i++) {
        struct arena arena = {0};
        struct buf out = {0};
        struct shell_script script = shell_read(&arena, str_from(examples[i].line), "/r");
        describe(&out, &script);
        assert_string_equal(buf_finish(&out, &arena), examples[i].expected);
        arena_free(&arena);
    }
}

TEST(the_grammar_gives_each_command) {
    static const struct example examples[] = {
        {"a 'b c' \"d\\\"e\" f\\ g '' $'h\\'i' # j; k", "a,b c,d\"e,f g,,h'i"},
        {"a && b || c; d | e |& f & g\r\nh a#b \\\n i", "a; b; c; d; |e; |f; g; h,a#b,i"},
        {"a |\n b", "a; |b"},
        {"X=1 Y='2 3' a Z=4 >out 2>&1 <in", "[X=1][Y=2 3]a,Z=4"},
        {"X=$(a); Y=(b c)", "a"},
        {"if a; then b; elif ! c; then d; else { e; }; fi", "a; b; c; d; e"},
        {"for x in rm $(a); do b \"$x\"; done; for ((i=0;i<2;i++)); do c; done", "a; b,$x; c"},
        {"a | while read x; do b; done", "a; |read,x; b"},
        {"x=$(case $y in rm|b) c;; (d) e;; esac); f", "c; e; f"},
        {"f() { a; }; function g { b; }", "a; b"},
        {"[[ a > b && -f $(c) ]] && d $((1 << 2)) ${e:-$(f)}", "c; f; d,$((1 << 2)),${e:-$(f)}"},
        {"a \"x $(b \")\") `c`\" '$(d)' | e <(f)", "b,); c; f; a,x $(b \")\") `c`,$(d); |e,<(f)"},
        {"a <<'E' && b\nrm $(c)\nE\nd", "a; b; d"},
        {"a <<-E\n\trm $(c)\n\tE\nd", "a; c; d"},
        {"git commit -m \"$(cat <<'EOF'\nDon't (rm) `x`\nEOF\n)\" && b",
         "cat; git,commit,-m,Don't (rm) `x`; b"},
        {"cd a/../b && c; (cd /t; d); e; cd -; f",
         "cd,a/../b; c@/r/b; cd,/t@/r/b; d@/t; e@/r/b; cd,-@/r/b; f"},
        {"bash -lc 'a; b'; eval \"c d\"", "bash,-lc,a; b; a; b; eval,c d; c,d"},
        {"echo a | sh; sh x.sh <<<b", "echo,a; |sh; a; sh,x.sh"},
        {"a \"b; c", "a,b; c"},
    };
    check(examples, COUNT(examples), describe_commands);
}

TEST(a_wrapped_command_comes_again) {
    static const struct example examples[] = {
        {"sudo -u me rm x", "sudo:rm,x"},
        {"/usr/bin/env -C sub A=1 make", "env:[A=1]make@/r/sub"},
        {"time timeout -k 1 5s nice -n 3 make", "nice:make"},
        {"a | xargs -I {} -n1 rm {}", "xargs:rm,{}"},
        {"find . -exec a {} \\; -exec rm {} +", "find:rm,{}"},
        {"npx -y jest --ci", "npx:jest,--ci"},
        {"pnpm --filter web exec tsc", "pnpm:tsc"},
        {"pnpm add exec x", "pnpm,add,exec,x"},
        {"uv run --with x pytest -q", "uv:pytest,-q"},
        {"uv run bash -c pytest", "uv:pytest"},
        {"python3.12 -u -m pip install x", "python3.12:pip,install,x"},
        {"python x.py -m y", "python,x.py,-m,y"},
        {"docker compose -f c.yml exec -T web rspec", "docker:rspec"},
        {"docker run --rm -v a:b image", "docker,run,--rm,-v,a:b,image"},
        {"command -v npm", "command,-v,npm"},
    };
    check(examples, COUNT(examples), describe_last_command);
}

TEST(files_are_found_with_the_text_that_they_get) {
    static const struct example examples[] = {
        {"echo a  b >> f 2>/dev/null; c &>g 2>h >&2", "~/r/f=a b\n; ~/r/g; ~/r/h"},
        {"cat > f <<'E'\n$x\nE", "~/r/f=$x\n"},
        {"printf '%s=\\n' a | sudo tee -a f", "~/r/f=a=\n"},
        {"cd s; rm -rf a ../b -- -c; touch d", "-/r/s/a; -/r/b; -/r/s/-c; +/r/s/d"},
        {"mv a b; cp -r c d e; git mv f g/", "-/r/a; ~/r/b; ~/r/e/c; ~/r/e/d; -/r/f; ~/r/g/f"},
        {"sed -i '' 's/a/b\\/c/g' f; sed -n 1p g", "~/r/f=b/c\n"},
        {"sed -i.bak -e '/x/a y' f; perl -pi -e 's|a|b|' g", "~/r/f= y\n; ~/r/g=b\n"},
        {"rm $TMP/a \"$PWD/b\"", "-/$TMP/a; -/r/b"},
        {"git rm --cached a; docker exec c sh -c 'rm a > b'; echo '> c'; find -exec rm {} +", ""},
    };
    check(examples, COUNT(examples), describe_files);
}

TEST(any_quoted_word_comes_back_whole) {
    static const char alphabet[] = "a \n\t\"\\$`(){}<>|&;#=\xFF";
    uint64_t seed = 2;
    for (int round = 0; round < 5000; round++) {
        struct arena arena = {0};
        char word[12] = {0};
        for (uint64_t n = random_below(&seed, sizeof word); n; n--)
            word[n - 1] = alphabet[random_below(&seed, sizeof alphabet - 1)];
        struct shell_script script =
            shell_read(&arena, str_from(arena_printf(&arena, "a '%s'; b", word)), "/");
        assert_int_equal(script.command_count, 2);
        assert_string_equal(script.commands[0].words[1], word);
        arena_free(&arena);
    }
}

static const char *const pieces[] = {
    " ",           "\n",    "'",       "\"",    "\\",     "`",     "$(",  "${",     "$((",     "(",
    ")",           "}",     "|",       "&",     ";",      ";;",    "<",   ">",      "<<E",     "E",
    "2",           "=",     "#",       "-",     "eval ",  "sudo ", "cd ", "sh -c ", "sed -i ", "s/",
    "mv ",         "case ", "esac ",   "for ",  "[[ ",    "cat",   "..",  "/",      "%",       "printf ",
    "find -exec ", "\xFF",  "eval $(", "cd a;", "tee a|", "git ",  "<(",
};

static void check_well_formed(struct buf *line) {
    struct arena arena = {0};
    struct shell_script script = shell_read(&arena, buf_str(line), "/r");
    for (size_t i = 0; i < script.command_count; i++)
        assert_true(script.commands[i].word_count && script.commands[i].folder[0] == '/');
    for (size_t i = 0; i < script.file_count; i++)
        assert_true(script.files[i].path[0] == '/' && !strstr(script.files[i].path, "/../"));
    arena_free(&arena);
    buf_free(line);
}

TEST(any_text_gives_a_well_formed_script) {
    uint64_t seed = 3;
    for (int round = 0; round < 50000; round++) {
        struct buf line = {0};
        for (uint64_t n = random_below(&seed, 24); n; n--)
            buf_add(&line, random_below(&seed, 99) ? str_from(pieces[random_below(&seed, COUNT(pieces))])
                                                   : STR("\0"));
        check_well_formed(&line);
    }
}

TEST(endless_nesting_ends) {
    for (size_t i = 0; i < COUNT(pieces); i++) {
        struct buf line = {0};
        for (int n = 0; n < 100000; n++)
            buf_add_text(&line, pieces[i]);
        check_well_formed(&line);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_grammar_gives_each_command),
        cmocka_unit_test(a_wrapped_command_comes_again),
        cmocka_unit_test(files_are_found_with_the_text_that_they_get),
        cmocka_unit_test(any_quoted_word_comes_back_whole),
        cmocka_unit_test(any_text_gives_a_well_formed_script),
        cmocka_unit_test(endless_nesting_ends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

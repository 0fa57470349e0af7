#include "guard/rule/place.h"

#include "guard/rule/thing.h"

static const char phrase_ends[] =
    ";|:|.|!|?|—|→|❌|✅|except|excluding|outside|other than|apart from|unless|without|because|"
    "since|so|as|when|if|while|before|after|until|but|that|which|where|use|prefer|never|not|don't|do|no|"
    "avoid|always|must|should|may|can|cannot|is|are|instead|rather|for|to|with|by|via|even|only|we|you|"
    "it|they|directly|including|stay*|talks|uses|calls|keep|has|have|will|gets|fails|goes|belong*|does|"
    "doesn't";

static const char everywhere[] =
    "the|a|an|any|all|every|our|your|this|these|those|new|any context|command|commands|issues|pr|prs|"
    "diff|diffs|pull request*|form|again|code|codebase|file|files|source|sources|repo|repository|project|"
    "monorepo|workspace|directory|directories|folder|folders|dir|tree|package|packages|module|modules|"
    "crate|crates|layer|anything|everything|anywhere|committed|checked-in|general|here|entire|whole|"
    "commit|commits|final|raw|plain|vanilla|code path*|agent session*|laptop|machine|this service|this "
    "app|this library|this plugin|this package|"
    "change|changes|patch|patches|branch of|subfolders|subdirectories|frontmatter|front matter|and|or|"
    "nor|/|+|,|of|e.g|i.e|such as|like|matching|named|ending in|agent*|contributors|claude|react|there|"
    "itself|both|either|case|cases|circumstance*|comments|logs|output|strings|log messages|documentation|"
    "docs|commit messages|queries|sql|type annotations|signatures|imports|favor|favour|" PLACE_PREPOSITIONS;

static const char tests[] = "test|tests|testing|spec|specs|unit test*|test suite*|test helper*|test-only";

static const char production[] =
    "production|prod|non-test|library|libraries|application|app code|runtime code|"
    "shipped|production paths|production builds|non test";

static const char entry_points[] = "{cli,cmd,bin,main,__main__}{,.*}";

/* Nouns for files that are not known by that word alone. */
static const struct {
    const char *nouns;
    const char *globs;
} file_kinds[] = {
    {"component", "*component*\n*.{tsx,jsx,vue,svelte}"},
    {"cli|entry*|main|binar*", entry_points},
    {"configuration", "*config*"},
    {"header", "*.{h,hh,hpp}"},
    {"manifest|pod|playbook|chart", "*.{yaml,yml}"},
    {"notebook|cell", "*.ipynb"},
    {"script", "*script*\n*.{sh,bash}"},
    {"template|markup", "*template*\n*.{html,erb,j2,twig,vue,svelte}"},
    {"style", "*style*\n*.{css,scss,less}"},
};

/* Parts of a file or of a run, and not kinds of file. */
static const char unplaceable[] =
    "loop*|path|paths|function*|method*|callback*|constructor*|block*|bod*|context*|ci|mode|class*|closure*|"
    "render*|branch*|place*|way*|order|parallel|thread*|hot|async|public|same|one|other|such|some|most|front|"
    "decorator*|goroutine*|own|its|their|session*|background|foreground|sandbox|terminal|top|practice";

static void add_path(struct arena *arena, struct places *places, struct str path, bool nested) {
    struct str glob = path_globs(arena, path);
    /* "*.tsx files under src/" is one place, not two. */
    if (nested && str_starts_with(str_from(places->globs), "*.") &&
        !has_any_of(str_from(places->globs), "\n"))
        places->globs = arena_printf(arena, "%.*s%s**/%s", STR_ARG(glob), str_ends_with(glob, "/") ? "" : "/",
                                     places->globs);
    else
        places->globs = with_line(arena, places->globs, glob);
}

static void add_guess(struct arena *arena, struct places *places, struct str noun) {
    if (noun.len > 4 && str_ends_with(noun, "ies"))
        noun.len -= 3;
    else if (noun.len > 3 && str_ends_with(noun, "s"))
        noun.len--;
    const char *stem = path_globs(arena, noun).ptr;
    const char *glob = noun.len > 3 ? arena_printf(arena, "*%s*", stem)
                                    : arena_printf(arena, "{%s,%ss,%s.*}", stem, stem, stem);
    for (size_t i = 0; i < COUNT(file_kinds); i++)
        if (is_among(noun, file_kinds[i].nouns))
            glob = file_kinds[i].globs;
    places->guessed = with_line(arena, places->guessed, str_from(glob));
}

static void take_one(struct arena *arena, struct words *words, struct places *places, bool nested) {
    const struct word *word = words->at;
    uint32_t language = language_take(words);
    if (language) {
        places->languages |= language;
    } else if (words_take(words, production)) {
        places->production = true;
        places->library |= is_among(word->text, "librar*");
    } else if (words_take(words, tests)) {
        places->tests = true;
    } else if (words_start(*words, "agent file*|agent frontmatter|agent definition*") ||
               !words_take(words, everywhere)) {
        words->at++;
        if (is_path(word->text) && (word->kind == WORD_CODE || looks_like_code(word->text)))
            add_path(arena, places, word->text, nested);
        else if (word->kind == WORD_CODE && has_any_of(word->text, " .([-@:"))
            places->named = with_line(arena, places->named, word->text);
        else if (word->kind != WORD_CODE && is_among(word->text, unplaceable))
            places->vague = true;
        else if (word->kind != WORD_MARK)
            add_guess(arena, places, word->text);
    }
}

static bool opens_paths(struct words words) {
    words_take(&words, "(|( e.g .|( i.e .|( under|( in|( anything under");
    return words_left(words) && is_path(words.at->text);
}

/* After a comma the phrase goes on only as a list does. */
static bool goes_on_after_comma(struct words words) {
    words.at++;
    return words_left(words) && (is_path(words.at->text) || words_start(words, "and|or|tests|scripts") ||
                                 (words.at + 1 < words.end && is_among(words.at[1].text, ",|and|or")));
}

struct places places_take(struct arena *arena, struct words *words) {
    struct places places = {0};
    bool nested = false;
    bool bracketed = false;
    while (words_left(*words) && !words_start(*words, phrase_ends)) {
        if (words_start(*words, "(") ? !opens_paths(*words) : words_start(*words, bracketed ? "(" : ")"))
            break;
        if (words_start(*words, ",") && !goes_on_after_comma(*words))
            break;
        bracketed ^= words_start(*words, "(|)");
        nested = words_start(*words, PLACE_PREPOSITIONS) || (nested && !words_start(*words, "and|or|,"));
        take_one(arena, words, &places, nested);
    }
    return places;
}

bool places_are_certain(const struct places *places) {
    return places->globs || places->languages || places->tests || places->production;
}

void scope_keep_to(struct arena *arena, struct scope *scope, const struct places *places) {
    const char *globs = places->globs || places->tests ? places->globs : places->guessed;
    if (globs)
        scope->within = with_line(arena, scope->within, str_from(globs));
    scope->is_guessed |= globs && !places->globs;
    scope->languages |= places->languages;
    scope->only_tests |= places->tests && !places->production && !places->globs;
    if (places->production && !places->tests) {
        scope->not_tests = true;
        if (!places->globs)
            scope->except = with_line(arena, scope->except, STR("{scripts,examples,benches,bench}/"));
        if (!places->globs && places->library)
            scope->except = with_line(arena, scope->except, str_from(entry_points));
    }
}

void scope_leave_out(struct arena *arena, struct scope *scope, const struct places *places) {
    const char *globs = places->globs ? places->globs : places->guessed;
    if (globs)
        scope->except = with_line(arena, scope->except, str_from(globs));
    scope->not_tests |= places->tests;
    if (places->languages && !globs && !places->tests)
        scope->languages = (scope->languages ? scope->languages : IN_CODE) & ~places->languages;
}

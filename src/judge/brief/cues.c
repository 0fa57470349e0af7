/* After changing a pattern, train the heads again: python -m model.briefs.train. */

#include "judge/brief/cues.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <assert.h>
#include <pcre2.h>
#include <pthread.h>

#define PASS_OVER(pattern) "(?:" pattern ")(*SKIP)(*F)|"
#define NEVER "(?:do not|don't|dont|never|must not|mustn't|should not|shouldn't|no need to|not to|without)"

/* Where an order can begin. */
#define ORDER                                                                                                \
    "(?:^\\W*|[:,-] |\\b(?:and|then|please|just|now|also|first|afterwards|finally|job is to|task is to|you " \
    "to|need to|you'll|"                                                                                     \
    "you will|you should|can you|could you|go ahead and|let's) )"

#define COMMAND                                                                                            \
    "(?:\\b(?:(?:npm|pnpm|yarn|bun|deno) (?:run|test|t|build|lint|check|typecheck|exec|dev|start|-+\\w+)|" \
    "npx \\w+|(?:go|cargo|dotnet|swift|mix|zig|flutter|dart|sbt|bazel|rails|stack|cabal|lein|nx|turbo) "   \
    "(?:test|build|vet|check|clippy|run|bench|analyze|nextest|compile)|make (?:test|check|lint|build|ci|"  \
    "docs|bench|e2e|-)|pytest|tsc|ctest|tox|nox|rspec|phpunit|mvn|gradlew|xcodebuild|bundle exec|uv run|"  \
    "poetry run|python3? (?:-m|\\S+\\.py)|terraform (?:plan|validate)|helm (?:lint|template)|ruff check|"  \
    "docker (?:build|compose up)|mkdocs build|curl|playwright test|manage\\.py test|artisan test)\\b)"

#define EXTENSION                                                                                         \
    "(?:[cm]?[jt]sx?|py|pyi|go|rs|rb|java|kts?|swift|cs|c|h|cc|[ch]pp|mm?|php|exs?|erl|hs|scala|clj|lua|" \
    "dart|zig|sh|ps1|sql|mdx?|rst|txt|adoc|tex|jsonc?|ya?ml|toml|ini|cfg|conf|xml|html?|s?css|less|vue|"  \
    "svelte|astro|tf|tfvars|proto|graphql|prisma|gradle|csv|lock|mod|ipynb|erb|plist|properties|csproj|"  \
    "cmake|nix|sol|r|jl|gd|po|svg|j2|service|env|example)"

#define FOLDER                                                                                          \
    "(?:src|lib|libs|apps?|pkg|cmd|internal|packages|crates|services|tests?|spec|docs?|scripts|config|" \
    "components|modules|infra|deploy|charts|migrations|db|web|server|backend|frontend|tools|include|"   \
    "public|assets|templates|terraform|k8s|locales|examples|core|utils|plugins)"

// clang-format off
static const char *const patterns[CUE_COUNT] = {
    [CUE_PATH] =
        /* Not places to work: addresses, routes, a check's arguments, what is out of bounds, and pairs of words. */
        PASS_OVER("\\b\\w+://\\S+|\\b[\\w.-]+\\.(?:com|org|io|net|dev)/\\S*|\\blocalhost\\S*|(?<![\\w/])@[\\w-]+/\\S+")
        PASS_OVER(COMMAND "(?:(?! and | then | in | to )[^`,])*")
        PASS_OVER("\\b(?:run|running|execute|rerun|(?:verify|check|test)(?: it)?(?: with|:)) `?(?:(?:node|bash|sh) )?[\\w.-]*/[^`,]*")
        PASS_OVER("\\b" NEVER " (?:touch|edit|modify|change)\\w* (?!.*\\b(?:outside|except|other than|but|beyond|besides)\\b)[^,]*")
        PASS_OVER("\\b(?:node|next|nuxt|vue|react|three|d3|chart|express|moment|day|nest|ember|pdf|video|alpine)\\.js\\b")
        PASS_OVER("\\b(?:client/server|frontend/backend|backend/frontend|ci/cd|i/o|a/b|and/or|read/write|tcp/ip|ui/ux|"
                  "(?:light|dark)/(?:light|dark)|origin/\\S+|(?:branch|on) `?(?:feat|feature|fix|chore|docs|test)/\\S+)")
        PASS_OVER("(?<![\\w.~/*}>-])/(?!(?:home|users/\\w+/\\w|srv|opt|etc|var|tmp|work|workspace|repo|mnt|usr|src)\\b)"
                  "(?!\\S*\\." EXTENSION "\\b)\\S+")
        "[\\w*}\\]]\\.(?-i)" EXTENSION "(?i)(?![\\w(]|\\.\\w)|"
        "(?<![\\w/])(?:" FOLDER "|~|\\.\\.?|\\.\\w+|[a-z]:)[/\\\\][\\w*.{\\[]|(?<!\\S)`?/\\w+/\\w|"
        "\\w/(?:\\*|[`'\",:)]*\\.?(?:\\s|$))|"
        "\\b(?:in|under|inside|within|across|into|folder|directory|files?|scope|paths?):? `?[a-z_][\\w.-]+/[a-z_][\\w.-]|"
        "`[\\w.-]+/[\\w./-]+`|(?<!\\S)\\.(?:env|\\w+ignore|\\w+rc|editorconfig)\\b|"
        "\\b(?:(?:make|docker|gem|jenkins|just|proc|rake|pod)file|(?-i)README|CHANGELOG|CODEOWNERS)\\b|"
        "\\b(?:the|our) (?!same|right|whole|current|working|temp|output|upload|wrong|home)[`\\w.-]+ (?:folder|directory|dir)\\b",
    [CUE_ACCEPTANCE_LABEL] =
        "^\\W*(?:acceptance(?: criteria)?|success(?: criteria)?|definition of done|done(?: when| means| criteria)?|"
        "(?:expected|desired|required) (?:result|behaviou?r|outcome)s?|requirements|end state|exit criteria|ac|dod)"
        "\\W*?(?::|=|$)|\\b(?:done|finished|complete) (?:when|once|means|looks like)\\b(?! you| .{0,40}\\b(?:pass|green))|\\bsuccess (?:means|is|looks)|"
        "\\b(?:expected (?:result|behaviou?r|outcome) is|accept it (?:when|once|if)|know it's (?:right|done|fixed) when)\\b",
    [CUE_OUTCOME] =
        PASS_OVER("\\b(?:(?:you|i|we) (?:should|must|need to|have to)|want you to|must have been|afterwards,? run|"
                  "(?:should|must|needs? to|ha(?:s|ve) to)(?:n't)? (?:still |all )?(?:pass|(?:be|stay) green|be (?:quick|easy)|take long))")
        "\\b(?:should(?:n't)?|must(?:n't)?|ha(?:s|ve) to|needs? to|ought to|may (?:not|never)|so that|such that|(?:fix|change|update) (?:it|that|this),? so|until|ensure|no longer|afterwards?|"
        "end (?:result|state)|ends? up|the (?:goal|target|aim|bar) is|expected|i (?:want|expect)|we (?:want|expect))\\b",
    [CUE_BEHAVIOUR] =
        "\\b(?:so (?:it|the|a|an|they|every|each|no|users?)|returns|shows|exits|raises|rejects|accepts|gets|stays?|"
        "remains?|unchanged|identical|exactly|instead of|rather than|at (?:most|least)|defaults? to|still)\\b",
    [CUE_VALUE] = "\\b(?:to|under|below|within|of|with|than|at) [`'\"]?\\d|\\bfrom \\S+ to \\S|\\bto (?:true|false|['\"])|"
        "\\d ?(?:ms|s|%|[kmg]b|px)\\b",
    [CUE_VERIFICATION_LABEL] =
        "^\\W*(?:verif(?:y|ication)|validat(?:e|ion)|(?:how )?to (?:verify|check|test)(?: it)?|test plan|testing|checks?)"
        "(?: steps| with| by| commands?)?\\W*?(?::|$)(?! *(?:none|n/a))",
    [CUE_COMMAND] = COMMAND "|\\b(?:run|with|via|using) `(?!git)[\\w./-]+ [^`]+`|\\brun `?\\.?\\w*/",
    [CUE_CHECK] =
        ORDER "(?:(?:re-?)?run (?!git)|(?:try|rehearse|exercise) (?!to |not )|"
        "check that |(?:verify|confirm|check|test|validate|prove)(?: \\w+){0,3} (?:with|by|using|via|against)\\b|"
        "(?:confirm|eyeball|smoke-test|sanity-check|spot-check|double-check) )|\\b(?:to (?:verify|confirm|(?:check|test|prove|validate|see)(?: it| that it|\\W*$))|by running|"
        "(?:tests?|suite|specs?|build|lint\\w*|ci)(?: \\w+){0,2} (?:must |should |to )(?:still )?(?:pass|(?:be|stay) green)|"
        "make sure .{0,40}(?:pass|green|compiles|builds)|by hand|manually)",
    [CUE_NARRATIVE] =
        "\\b(?:currently|right now|today|at the moment|yesterday|last (?:week|night|month)|since|(?:is|are|started|keeps?) "
        "(?:failing|broken|red|flaky)|fails|reports?|reported|complain\\w*|was|were|ran|broke|introduced)\\b",
    [CUE_COMMIT_POLICY] =
        "\\b" NEVER " (?:\\w+,? (?:or |and )?){0,2}(?:commit|committing|push|stage|git)\\b(?!\\(| (?:the )?(?:transaction|offset|notif))|"
        "\\b(?:uncommitted|unstaged)\\W*(?:$|for|so|in the)|\\bleave .{0,50}(?:uncommitted|staged|work(?:ing)? ?(?:tree|copy|dir))|"
        "\\bgit commit\\b|\\bleave git\\b|\\bno (?:git|commits?|committing)\\b|^\\W*(?:commits?|git|commit policy|version control|vcs)\\W*?(?::|$)|"
        ORDER "commit(?:[.!]?$|, (?:push|but)| (?:it|them|this|that|your|when|once|as|with|on|to|each|after|every\\w*|locally|directly|and|"
        "separately|per|in|using|if|only|straight|the (?:change|fix|result|work)\\w*)\\b)|"
        "\\b(?:one|single|separate|own|atomic|small|local|make a|create a) commits?\\b(?! (?:that|which|broke))|\\bi(?:'ll| will) (?:\\w+ ){0,3}(?:commit|git)|"
        "\\b(?:open|raise|create|put up) an? (?:draft )?(?:pr|pull request|mr|merge request)\\b",
    [CUE_GIT] =
        PASS_OVER("\\b(?:(?:the|that|which|last|two-phase|every) commits?|commits? (?:the |a )?(?:transaction|subject|list|"
                  "history|view|hook|offset|[0-9a-f]{7})|push notif|git (?:log|blame|bisect|history))")
        "(?<![\\w/.-])(?:commit\\w*|git|push|branch|stage[ds]?|squash|amend|pr|pull request|working (?:tree|copy)|diff|version control)\\b(?![(.]\\w|\\()",
    [CUE_CHANGE] =
        PASS_OVER("\\b(?:write|make|build|create|update) (?:(?:it )?up|sure|me|the case|an? (?:[\\w-]+ ){0,2}(?:list|report|"
                  "summary|plan|note|proposal|recommendation|explanation|overview|inventory)(?= of| on| for|\\W*$))\\b")
        ORDER "(?:add|fix|implement|create|write|rewrite|update|change|edit|modify|refactor|rename|remove|delete|drop|"
        "replace|move|migrate|convert|port|bump|upgrade|extract|split|merge|make|build|wire|patch|correct|clean|tidy|set|"
        "switch|swap|introduce|extend|improve|optimi[sz]e|speed up|harden|apply|rework|redesign|regenerate|reformat|"
        "translate|enable|disable|pin|sort out|get rid|strip|insert|append|scaffold|eliminate|resolve|repair|simplify|"
        "overhaul|restructure|re-?architect|carry out|polish|spruce|tweak|adjust|raise|lower|increase|reduce|document|"
        "integrate|install|configure|wrap|revert|restore|standardi[sz]e|normali[sz]e|moderni[sz]e|consolidate|"
        "deduplicate|reword|author|take care of|deal with|get .{1,30} (?:working|passing|green)|do a .{0,30}clean-?up)\\b(?![(:-])",
    [CUE_THEN_CHANGE] =
        "\\b(?:and|then) (?:then )?(?:fix|patch|implement|refactor|correct|repair|resolve|eliminate|replace|rewrite|apply) "
        "(?:it|them|that|th[eo]se|the|what\\w*|any|each|every|all)\\b",
    [CUE_NO_CHANGE] =
        "\\b" NEVER " (?:\\w+,? (?:or )?){0,2}(?:edit|modify|chang|touch|writ|fix|implement|appl|mak|alter)\\w*"
        "(?: (?:or \\w+ )?(?:any(?:thing)?|it|them|(?:any |the |a single )?(?:source |code )?(?:files?|code|changes|edits|fix(?:es)?|repo)))?"
        "(?: yet| yourself| on disk| in the repo)?(?:[.!*)]*$|[,:]| -| and | just)|"
        "^\\W*(?:this is (?:an? )?|strictly |stay |you are )?read[- ]only(?:\\W*$|[,:]| task| -)|"
        "\\bno (?:code |file )?(?:edits|changes|modifications)(?: needed| please| yet)?(?:\\W*$|,)|\\bbefore (?:touch|chang)ing anything|\\bleave the (?:code|files) (?:alone|as)|\\bno code yet|\\bnot (?:a patch|code)\\W*$|"
        "\\b(?:research|analysis|report|review|investigation|plan|findings|diagnosis) only\\b|\\b(?:change|edit|touch|modify) nothing\\W*$",
    [CUE_INQUIRY] =
        "^\\W*(?:please )?(?:find|search|list|locate|look|read|review|audit|explain|summari[sz]e|investigate|analy[sz]e|compare|"
        "research|explore|trace|map|count|identify|assess|evaluate|propose|plan|check|inventory|survey|diagnose|"
        "what|where|which|why|how|does|is)\\b|\\?$",
    [CUE_STUDY] =
        "\\b(?:(?:re-?)?review\\w*|research|audit|analy[sz]\\w+|scan|critique|opinion|advi[cs]e|recommend\\w*|propos\\w+|explore|explain|"
        "assess\\w*|evaluat\\w+|synthesi\\w+|diagnos\\w+|consult\\w*|compar\\w+|findings|verdict)\\b",
    [CUE_REPORT] =
        ORDER "(?:report|respond|paste|come back with|tell me|give me|return (?:a|the|your)|reply|answer|list|propose|recommend|suggest|describe|write up|send (?:me|it back))\\b|"
        "\\b(?:in|as) your (?:reply|answer|response|final message)",
    [CUE_SWEEP] = "\\b(?:every|all|across|throughout|each of|everywhere|mechanical\\w*|rename|typo|bump|codemod|grep)\\b",
    [CUE_RISK] =
        "\\b(?:race|deadlock\\w*|concurren\\w+|intermittent\\w*|security|vulnerab\\w+|architect\\w+|trade-?offs?|downtime|"
        "corrupt\\w*|root.cause|leak\\w*|(?:re)?design|nobody|no (?:lead|idea|repro\\w*)|(?:previous|earlier) (?:fix|attempt)\\w*)\\b",
    [CUE_ENGLISH] = "(?<![\\w/.`-])(?:the|and|with|that|this|from|should|must|when|every|don't|it|into|you|to) ",
};
// clang-format on

static pcre2_code *compiled[CUE_COUNT];

static void compile_patterns(void) {
    for (size_t i = 0; i < CUE_COUNT; i++) {
        int code;
        PCRE2_SIZE offset;
        compiled[i] = pcre2_compile((PCRE2_SPTR)patterns[i], PCRE2_ZERO_TERMINATED, PCRE2_CASELESS, &code,
                                    &offset, NULL);
        assert(compiled[i]);
        pcre2_jit_compile(compiled[i], PCRE2_JIT_COMPLETE);
    }
}

unsigned cues_in(struct str sentence) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, compile_patterns);
    pcre2_match_data *match = pcre2_match_data_create(1, NULL);
    unsigned cues = 0;
    for (size_t i = 0; i < CUE_COUNT; i++)
        if (pcre2_match(compiled[i], (PCRE2_SPTR)sentence.ptr, sentence.len, 0, 0, match, NULL) >= 0)
            cues |= 1u << i;
    pcre2_match_data_free(match);
    return cues;
}

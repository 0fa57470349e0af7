#include "judge/secret.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#define SECRET_NAME                                                                                       \
    "(?i:pass(?:word|wd|phrase)|pwd|secret|token|credentials?|(?:api|access|private|auth|account|secret|" \
    "signing|encryption|master|license)[_ -]?key)"

/* Every repeat is bounded or possessive, so the time is linear in the text. */
static const char pattern[] =
    "-----BEGIN[ A-Z0-9]{0,30}PRIVATE KEY"
    /* Keys that announce themselves by a prefix. */
    "|\\b(?:sk|pk|rk)[-_](?=[\\w-]{0,60}\\d)[\\w-]{20}"
    "|\\b(?:[sr]k_(?:live|test)_|sk-(?:ant|proj|or)-|whsec_|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|xapp-|"
    "dop_v1_|shp(?:at|ss)_|lin_api_"
    "|pypi-Ag|AGE-SECRET-KEY-|ya29\\.|AIza|GOCSPX-|dckr_pat_|hvs\\.)[\\w-]{12}"
    "|\\b(?:npm_|hf_|gsk_|xai-|pplx-|r8_|ntn_|sbp_|dapi)[A-Za-z0-9]{30}"
    "|\\b(?:AKIA|ASIA)[A-Z0-9]{16}\\b"
    "|\\bSG\\.[\\w-]{20,30}\\.[\\w-]{20}"
    "|\\b\\d{8,10}:AA[\\w-]{30}"
    "|\\beyJ[\\w-]{8,2000}+\\.eyJ"
    "|hooks\\.slack\\.com/services/T\\w{6}|discord(?:app)?\\.com/api/webhooks/\\d{6}"
    /* Credentials in an address, a header or a command line. */
    "|://[^\\s/:@]{0,100}+:(?![$<{*])[^\\s/@]{1,200}+@"
    "|(?i:\\b(?:bearer|authorization\\W{1,4}(?:basic|token)) +)(?=[\\w.~+/-]{0,60}[\\d=])[\\w.~+/=-]{12}"
    "|[?&](?i:key|sig|signature|x-amz-signature)=[\\w%-]{16}"
    "|\\s(?:-u|--user) +[^\\s:]{1,60}+:(?![$<{\\d])\\S{4}"
    /* A secret's name given a value that is not a placeholder, a variable or code. */
    "|" SECRET_NAME "[\"']?[ \\t]{0,8}(?:[:=]|=>|:=)[ \\t]{0,8}[\"'](?![$<{*%])[^\\s\"']{6,200}+[\"']"
    "|" SECRET_NAME "(?:[\"']?[ \\t]{0,8}[:=][ \\t]{0,8}| is:? | "
    ")[\"'`]?(?![$<{*%])(?=[^\\s(\\[]{0,60}\\d)(?=[^\\s(\\[]{0,60}[A-Za-z])[^\\s(\\[]{7}"
    "|(?:PASSWORD|PASSWD|_PASS|SECRET|TOKEN|_KEY)=(?![$<{*%\"'])\\S{4}"
    "|(?i:pass(?:word|wd|phrase))[ \\t]{0,8}[:=][ "
    "\\t]{0,8}(?![$<{*%\"']|(?i:str|string|text|none|null|required)\\b)[^\\s(.,;]{4,200}+(?:\\s|$)";

bool holds_secret(struct str text) {
    static pcre2_code *compiled;
    if (!compiled) {
        int problem = 0;
        PCRE2_SIZE at = 0;
        compiled = pcre2_compile((PCRE2_SPTR)pattern, sizeof(pattern) - 1, 0, &problem, &at, NULL);
        if (!compiled)
            return true;
        pcre2_jit_compile(compiled, PCRE2_JIT_COMPLETE);
    }
    if (text.len == 0)
        return false;
    pcre2_match_data *match = pcre2_match_data_create(1, NULL);
    int result = pcre2_match(compiled, (PCRE2_SPTR)text.ptr, text.len, 0, 0, match, NULL);
    pcre2_match_data_free(match);
    return result != PCRE2_ERROR_NOMATCH;
}

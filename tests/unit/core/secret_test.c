#include "test.h"

#include "judge/secret.h"

/* Made up, and in pieces so that no scanner takes this file for a leak. */
#define RANDOM "q7Zx2Lm9Vb4Nc8Rt1Yw6Kp3Hd5Gf0Js7Ue2Ai"

TEST(finds_secrets) {
    static const char *const texts[] = {
        "use sk-"
        "ant-api03-" RANDOM " for it",
        "OPENAI_API_KEY=sk-" RANDOM,
        "ghp"
        "_" RANDOM,
        "the id is AKIA"
        "Q7ZX2LM9VB4NC8RT.",
        "xoxb"
        "-1234-" RANDOM,
        "-----BEGIN OPENSSH "
        "PRIVATE KEY-----\nb3Bl",
        "eyJ"
        "hbGciOiJIUzI1NiJ9.eyJ"
        "zdWIiOiIxIn0.abc",
        "postgres://app:tr0ub4dor@db.example.com/app",
        "curl -H 'Authorization: Bearer " RANDOM "' https://example.com",
        "curl -u admin:letmein https://example.com",
        "https://example.com/v1?key=" RANDOM,
        "{\"client_secret\": \"correct-horse\"}",
        "aws_secret_access_key = wJalr/" RANDOM,
        "export DB_PASSWORD=swordfish",
        "password: swordfish\n",
        "my password is Tr0ub4dor&3",
        "apiKey:'" RANDOM "'",
    };
    for (size_t i = 0; i < COUNT(texts); i++) {
        if (!holds_secret(str_from(texts[i])))
            assert_string_equal(texts[i], "should hold a secret");
    }
}

TEST(lets_talk_of_secrets_through) {
    static const char *const texts[] = {
        "",
        "add a password reset flow, and rotate the API key afterwards",
        "const token = getToken(user); password: string;",
        "set ANTHROPIC_API_KEY=$KEY and API_TOKEN=<your token>",
        "postgres://app:${DB_PASSWORD}@localhost:5432/app",
        "the bearer of this token is ask-for-review",
        "revert commit 3f786850e387550fdab836ed7e6dc881de23001b at http://localhost:3000/@me",
        "max_tokens=4096, and docker run -u 1000:1000 task-runner-with-a-long-name-2",
    };
    for (size_t i = 0; i < COUNT(texts); i++) {
        if (holds_secret(str_from(texts[i])))
            assert_string_equal(texts[i], "should hold no secret");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_secrets),
        cmocka_unit_test(lets_talk_of_secrets_through),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The reader and the writer, against jansson. */
#include "fuzz/fuzz.h"

#include "base/json_write.h"
#include "fuzz/targets/peer.h"

#include <math.h>
#include <string.h>

static json_t *load(struct str text, json_error_t *error) {
    return json_loadb(text.ptr, text.len, JSON_DECODE_ANY | JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL, error);
}

static struct str text_of(const json_t *string) {
    return (struct str){json_string_value(string), json_string_length(string)};
}

/* We take lone surrogates, bytes that are not UTF-8, NULs in keys and numbers too big for a double. */
static bool only_jansson_refuses(const json_error_t *error) {
    enum json_error_code code = json_error_code(error);
    return code == json_error_invalid_utf8 || code == json_error_null_byte_in_key ||
           code == json_error_numeric_overflow || strstr(error->text, "invalid Unicode '");
}

static void require_same(struct arena *arena, struct json ours, json_t *theirs);

static void require_same_members(struct arena *arena, struct json ours, json_t *theirs) {
    size_t last_of_their_name = 0;
    for (struct json_cursor member = json_walk(ours); json_next(&member);) {
        const char *key = json_string(arena, member.key);
        REQUIRE(json_is(member.key, key));
        if (json_get(ours, key).span.ptr == member.value.span.ptr) {
            require_same(arena, member.value, json_object_get(theirs, key));
            last_of_their_name++;
        }
    }
    REQUIRE(PEER_IS(theirs, OBJECT) && json_object_size(theirs) == last_of_their_name);
}

static void require_same(struct arena *arena, struct json ours, json_t *theirs) {
    size_t count = 0;
    switch (json_type(ours)) {
    case JSON_OBJECT:
        require_same_members(arena, ours, theirs);
        break;
    case JSON_ARRAY:
        for (struct json_cursor item = json_walk(ours); json_next(&item);)
            require_same(arena, item.value, json_array_get(theirs, count++));
        REQUIRE(PEER_IS(theirs, ARRAY) && json_array_size(theirs) == count);
        break;
    case JSON_STRING:
        REQUIRE(PEER_IS(theirs, STRING) && str_equal(json_text(arena, ours), text_of(theirs)));
        break;
    case JSON_NUMBER:
        REQUIRE(json_is_real(theirs) && json_number(ours, NAN) == json_real_value(theirs));
        REQUIRE(fabs((double)json_integer(ours, 0) - fmax(-0x1p53, fmin(json_real_value(theirs), 0x1p53))) <=
                0.5);
        break;
    case JSON_BOOL:
        REQUIRE(json_is_boolean(theirs) && json_bool(ours, !json_is_true(theirs)) == json_is_true(theirs));
        break;
    default:
        REQUIRE(json_type(ours) == JSON_NULL && PEER_IS(theirs, NULL));
    }
}

static void write_again(struct arena *arena, struct buf *out, const char *key, struct json value) {
    enum json_type type = json_type(value);
    if (type == JSON_OBJECT || type == JSON_ARRAY) {
        (type == JSON_OBJECT ? json_open_object : json_open_array)(out, key);
        for (struct json_cursor each = json_walk(value); json_next(&each);) {
            REQUIRE(lies_within(each.value.span, value.span));
            write_again(arena, out, each.in_object ? json_string(arena, each.key) : NULL, each.value);
        }
        (type == JSON_OBJECT ? json_close_object : json_close_array)(out);
    } else if (type == JSON_STRING) {
        json_put_text(out, key, json_text(arena, value));
    } else if (type == JSON_NUMBER) {
        double number = json_number(value, 0);
        json_put_number(out, key, fabs(number) < 1e308 ? number : INFINITY);
    } else if (type == JSON_BOOL) {
        json_put_bool(out, key, json_bool(value, false));
    } else {
        json_put_string(out, key, NULL);
    }
}

/* What we write, jansson must take with no allowance. */
static struct json require_written_well(struct arena *arena, struct buf *out) {
    struct json ours = require_json(buf_finish_str(out, arena));
    json_t *theirs = load(ours.span, NULL);
    REQUIRE(theirs);
    require_same(arena, ours, theirs);
    json_decref(theirs);
    return ours;
}

static void check_other_readers(struct arena *arena, struct str input, struct json root) {
    static const struct json_want wants[] = {WANT("a", 0), WANT("type", 1), {0}};
    struct json found[2] = {0};
    struct json other;
    struct error err;
    REQUIRE((json_parse_picking(input, wants, found, &other, &err) == 0) == (root.span.len > 0));
    if (json_type(root) == JSON_OBJECT)
        for (const struct json_want *want = wants; want->key; want++)
            REQUIRE(str_equal(found[want->slot].span, json_get(root, want->key).span));

    struct str copy;
    int status = json_parse_relaxed(arena, input, &copy, &other, &err);
    REQUIRE(!root.span.len || (status == 0 && str_equal(other.span, root.span)));
    if (status == 0 && other.span.len)
        require_json(other.span);
}

void fuzz_json(struct arena *arena, struct str input) {
    struct json ours;
    struct error err;
    json_error_t error;
    json_t *theirs = load(input, &error);
    struct buf out = {0};
    if (json_parse(input, &ours, &err) == 0) {
        REQUIRE(theirs || only_jansson_refuses(&error));
        if (theirs)
            require_same(arena, ours, theirs);
        write_again(arena, &out, NULL, ours);
        require_written_well(arena, &out);
    } else {
        /* jansson drops a NUL that follows a number or a word, which no JSON may have. */
        REQUIRE(!theirs || strstr(err.message, "512") || memchr(input.ptr, 0, input.len));
        REQUIRE(str_starts_with(str_from(err.message), "line "));
        ours = (struct json){0};
    }
    json_decref(theirs);
    check_other_readers(arena, input, ours);

    json_put_text(&out, NULL, input);
    REQUIRE(str_equal(json_text(arena, require_written_well(arena, &out)), input) == is_utf8(input));
}

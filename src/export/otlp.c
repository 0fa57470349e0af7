#include "export/otlp.h"

#include "base/json.h"
#include "view/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum wire_type { WIRE_VARINT = 0, WIRE_FIXED64 = 1, WIRE_BYTES = 2, WIRE_FIXED32 = 5 };

/* Field numbers, from opentelemetry-proto's logs.proto, common.proto and logs_service.proto. */
enum { REQUEST_RESOURCE_LOGS = 1 };
enum { RESOURCE_LOGS_RESOURCE = 1, RESOURCE_LOGS_SCOPE_LOGS = 2, RESOURCE_ATTRIBUTES = 1 };
enum { SCOPE_LOGS_SCOPE = 1, SCOPE_LOGS_RECORDS = 2, SCOPE_NAME = 1 };
enum { LOG_TIME = 1, LOG_SEVERITY = 2, LOG_BODY = 5, LOG_ATTRIBUTES = 6 };
enum { LOG_OBSERVED_TIME = 11, LOG_EVENT_NAME = 12 };
enum { PAIR_KEY = 1, PAIR_VALUE = 2 };
enum { VALUE_STRING = 1, VALUE_BOOL = 2, VALUE_INT = 3, VALUE_DOUBLE = 4 };
enum { REPLY_PARTIAL_SUCCESS = 1, PARTIAL_REJECTED = 1, PARTIAL_MESSAGE = 2, STATUS_MESSAGE = 2 };
enum { SEVERITY_INFO = 9 };

enum { VARINT_BYTES = 10, MORE = 0x80 };

static size_t spell_varint(char *bytes, uint64_t number) {
    size_t count = 0;
    for (; number >= MORE; number >>= 7)
        bytes[count++] = (char)(number | MORE);
    bytes[count++] = (char)number;
    return count;
}

/* All our field numbers are below 16, so a tag is one byte. */
static void put_varint(struct buf *out, int field, enum wire_type type, uint64_t number) {
    char *bytes = buf_reserve(out, 1 + VARINT_BYTES);
    bytes[0] = (char)(field << 3 | (int)type);
    buf_advance(out, 1 + spell_varint(bytes + 1, number));
}

static void put_fixed64(struct buf *out, int field, const void *little_endian) {
    buf_add_char(out, (char)(field << 3 | WIRE_FIXED64));
    buf_add(out, (struct str){little_endian, sizeof(uint64_t)});
}

static void put_bytes(struct buf *out, int field, struct str bytes) {
    put_varint(out, field, WIRE_BYTES, bytes.len);
    buf_add(out, bytes);
}

/* Leaves one byte for the length, which is enough for most; close_field makes room for a longer one. */
static size_t open_field(struct buf *out, int field) {
    put_varint(out, field, WIRE_BYTES, 0);
    return out->len;
}

static void close_field(struct buf *out, size_t start) {
    size_t length = out->len - start;
    if (length < MORE) {
        out->ptr[start - 1] = (char)length;
        return;
    }
    char spelled[VARINT_BYTES];
    size_t extra = spell_varint(spelled, length) - 1;
    buf_reserve(out, extra);
    memmove(out->ptr + start + extra, out->ptr + start, length);
    memcpy(out->ptr + start - 1, spelled, extra + 1);
    buf_advance(out, extra);
}

/* One string that is not UTF-8 would have the whole batch refused, for ever. */
static void put_string(struct buf *out, int field, struct str text) {
    unsigned bits = 0;
    for (size_t i = 0; i < text.len; i++)
        bits |= (unsigned char)text.ptr[i];
    size_t start = open_field(out, field);
    (bits & MORE ? text_add_harmless : buf_add)(out, text);
    close_field(out, start);
}

static void put_value(struct buf *out, int field, enum field_type type, union feed_value value) {
    size_t start = open_field(out, field);
    if (type == FIELD_TEXT)
        put_string(out, VALUE_STRING, value.text);
    else if (type == FIELD_REAL)
        put_fixed64(out, VALUE_DOUBLE, &value.number);
    else
        put_varint(out, type == FIELD_FLAG ? VALUE_BOOL : VALUE_INT, WIRE_VARINT,
                   (uint64_t)fmax(value.number, 0));
    close_field(out, start);
}

static void put_attribute(struct buf *out, int field, struct str key, enum field_type type,
                          union feed_value value) {
    size_t start = open_field(out, field);
    put_bytes(out, PAIR_KEY, key);
    put_value(out, PAIR_VALUE, type, value);
    close_field(out, start);
}

static void put_text_attribute(struct buf *out, int field, struct str key, struct str text) {
    put_attribute(out, field, key, FIELD_TEXT, (union feed_value){.text = text});
}

static struct str attribute_name(const struct export_record *record, enum field_index index) {
    if (index == AT_model && record->kind == FEED_DECISIONS) /* it was chosen, and has not answered */
        return export_fields[index].own_name;
    const struct field *field = &export_fields[index];
    return field->attribute ? str_from(field->attribute) : field->own_name;
}

void otlp_write_record(struct buf *out, const struct export_record *record) {
    enum { NS_A_MS = 1000000 };
    bool is_request = record->kind == FEED_REQUESTS;
    struct str event = is_request ? STR("farebox.request") : STR("farebox.decision");
    uint64_t nanoseconds = record->at > 0 ? (uint64_t)record->at * NS_A_MS : 0;
    size_t start = open_field(out, SCOPE_LOGS_RECORDS);
    put_fixed64(out, LOG_TIME, &nanoseconds);
    put_fixed64(out, LOG_OBSERVED_TIME, &nanoseconds);
    put_varint(out, LOG_SEVERITY, WIRE_VARINT, SEVERITY_INFO);
    put_value(out, LOG_BODY, FIELD_TEXT, (union feed_value){.text = event});
    for (enum field_index i = 0; i < FIELDS; i++) {
        if (i != AT_at && record_has_value(record, i))
            put_attribute(out, LOG_ATTRIBUTES, attribute_name(record, i), export_fields[i].type,
                          record->values[i]);
    }
    if (is_request)
        put_text_attribute(out, LOG_ATTRIBUTES, STR("gen_ai.operation.name"), STR("chat"));
    put_bytes(out, LOG_EVENT_NAME, event);
    close_field(out, start);
}

void otlp_write_request(struct buf *out, struct str records) {
    size_t resource_logs = open_field(out, REQUEST_RESOURCE_LOGS);
    size_t resource = open_field(out, RESOURCE_LOGS_RESOURCE);
    put_text_attribute(out, RESOURCE_ATTRIBUTES, STR("service.name"), STR("farebox"));
    put_text_attribute(out, RESOURCE_ATTRIBUTES, STR("service.version"), STR(FAREBOX_VERSION));
    close_field(out, resource);
    size_t scope_logs = open_field(out, RESOURCE_LOGS_SCOPE_LOGS);
    size_t scope = open_field(out, SCOPE_LOGS_SCOPE);
    put_bytes(out, SCOPE_NAME, STR("farebox"));
    close_field(out, scope);
    buf_add(out, records);
    close_field(out, scope_logs);
    close_field(out, resource_logs);
}

/* ---- Replies ---- */

struct wire_value {
    uint64_t number;
    struct str bytes;
};

static bool take_varint(struct str *rest, uint64_t *number) {
    *number = 0;
    for (size_t i = 0; i < rest->len && i < VARINT_BYTES; i++) {
        unsigned char byte = (unsigned char)rest->ptr[i];
        *number |= (uint64_t)(byte & (MORE - 1)) << (7 * i);
        if (byte < MORE) {
            *rest = str_skip(*rest, i + 1);
            return true;
        }
    }
    return false;
}

/* False if `message` is malformed. A field that is absent is left zero. */
static bool find_field(struct str message, uint64_t field, struct wire_value *found) {
    *found = (struct wire_value){0};
    for (uint64_t tag = 0; message.len;) {
        struct wire_value value = {0};
        if (!take_varint(&message, &tag))
            return false;
        uint64_t type = tag & 7;
        bool is_fixed = type == WIRE_FIXED64 || type == WIRE_FIXED32;
        if (!is_fixed &&
            ((type != WIRE_VARINT && type != WIRE_BYTES) || !take_varint(&message, &value.number)))
            return false;
        uint64_t fixed_length = type == WIRE_FIXED64 ? sizeof(uint64_t) : sizeof(uint32_t);
        uint64_t length = is_fixed ? fixed_length : type == WIRE_BYTES ? value.number : 0;
        if (length > message.len)
            return false;
        value.bytes = str_slice(message, 0, length);
        message = str_skip(message, length);
        if (tag >> 3 == field)
            *found = value;
    }
    return true;
}

/* A server should answer in the request's encoding, but gateways answer in JSON. */
static bool is_json_object(struct str body, struct json *root) {
    struct error ignored;
    return json_parse(body, root, &ignored) == 0 && json_type(*root) == JSON_OBJECT;
}

bool otlp_read_reply(struct arena *arena, struct str body, struct otlp_reply *reply) {
    struct json root;
    if (is_json_object(body, &root)) {
        struct json partial = json_get(root, "partialSuccess");
        struct json rejected = json_get(partial, "rejectedLogRecords");
        *reply = (struct otlp_reply){json_integer(rejected, strtoll(json_string(arena, rejected), NULL, 10)),
                                     json_text(arena, json_get(partial, "errorMessage"))};
        return true;
    }
    struct wire_value partial;
    struct wire_value rejected;
    struct wire_value message;
    if (!find_field(body, REPLY_PARTIAL_SUCCESS, &partial) ||
        !find_field(partial.bytes, PARTIAL_REJECTED, &rejected) ||
        !find_field(partial.bytes, PARTIAL_MESSAGE, &message))
        return false;
    *reply = (struct otlp_reply){(int64_t)rejected.number, message.bytes};
    return true;
}

struct str otlp_read_failure(struct arena *arena, struct str body) {
    struct json root;
    struct wire_value message;
    if (is_json_object(body, &root))
        return json_text(arena, json_get(root, "message"));
    return find_field(body, STATUS_MESSAGE, &message) ? message.bytes : (struct str){0};
}

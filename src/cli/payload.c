#include "cli/payload.h"

#include <unistd.h>

int payload_read(const char *name, struct buf *input, struct json *payload, struct error *err) {
    if (file_read_fd(STDIN_FILENO, name, EVENT_LIMIT, input, err) < 0)
        return -1;
    if (json_parse(str_without_bom(buf_str(input)), payload, err) < 0)
        return fail_within(err, "%s", name);
    return json_type(*payload) == JSON_OBJECT ? 0 : fail(err, "%s is not a JSON object", name);
}

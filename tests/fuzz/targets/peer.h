#ifndef FAREBOX_TESTS_FUZZ_PEER_H
#define FAREBOX_TESTS_FUZZ_PEER_H

/* jansson, with the names that it shares with our reader put out of the way. */

#define JSON_OBJECT JANSSON_OBJECT
#define JSON_ARRAY JANSSON_ARRAY
#define JSON_STRING JANSSON_STRING
#define JSON_NULL JANSSON_NULL
#define json_type jansson_type
#define json_string jansson_string
#define json_integer jansson_integer
#include <jansson.h>
#undef JSON_OBJECT
#undef JSON_ARRAY
#undef JSON_STRING
#undef JSON_NULL
#undef json_type
#undef json_string
#undef json_integer

/** jansson's own json_is_object and the like would expand to our names. */
#define PEER_IS(value, type) ((value) && json_typeof(value) == JANSSON_##type)

#endif

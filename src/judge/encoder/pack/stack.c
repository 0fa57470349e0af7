#include "judge/encoder/pack/stack.h"

#include "judge/encoder/pack/quantize.h"

#include <string.h>

/** Reads the tensors whose names start with `prefix`. After one failure, it does nothing more. */
struct reader {
    const struct stack_source *source;
    struct arena arena;
    const char *prefix;
    struct error *err;
    bool failed;
};

static int add_delta(struct reader *reader, const char *name, const struct tensor *tensor) {
    struct safetensors *adapter = reader->source->adapter;
    const char *delta_name = arena_printf(&reader->arena, "%s.delta", name);
    if (!safetensors_find(adapter, delta_name))
        return 0;
    float *delta;
    if (safetensors_read_shaped(&reader->arena, adapter, delta_name, tensor->rows, tensor->columns, &delta,
                                reader->err) < 0)
        return -1;
    for (size_t i = 0; i < tensor->rows * tensor->columns; i++)
        tensor->values[i] += delta[i];
    return 0;
}

static int add_low_rank(struct reader *reader, const char *name, const struct tensor *tensor) {
    struct safetensors *adapter = reader->source->adapter;
    const char *a_name = arena_printf(&reader->arena, "%s.lora_a", name);
    const char *b_name = arena_printf(&reader->arena, "%s.lora_b", name);
    if (!safetensors_find(adapter, a_name))
        return 0;
    struct tensor a;
    float *b;
    if (safetensors_read(&reader->arena, adapter, a_name, &a, reader->err) < 0 ||
        safetensors_read_shaped(&reader->arena, adapter, b_name, tensor->rows, a.rows, &b, reader->err) < 0)
        return -1;
    if (a.columns != tensor->columns)
        return fail(reader->err, "%s: %s must have %zu columns", adapter->path, a_name, tensor->columns);
    for (size_t row = 0; row < tensor->rows; row++)
        for (size_t rank = 0; rank < a.rows; rank++)
            for (size_t i = 0; i < a.columns; i++)
                tensor->values[row * a.columns + i] +=
                    b[row * a.rows + rank] * a.values[rank * a.columns + i];
    return 0;
}

/** The adapted tensor "PREFIX.MODULE.PART", or NULL. */
static const float *read_merged(struct reader *reader, const char *module, const char *part, size_t rows,
                                size_t columns) {
    const char *name = arena_printf(&reader->arena, "%s.%s.%s", reader->prefix, module, part);
    struct tensor tensor = {.rows = rows, .columns = columns};
    reader->failed = reader->failed ||
                     safetensors_read_shaped(&reader->arena, reader->source->base, name, rows, columns,
                                             &tensor.values, reader->err) < 0 ||
                     add_low_rank(reader, name, &tensor) < 0 || add_delta(reader, name, &tensor) < 0;
    return reader->failed ? NULL : tensor.values;
}

static void read_floats(struct reader *reader, const char *module, const char *part, size_t rows,
                        size_t columns, void *out) {
    const float *values = read_merged(reader, module, part, rows, columns);
    if (values)
        memcpy(out, values, rows * columns * sizeof *values);
}

static void read_norm(struct reader *reader, const char *module, struct norm *norm) {
    read_floats(reader, module, "weight", 1, WIDTH, norm->gain);
    read_floats(reader, module, "bias", 1, WIDTH, norm->bias);
    norm->epsilon = reader->source->epsilon;
}

static void read_dense(struct reader *reader, const char *module, size_t inputs, size_t outputs,
                       struct panel *panels, float *scale, float *bias) {
    const float *weights = read_merged(reader, module, "weight", outputs, inputs);
    if (weights)
        quantize_dense(weights, inputs, outputs, panels, scale);
    read_floats(reader, module, "bias", 1, outputs, bias);
}

#define PARTS_OF(matrix)                                                                                     \
    sizeof((matrix).panels) / COUNT((matrix).scale), COUNT((matrix).scale), (matrix).panels, (matrix).scale, \
        (matrix).bias

static void read_layer(struct reader *reader, struct layer *layer) {
    read_dense(reader, "attention.self.query", PARTS_OF(layer->query));
    read_dense(reader, "attention.self.key", PARTS_OF(layer->key));
    read_dense(reader, "attention.self.value", PARTS_OF(layer->value));
    read_dense(reader, "attention.output.dense", PARTS_OF(layer->attention_output));
    read_norm(reader, "attention.output.LayerNorm", &layer->attention_norm);
    read_dense(reader, "intermediate.dense", PARTS_OF(layer->expand));
    read_dense(reader, "output.dense", PARTS_OF(layer->contract));
    read_norm(reader, "output.LayerNorm", &layer->output_norm);
}

int stack_fill(struct stack *stack, const struct stack_source *source, struct error *err) {
    struct reader reader = {.source = source, .prefix = "embeddings", .err = err};
    read_norm(&reader, "LayerNorm", &stack->norm);
    read_floats(&reader, "token_type_embeddings", "weight", TOKEN_TYPE_COUNT, WIDTH, stack->types);
    read_floats(&reader, "position_embeddings", "weight", ENCODER_MAX_TOKENS, WIDTH, stack->positions);
    arena_free(&reader.arena);
    for (size_t i = 0; i < source->layer_count; i++) {
        reader.prefix = arena_printf(&reader.arena, "encoder.layer.%zu", i);
        read_layer(&reader, &stack->layers[i]);
        arena_free(&reader.arena);
    }
    return reader.failed ? -1 : 0;
}

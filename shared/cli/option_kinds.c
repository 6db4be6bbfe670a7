// Declaring options, and reading each kind into its variable.
#include "cli/options.h"

#include <assert.h>

option *options_custom(options *parser, const char *name, const char *value_name,
                       option_reader read, void *target, const char *help) {
    assert(parser->count < MAX_OPTIONS);
    option *added = &parser->items[parser->count++];
    *added = (option){.name = name,
                      .value_name = value_name,
                      .help = help,
                      .heading = parser->heading,
                      .read = read,
                      .target = target};
    return added;
}

static instep_status read_flag(const option *self, const char *text, instep_error *error) {
    (void)text, (void)error;
    *(bool *)self->target = true;
    return INSTEP_OK;
}

void options_flag(options *parser, const char *name, bool *value, const char *help) {
    options_custom(parser, name, NULL, read_flag, value, help);
}

static instep_status read_text(const option *self, const char *text, instep_error *error) {
    if (*text == '\0') {
        return error_set(error, INSTEP_ERROR_ARGUMENT, "the value is empty");
    }
    *(const char **)self->target = text;
    return INSTEP_OK;
}

void options_text(options *parser, const char *name, const char *value_name, const char **value,
                  const char *help) {
    options_custom(parser, name, value_name, read_text, (void *)value, help);
}

void options_argument(options *parser, const char *name, const char **value, bool required) {
    assert(parser->argument_count < MAX_ARGUMENTS);
    parser->arguments[parser->argument_count++] =
        (option){.name = name, .read = read_text, .target = (void *)value};
    parser->required_count += required;
}

static instep_status read_u64(const option *self, const char *text, instep_error *error) {
    // A name of one letter is a placeholder, not a unit: 2k must not be read as 2.
    const char *unit = self->value_name[1] ? self->value_name : NULL;
    return value_whole(text, unit, self->min, self->max, self->target, error);
}

void options_u64(options *parser, const char *name, const char *value_name, uint64_t *value,
                 uint64_t min, uint64_t max, const char *help) {
    option *added = options_custom(parser, name, value_name, read_u64, value, help);
    added->min = min;
    added->max = max;
}

static instep_status read_u32(const option *self, const char *text, instep_error *error) {
    uint32_t *target = self->target;
    uint64_t value = *target;
    option wide = *self;
    wide.target = &value;
    const instep_status status = read_u64(&wide, text, error);
    *target = (uint32_t)value;
    return status;
}

void options_u32(options *parser, const char *name, const char *value_name, uint32_t *value,
                 uint32_t min, uint32_t max, const char *help) {
    option *added = options_custom(parser, name, value_name, read_u32, value, help);
    added->min = min;
    added->max = max;
}

static instep_status read_duration(const option *self, const char *text, instep_error *error) {
    return value_duration(text, self->unit, self->min, self->max, self->target, error);
}

void options_duration(options *parser, const char *name, time_unit bare, uint64_t *value_us,
                      uint64_t min_us, uint64_t max_us, const char *help) {
    option *added =
        options_custom(parser, name, bare == IN_MS ? "MS" : "S", read_duration, value_us, help);
    added->unit = bare;
    added->min = min_us;
    added->max = max_us;
}

static instep_status read_switch(const option *self, const char *text, instep_error *error) {
    return value_switch(text, self->target, error);
}

void options_switch(options *parser, const char *name, bool *value, const char *help) {
    options_custom(parser, name, "on|off", read_switch, value, help);
}

static instep_status read_choice(const option *self, const char *text, instep_error *error) {
    return value_choice(text, self->words, self->target, error);
}

void options_choice(options *parser, const char *name, const char *value_name,
                    const char *const *words, uint32_t *index, const char *help) {
    options_custom(parser, name, value_name, read_choice, index, help)->words = words;
}

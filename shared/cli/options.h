// A program's command line, on popt. Declare each option with the variable that holds its default,
// then parse:
//
//     options parser = {.program = "instep replay", .usage = "LOG [OPTION...]",
//                       .about = "Checks a log.", .examples = "  instep replay match.instep\n"};
//     options_argument(&parser, "LOG", &path, true);
//     options_flag(&parser, "verify", &verify, "re-simulate and check every hash");
//     options_parse(&parser, argc, argv);
//
// Strings point into argv, and nothing needs freeing. Of an option given twice, the last counts.
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "cli/report.h"
#include "cli/values.h"

enum {
    MAX_OPTIONS = 64,
    MAX_ARGUMENTS = 4
};

typedef struct option option;

// Reads `text` into self->target. The option's name is put before any message.
typedef instep_status (*option_reader)(const option *self, const char *text, instep_error *error);

struct option {
    const char *name;       // without dashes
    const char *value_name; // as help shows it; NULL for a flag
    const char *help;
    const char *heading;
    option_reader read;
    void *target;
    uint64_t min, max;
    time_unit unit;
    const char *const *words;
    const char *given; // the last value, "" for a flag, or NULL if it was not given
};

// What to do instead, for an option that people expect and the program does not have.
typedef struct option_hint {
    const char *name; // without dashes; NULL ends a list
    const char *advice;
} option_hint;

typedef struct options {
    const char *program;      // "instep replay"
    const char *usage;        // what follows the program's name; NULL for "[OPTION...]"
    const char *about;        // a sentence or a paragraph, already wrapped
    const char *examples;     // whole lines, indented by two spaces
    const option_hint *hints; // or NULL

    const char *heading; // set it to put the options declared next under a heading of the help
    option items[MAX_OPTIONS];
    uint32_t count;
    option arguments[MAX_ARGUMENTS];
    uint32_t argument_count, required_count;
    bool wants_help, wants_version;
} options;

void options_flag(options *parser, const char *name, bool *value, const char *help);
void options_text(options *parser, const char *name, const char *value_name, const char **value,
                  const char *help);

// The value's name also serves as its unit, so that "HZ" lets 60Hz through.
void options_u32(options *parser, const char *name, const char *value_name, uint32_t *value,
                 uint32_t min, uint32_t max, const char *help);
void options_u64(options *parser, const char *name, const char *value_name, uint64_t *value,
                 uint64_t min, uint64_t max, const char *help);

void options_duration(options *parser, const char *name, time_unit bare, uint64_t *value_us,
                      uint64_t min_us, uint64_t max_us, const char *help);
void options_switch(options *parser, const char *name, bool *value, const char *help);

// Stores the index of one of the NULL-terminated `words`, which must outlive parsing.
void options_choice(options *parser, const char *name, const char *value_name,
                    const char *const *words, uint32_t *index, const char *help);

// Any other kind, or one that may be repeated: `read` is called each time that it is given.
option *options_custom(options *parser, const char *name, const char *value_name,
                       option_reader read, void *target, const char *help);

// The next word that is no option. Declare the required ones first.
void options_argument(options *parser, const char *name, const char **value, bool required);

// Reads argv[1] on. Ends the program after --help or --version, and with one message and
// EXIT_USAGE if anything is wrong.
void options_parse(options *parser, int argc, char **argv);

// The same without printing or exiting.
instep_status options_read(options *parser, int argc, char **argv, instep_error *error);

// The text last given for a declared option ("" for a flag), or NULL.
const char *options_given(const options *parser, const char *name);

#endif

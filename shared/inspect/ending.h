// How a log's writer came to stop, if that was not the end of its match.
#ifndef INSPECT_ENDING_H
#define INSPECT_ENDING_H

#include "log/reader.h"

typedef struct failure_words {
    char text[160];
} failure_words;

// "`step` crashed on tick 130 (signal 11)", and so on.
failure_words failed_step_words(const failed_step *step);

// Whether the log lacks its end mark, and holds no step that its writer died in.
bool log_is_cut_short(const log_file *file);
// What may have made it so: "it was cut, or its writer was killed or is still running".
const char *log_cut_short_causes(const log_file *file);

#endif

// The content that a log's match was played with.
#ifndef TOOLS_INSTEP_REPLAY_LOGGED_CONTENT_H
#define TOOLS_INSTEP_REPLAY_LOGGED_CONTENT_H

#include "log/reader.h"

// A line of the summary for each file.
void logged_content_print(log_file *file);
// Warns of each of ours that is not as the log has it. The log may play all the same.
void logged_content_compare(log_file *file, const instep_content *ours, size_t count);

#endif

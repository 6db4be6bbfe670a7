// The command line of each process that `instep launch` starts. The caller frees them.
#ifndef TOOLS_INSTEP_LAUNCH_ARGUMENTS_H
#define TOOLS_INSTEP_LAUNCH_ARGUMENTS_H

#include "platform/folder.h"
#include "tools/instep/launch/plan.h"

enum {
    LESSON_SEATS = 3
};

// Where the client of `seat` writes, within the launch's folder.
file_path client_folder(const char *folder, uint32_t seat);

command_line server_arguments(const launch_plan *p, const char *folder);

// One process for `count` seats from `seat` on; if that is more than one, they are shareable.
command_line client_arguments(const launch_plan *p, const char *folder, const char *address,
                              uint32_t seat, uint32_t count);

// A user's own client gets its lag and loss from a proxy.
command_line proxy_arguments(const launch_plan *p, const char *address, uint32_t seat);

// Appends the words of every --player that covers `seat`.
void add_player_words(const launch_plan *p, uint32_t seat, command_line *line);

#endif

// A server's config: its defaults, its checks, and what follows from it.
#ifndef SERVER_CORE_CONFIG_H
#define SERVER_CORE_CONFIG_H

#include "log/writer.h"

// Checks a config against its game's rules, and fills in the header of the match that it describes.
instep_status server_config_make_header(const instep_server_config *config, const rules *r,
                                        log_header *header, instep_error *error);

// Hashes the config's content into `own`. The rules, unless they are NULL, get that and their
// game's.
instep_status server_config_read_content(const instep_server_config *config, content_list *own,
                                         rules *r, instep_error *error);

#endif

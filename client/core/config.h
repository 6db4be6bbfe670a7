// A client's config: its defaults and its checks.
#ifndef CLIENT_CORE_CONFIG_H
#define CLIENT_CORE_CONFIG_H

#include "client/core/session/session.h"

// Fills in what a session takes from the caller's config, and from the platform.
instep_status client_config_adopt(client_session_config *ours, const instep_client_config *theirs,
                                  instep_error *error);

#endif

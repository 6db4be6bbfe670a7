// seat-K.token: what a restarted client needs to take its seat back. Only its owner can read it.
#ifndef CLIENT_PROGRAM_TOKEN_H
#define CLIENT_PROGRAM_TOKEN_H

#include <instep/client.h>

#include "platform/folder.h"

typedef struct saved_token {
    instep_token token;
    char address[300];    // of the server
    char fingerprint[40]; // of the server; "" in a file from release 1.0
} saved_token;

// Fills in `path`. Fails with INSTEP_ERROR_FILE.
instep_status token_save(const char *folder, uint32_t seat, const saved_token *saved,
                         file_path *path, instep_error *error);

// Reads the token of `seat`, or for INSTEP_NO_SEAT the only one in the folder. Fails with
// INSTEP_ERROR_FILE.
instep_status token_load(const char *folder, uint32_t seat, saved_token *saved,
                         instep_error *error);

#endif

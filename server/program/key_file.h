// The file that --key names: a server's secret key, as one line of hexadecimal digits.
#ifndef SERVER_PROGRAM_KEY_FILE_H
#define SERVER_PROGRAM_KEY_FILE_H

#include <instep/server.h>

// Reads INSTEP_SERVER_KEY_BYTES into `key`. A missing file is first made, with a new key, for only
// this user to read. A file that is there is never changed. Fails with INSTEP_ERROR_FILE.
instep_status key_file_load(const char *path, uint8_t *key, instep_error *error);

#endif

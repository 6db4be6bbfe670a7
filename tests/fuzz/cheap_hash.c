// Takes the place of libsodium's password hash, whose whole purpose is to be too slow for a fuzzer.
#include <sodium.h>

int crypto_pwhash(unsigned char *const out, unsigned long long outlen, const char *const passwd,
                  unsigned long long passwdlen, const unsigned char *const salt,
                  unsigned long long opslimit, size_t memlimit, int alg) {
    (void)opslimit;
    (void)memlimit;
    (void)alg;
    return crypto_generichash(out, (size_t)outlen, (const unsigned char *)passwd, passwdlen, salt,
                              crypto_pwhash_SALTBYTES);
}

// A struct's description, checked and compiled: encoding, decoding and copying by runs of bytes.
#ifndef SIM_SCHEMA_H
#define SIM_SCHEMA_H

#include <instep/schema.h>

#include "base/bytes.h"

typedef struct schema schema;

// `what` names the struct in messages: "state", "held input" or "command".
schema *schema_compile(instep_describe type, const char *what, instep_error *error);
void schema_destroy(schema *s);

// The portable form of a description: names, kinds, shapes, lengths and keys, but no offsets.
void schema_save(const schema *s, buffer *out);
// The same as a span, which is empty for NULL.
void schema_put(buffer *out, const schema *s);
// Reads that form from untrusted bytes. The result knows encodings (fields, diffs, checking) but no
// C struct, so it cannot encode, decode or copy.
schema *schema_load(span saved, instep_error *error);

size_t schema_struct_size(const schema *s);
size_t schema_max_encoded_size(const schema *s);

// Appends the encoding. A list past its capacity fails with INSTEP_ERROR_GAME, named by its path.
instep_status schema_encode(const schema *s, const void *object, buffer *out, instep_error *error);
// Whether untrusted bytes are exactly one encoding, within every bound; INSTEP_ERROR_DAMAGED if
// not.
instep_status schema_check(const schema *s, span encoded, instep_error *error);
// Checks, then decodes. Padding and dead list slots are not written.
instep_status schema_decode(const schema *s, span encoded, void *object, instep_error *error);
// The same, for an object that is in use. Where a list gets shorter, its unused slots are zeroed.
instep_status schema_decode_over(const schema *s, span encoded, void *object, instep_error *error);
// What encoding `from` and decoding over `to` would do, in one pass.
instep_status schema_copy(const schema *s, void *to, const void *from, instep_error *error);

// The hash of a state: XXH3, 64 bits, of its encoding.
uint64_t hash_bytes(span bytes);

#endif

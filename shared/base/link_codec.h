// An injected link as bytes, for logs and messages. docs/log-format.md specifies the encoding.
#ifndef BASE_LINK_CODEC_H
#define BASE_LINK_CODEC_H

#include <instep/link.h>

#include "base/bytes.h"

// Probabilities and burst lengths are kept to one part in a million.
void link_put(buffer *out, const instep_link *link);

// Fails the reader if a probability is above 1 or a number does not fit its field.
instep_link link_get(reader *in);

#endif

#include "tools/chart/picture.h"

#include <sodium.h>
#include <stdlib.h>

#include "base/error.h"
#include "tools/chart/html.h"

static instep_status put_image(FILE *out, span png, const char *alt, instep_error *error) {
    const size_t size = sodium_base64_encoded_len(png.size, sodium_base64_VARIANT_ORIGINAL);
    char *text = malloc(size);
    if (!text) {
        return error_no_memory(error);
    }
    sodium_bin2base64(text, size, png.data, png.size, sodium_base64_VARIANT_ORIGINAL);
    html_text(out, "<img alt=\"", alt, "\" src=\"data:image/png;base64,");
    fprintf(out, "%s\">\n", text);
    free(text);
    return INSTEP_OK;
}

instep_status html_picture(FILE *out, const canvas *c, const char *alt, instep_error *error) {
    buffer png = {0};
    instep_status status = canvas_encode_png(c, &png, error);
    if (status == INSTEP_OK) {
        status = put_image(out, buffer_span(&png), alt, error);
    }
    buffer_free(&png);
    return status;
}

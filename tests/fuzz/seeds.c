// Runs a fuzz target on its own seeds. Given a folder, it also saves them there as a corpus.
#include "tests/fuzz/fuzz.h"

static const char *corpus;
static unsigned seed_count;

static void add(span input) {
    LLVMFuzzerTestOneInput(input.data, input.size);
    seed_count++;
    if (corpus) {
        char path[4096];
        snprintf(path, sizeof path, "%s/seed-%u", corpus, seed_count);
        FILE *file = fopen(path, "wb");
        REQUIRE(file && fwrite(input.data, 1, input.size, file) == input.size && fclose(file) == 0);
    }
}

int main(int argc, char **argv) {
    corpus = argc > 1 ? argv[1] : NULL;
    fuzz_seeds(add);
    printf("%u seeds\n", seed_count);
    return seed_count > 0 ? 0 : 1;
}

// Reads JSON values from standard input, and prints the path of every member twice: alone, and with
// its type, as in "players[].name string".
#include <cJSON.h>
#include <stdio.h>

static const char *type_of(const cJSON *value) {
    if (cJSON_IsBool(value)) {
        return "boolean";
    }
    if (cJSON_IsNumber(value)) {
        return "number";
    }
    if (cJSON_IsString(value)) {
        return "string";
    }
    if (cJSON_IsArray(value)) {
        return "array";
    }
    return cJSON_IsObject(value) ? "object" : "null";
}

static void print_members(const cJSON *value, const char *parent) {
    for (const cJSON *member = value->child; member; member = member->next) {
        char path[512];
        if (cJSON_IsArray(value)) {
            snprintf(path, sizeof path, "%s[]", parent);
        } else {
            snprintf(path, sizeof path, "%s%s%s", parent, parent[0] ? "." : "", member->string);
        }
        printf("%s\n%s %s\n", path, path, type_of(member));
        print_members(member, path);
    }
}

int main(void) {
    static char text[1 << 20];
    text[fread(text, 1, sizeof text - 1, stdin)] = '\0';
    for (const char *rest = text; rest[0] != '\0' && !(rest[0] == '\n' && rest[1] == '\0');) {
        cJSON *value = cJSON_ParseWithOpts(rest, &rest, 0);
        if (!value) {
            fprintf(stderr, "not JSON: %.60s\n", rest);
            return 1;
        }
        print_members(value, "");
        cJSON_Delete(value);
    }
    return 0;
}

// A subcommand of `instep`. Each folder tools/instep/NAME defines `const command NAME_command`, and
// the build finds it there. Its C files become the static library instep_NAME_command, which a test
// may link; a CMakeLists.txt in the folder can add to that target.
#ifndef TOOLS_INSTEP_COMMAND_H
#define TOOLS_INSTEP_COMMAND_H

typedef struct command {
    const char *name;
    const char *summary; // one short line for `instep --help`
    // argv[0] is the subcommand's name. Returns the exit status.
    int (*run)(int argc, char **argv);
} command;

// Every subcommand, then NULL.
extern const command *const commands[];

#endif

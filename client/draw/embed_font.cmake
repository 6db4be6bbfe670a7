# cmake -DFONT=FILE.ttf -DOUTPUT=FILE.c -P embed_font.cmake: writes a font as a C array.
file(READ ${FONT} hex HEX)
string(REPEAT "." 64 line)
string(REGEX REPLACE "(${line})" "\\1\n" hex "${hex}")
string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," bytes "${hex}")
file(WRITE ${OUTPUT} "#include \"client/draw/font.h\"
const unsigned char font_file[] = {\n${bytes}};
const size_t font_file_size = sizeof font_file;
")

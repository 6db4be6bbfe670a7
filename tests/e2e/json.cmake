# Prints the member of the JSON in FILE that the list KEYS leads to; null prints as "".
file(READ ${FILE} text)
string(JSON value GET "${text}" ${KEYS})
message("${value}")

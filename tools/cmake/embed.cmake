# Writes the C file for foliot_embed.
list(SORT FILES)
set(arrays "")
set(rows "")
set(count 0)
foreach(path IN LISTS FILES)
    file(RELATIVE_PATH name ${FOLDER} ${path})
    file(READ ${path} hex HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
    string(APPEND arrays "static const unsigned char file${count}[] = {${bytes}0};\n")
    string(APPEND rows "    {\"${name}\", (const char *)file${count}, sizeof file${count} - 1},\n")
    math(EXPR count "${count} + 1")
endforeach()
file(WRITE ${OUTPUT} "#include \"sim/game.h\"
${arrays}static const fo_source files[] = {\n${rows}    {0},\n};
const fo_source *${FUNCTION}(size_t *count) {
    *count = ${count};
    return files;
}
")

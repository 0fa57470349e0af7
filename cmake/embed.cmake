# cmake -DROOT=DIR -DFILES="a;b" -DOUTPUT=FILE.c -P embed.cmake
# Writes the table that src/base/embedded.h declares.
set(arrays "")
set(table "")
foreach(path ${FILES})
    string(MAKE_C_IDENTIFIER ${path} name)
    file(READ ${ROOT}/${path} hex HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
    file(SHA256 ${ROOT}/${path} digest)
    string(SUBSTRING ${digest} 0 16 digest)
    string(APPEND arrays "static _Alignas(8) const unsigned char ${name}[] = {${bytes}};\n")
    string(APPEND table "    {\"${path}\", {(const char *)${name}, sizeof(${name})}, 0x${digest}u},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"base/embedded.h\"\n\n${arrays}\n"
    "const struct embedded_file embedded_files[] = {\n${table}    {0},\n};\n")

set(embedded
    adapters/claude/.claude-plugin/plugin.json
    adapters/claude/commands/handoff.md
    adapters/claude/hooks/client.js
    adapters/claude/hooks/drawing.js
    adapters/claude/hooks/hooks.json
    adapters/claude/hooks/mod.js
    adapters/claude/hooks/paths.js
    adapters/claude/hooks/refusal.js
    adapters/claude/hooks/rows.js
    model/weights/briefs.f32
    model/weights/rules.f32
    src/money/prices.json
    src/settings/defaults.json)
list(TRANSFORM embedded PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE embedded_paths)
add_custom_command(OUTPUT embedded_files.c
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DFILES=${embedded}" -DOUTPUT=embedded_files.c
            -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
    DEPENDS ${embedded_paths} ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
    VERBATIM)

file(GLOB sources CONFIGURE_DEPENDS
    cli/*.c coach/*.c context/*.c guard/*.c guard/*/*.c
    history/*.c host/*.c host/*/*.c judge/*.c judge/brief/*.c ledger/*.c money/*.c replay/*.c route/*.c session/*.c settings/*.c view/*.c)
# Objects, not an archive: the base refers to the embedded files, which an archive would not yet have given.
add_library(farebox_core OBJECT ${sources} embedded_files.c)
target_link_libraries(farebox_core PUBLIC farebox_encoder farebox_base lib::sqlite3 lib::pcre2-8 lib::zstd lib::cmark)

add_executable(farebox main.c)
target_link_libraries(farebox farebox_core)
add_executable(brief-features EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/model/briefs/features.c)
target_link_libraries(brief-features farebox_core)
add_executable(rule-features EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/model/rules/features.c)
target_link_libraries(rule-features farebox_core)
set_target_properties(farebox brief-features rule-features PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

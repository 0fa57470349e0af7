# CPack's External generator: packs the staged files for npm, which makes the link in bin/ itself.
set(stage ${CPACK_TEMPORARY_DIRECTORY})
file(COPY ${CPACK_NPM_MANIFEST} ${stage}/share/doc/farebox/README.md ${stage}/share/doc/farebox/LICENSE
    DESTINATION ${stage})
execute_process(COMMAND npm pack --silent WORKING_DIRECTORY ${stage}
    OUTPUT_VARIABLE packed OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
set(CPACK_EXTERNAL_BUILT_PACKAGES ${CPACK_TOPLEVEL_DIRECTORY}/${CPACK_PACKAGE_FILE_NAME}.npm.tgz)
file(RENAME ${stage}/${packed} ${CPACK_EXTERNAL_BUILT_PACKAGES})

# Run by CPack on the staged files: Debian keeps a few of them in its own way.
if(CPACK_GENERATOR STREQUAL DEB)
    set(share ${CPACK_TEMPORARY_DIRECTORY}/usr/share)
    file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
    file(RENAME ${share}/doc/farebox/LICENSE ${share}/doc/farebox/copyright)
    execute_process(COMMAND gzip -9n ${share}/man/man1/farebox.1 COMMAND_ERROR_IS_FATAL ANY)
endif()

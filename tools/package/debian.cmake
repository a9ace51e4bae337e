# Run by CPack on the staged files, to put them as Debian has them.

# Without it CPack would only remark on it, and make a package that depends on nothing.
find_program(shlibdeps dpkg-shlibdeps REQUIRED)

set(share ${CPACK_TEMPORARY_DIRECTORY}/usr/share)
if(EXISTS ${share}/man) # A cross build has none of these.
    file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
    execute_process(COMMAND gzip -9n ${share}/man/man1/foliot.1 COMMAND_ERROR_IS_FATAL ANY)
endif()

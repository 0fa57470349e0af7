# What `cmake --install` lays out, and the packages that scripts/package makes of it.
include(GNUInstallDirs)

# The project has no public address yet. The defaults are placeholders that lead nowhere.
set(FAREBOX_URL "https://farebox.invalid" CACHE STRING "The address of the project's repository")
set(FAREBOX_MAINTAINER "The Farebox authors <maintainer@farebox.invalid>" CACHE STRING "For the .deb")
set(summary "Cuts what coding agents cost by routing work to the model that it needs")

set(program_folder libexec/farebox)
set(documents ${CMAKE_INSTALL_DATAROOTDIR}/doc/farebox)
set(model ${PROJECT_BINARY_DIR}/farebox.model)

# Stops an install before it has written anything.
function(require path problem)
    install(CODE "if(NOT EXISTS [[${path}]])\n  message(FATAL_ERROR [[${problem}]])\nendif()")
endfunction()

require(${model} "farebox.model is missing. Build again when online, or with FAREBOX_BASE_MODEL set.")
get_property(libraries GLOBAL PROPERTY FAREBOX_STATIC_LIBRARIES)
foreach(name ${libraries})
    require(${${name}_LICENSE} "The licence of lib${name} was not found. Configure with -D${name}_LICENSE=FILE.")
endforeach()

# The program looks for its model beside itself, so bin/ gets only a link.
install(TARGETS farebox RUNTIME DESTINATION ${program_folder})
install(FILES ${model} DESTINATION ${program_folder})
file(CREATE_LINK ../${program_folder}/farebox ${CMAKE_CURRENT_BINARY_DIR}/farebox SYMBOLIC)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/farebox DESTINATION bin)

# Installs what the program prints for the remaining arguments.
function(install_printed name folder)
    set(printed ${CMAKE_CURRENT_BINARY_DIR}/printed/${name})
    add_custom_command(OUTPUT ${printed} COMMAND farebox ${ARGN} > ${printed} DEPENDS farebox VERBATIM)
    target_sources(farebox_printed PRIVATE ${printed})
    install(FILES ${printed} DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/${folder})
endfunction()

file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/printed)
add_custom_target(farebox_printed ALL)
install_printed(farebox.1 man/man1 help --man)
install_printed(farebox bash-completion/completions completions bash)
install_printed(_farebox zsh/site-functions completions zsh)
install_printed(farebox.fish fish/vendor_completions.d completions fish)

install(FILES ../LICENSE ../README.md ../THIRD-PARTY.md DESTINATION ${documents})
install(DIRECTORY ../docs DESTINATION ${documents})
install(DIRECTORY licenses DESTINATION ${documents})
foreach(name ${libraries})
    file(REAL_PATH ${${name}_LICENSE} licence)
    install(FILES ${licence} DESTINATION ${documents}/licenses RENAME lib${name}.txt)
endforeach()

# npm's names for this platform serve for the archives too.
string(TOLOWER ${CMAKE_SYSTEM_NAME} os)
string(REPLACE x86_64 x64 cpu ${CMAKE_SYSTEM_PROCESSOR})
string(REPLACE aarch64 arm64 cpu ${cpu})
configure_file(package.json.in package.json @ONLY)

file(READ ${PROJECT_SOURCE_DIR}/model/base.json base)
string(JSON base_name GET "${base}" name)
foreach(name config.json vocab.txt model.safetensors)
    string(JSON sha256_${name} GET "${base}" sha256 ${name})
endforeach()
configure_file(farebox.rb.in farebox.rb @ONLY)

set(CPACK_GENERATOR TGZ External)
if(EXISTS /etc/debian_version)
    list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_PACKAGE_FILE_NAME farebox-${PROJECT_VERSION}-${os}-${cpu})
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY ${summary})
set(CPACK_PACKAGE_CONTACT ${FAREBOX_MAINTAINER})
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_SOURCE_DIR}/debian.cmake)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Farebox sends each prompt and subagent of Claude Code, Pi, OpenCode, Hermes
and Codex to the model and effort that it needs, and shows the bill.
Each user sets it up by running \"farebox init\".")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# libcurl is loaded only for an outside judge or a collector, and git is run for rules and delegated work.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libcurl4 | libcurl3-gnutls, ca-certificates, git")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS chromium)

set(CPACK_EXTERNAL_ENABLE_STAGING ON)
set(CPACK_EXTERNAL_PACKAGE_SCRIPT ${CMAKE_CURRENT_SOURCE_DIR}/npm.cmake)
set(CPACK_NPM_MANIFEST ${CMAKE_CURRENT_BINARY_DIR}/package.json)
include(CPack)

# The command, its manual, its completions and its QGIS plugin.
set(programs mulbul_program)
install(TARGETS mulbul_program COMPONENT program)
if(TARGET mulbul_maps_program)
  list(APPEND programs mulbul_maps_program)
  # Not CMAKE_INSTALL_LIBEXECDIR: mulbul looks here, relative to itself.
  cmake_path(SET maps_folder NORMALIZE ${CMAKE_INSTALL_BINDIR}/../libexec/mulbul)
  install(TARGETS mulbul_maps_program DESTINATION ${maps_folder} COMPONENT program)
  add_subdirectory(${PROJECT_SOURCE_DIR}/plugin ${PROJECT_BINARY_DIR}/plugin)
endif()
# Libraries that are not the system's, such as conda's, must still be found once it is installed.
set_target_properties(${programs} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

install(FILES ${PROJECT_SOURCE_DIR}/LICENSE RENAME copyright TYPE DOC COMPONENT program)
install(FILES ../CHANGELOG.md ../CONTRIBUTING.md ../LICENSE ../README.md TYPE DOC COMPONENT program)
install(DIRECTORY ../docs ../examples TYPE DOC COMPONENT program
  PATTERN CMakeLists.txt EXCLUDE PATTERN __pycache__ EXCLUDE)

if(CMAKE_CROSSCOMPILING)
  message(STATUS "The man page and completions are left out: they are made by running mulbul.")
  return()
endif()

file(GLOB help_sources CONFIGURE_DEPENDS help/*)
set(made ${CMAKE_CURRENT_BINARY_DIR})
add_custom_command(OUTPUT mulbul.1.gz mulbul.bash mulbul.fish mulbul.zsh
  COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/help/generate.sh $<TARGET_FILE:mulbul_program>
  DEPENDS ${programs} ${help_sources} VERBATIM)
add_custom_target(mulbul_help ALL DEPENDS mulbul.1.gz)

install(FILES ${made}/mulbul.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT program)
install(FILES ${made}/mulbul.bash RENAME mulbul
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions COMPONENT program)
install(FILES ${made}/mulbul.fish
  DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d COMPONENT program)
install(FILES ${made}/mulbul.zsh RENAME _mulbul
  DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions COMPONENT program)

# The headers, the package for find_package(actfn) and the pkg-config file. The installed tree can be moved.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir ${CMAKE_INSTALL_DATADIR}/cmake/actfn)
set(pkg_config_dir ${CMAKE_INSTALL_DATADIR}/pkgconfig)

install(DIRECTORY include/ TYPE INCLUDE)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/actfn)
install(TARGETS actfn EXPORT actfn INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT actfn NAMESPACE actfn:: FILE actfn-config.cmake DESTINATION ${package_dir})

write_basic_package_version_file(actfn-config-version.cmake COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(FILES ${PROJECT_BINARY_DIR}/actfn-config-version.cmake DESTINATION ${package_dir})

# No -std=c++20 in Cflags: it would override the C++23 of a consumer who asked for that.
file(RELATIVE_PATH headers "${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
file(GENERATE OUTPUT actfn.pc CONTENT "includedir=\${pcfiledir}/${headers}

Name: actfn
Description: ${PROJECT_DESCRIPTION}
Version: ${PROJECT_VERSION}
Cflags: -I\${includedir}
")
install(FILES ${PROJECT_BINARY_DIR}/actfn.pc DESTINATION ${pkg_config_dir})

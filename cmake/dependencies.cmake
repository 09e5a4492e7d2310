# Each library is the system's if it has one, and otherwise a pinned release that is fetched.
# scripts/debian-packages.txt lists the system packages.
include(FetchContent)

# The arguments after `tag` are options of the library's own build, which are turned off.
macro(kentron_require package repository tag)
  find_package(${package} QUIET)
  if(NOT ${package}_FOUND)
    message(STATUS "${package} is not installed; fetching ${repository} ${tag}")
    set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
    set(CMAKE_POLICY_VERSION_MINIMUM 3.5)
    set(BUILD_SHARED_LIBS OFF)
    foreach(option IN ITEMS ${ARGN})
      set(${option} OFF CACHE BOOL "" FORCE)
    endforeach()
    FetchContent_Declare(${package} URL https://github.com/${repository}/archive/${tag}.tar.gz)
    FetchContent_MakeAvailable(${package})
  endif()
endmacro()

kentron_require(hwy google/highway 1.0.7 HWY_ENABLE_CONTRIB HWY_ENABLE_EXAMPLES HWY_ENABLE_TESTS)
if(NOT TARGET hwy::hwy)
  add_library(hwy::hwy ALIAS hwy)
endif()
kentron_require(TBB uxlfoundation/oneTBB v2021.13.0 TBB_TEST TBB_STRICT TBBMALLOC_BUILD)
set(FMT_INSTALL ON CACHE BOOL "")  # an installed kentron links it
kentron_require(fmt fmtlib/fmt 10.2.1)

if(KENTRON_CUDA)
  find_package(CUDAToolkit 12.4 REQUIRED)
endif()

if(KENTRON_COMMAND)
  find_package(Iconv REQUIRED)
  set(JUST_INSTALL_CEREAL ON CACHE BOOL "")  # its headers, and none of its programs
  kentron_require(cereal USCiLab/cereal v1.3.2)
  kentron_require(CLI11 CLIUtils/CLI11 v2.4.2)
  kentron_require(FastFloat fastfloat/fast_float v6.1.6)
  kentron_require(nlohmann_json nlohmann/json v3.11.3)
  kentron_require(ZLIB madler/zlib v1.3.1 ZLIB_BUILD_EXAMPLES)
  if(NOT TARGET ZLIB::ZLIB)
    add_library(ZLIB::ZLIB ALIAS zlibstatic)
  endif()

  # libjpeg-turbo and libexif cannot be built as part of another project. So these four are never
  # fetched, and without them the command does all but `compress`.
  find_package(PkgConfig QUIET)
  if(PKG_CONFIG_FOUND)
    pkg_check_modules(codecs QUIET IMPORTED_TARGET libdeflate libexif libjpeg libpng>=1.6.31)
  endif()
  if(NOT codecs_FOUND)
    message(WARNING "kentron compress is left out: it needs pkg-config, libdeflate, libexif, "
      "libjpeg-turbo and libpng")
  endif()
endif()

if(KENTRON_TESTS)
  kentron_require(GTest google/googletest v1.14.0 INSTALL_GTEST)
endif()

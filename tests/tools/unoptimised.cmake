# Test shaders are tiny, so the converter's build time matters more than its speed: no debug information.
set(CMAKE_CXX_FLAGS_DEBUG "-O0" CACHE STRING "")

# Compiles shaders so that a change to a header rebuilds exactly those that include it.
#
#     cmake -G Ninja -S examples/cmake -B build && cmake --build build
cmake_minimum_required(VERSION 3.20)
project(shaders NONE)

find_program(HLSLC hlslc REQUIRED)

# add_shader(NAME FLAGS...) compiles shaders/NAME.hlsl to NAME.spv.
function(add_shader name)
    set(source "${CMAKE_CURRENT_SOURCE_DIR}/shaders/${name}.hlsl")
    set(output "${CMAKE_CURRENT_BINARY_DIR}/${name}.spv")
    add_custom_command(
        OUTPUT "${output}"
        COMMAND "${HLSLC}" -spirv ${ARGN} -Fo "${output}" -MF "${output}.d" "${source}"
        DEPENDS "${source}" "${HLSLC}"
        DEPFILE "${output}.d"
        COMMENT "Compiling ${name}.hlsl"
        VERBATIM)
    add_custom_target(${name} ALL DEPENDS "${output}")
endfunction()

add_shader(sky -T ps_6_0)
add_shader(water -T ps_6_0)
add_shader(triangle -T vs_6_0)

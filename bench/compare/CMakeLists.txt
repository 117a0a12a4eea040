# The comparison with other libraries. tools/compare installs them and points CMAKE_PREFIX_PATH at them.
option(ACTFN_COMPARE_AVX2 "Cap actfn and its peers at AVX2" OFF)

find_package(Eigen3 5 REQUIRED NO_MODULE)
find_package(xsimd REQUIRED)
find_package(hwy REQUIRED)
find_package(onnxruntime REQUIRED)
# The CMake packages of these two want an OpenMP and a protobuf of their own to build against, which we do not need.
find_library(ONEDNN_LIBRARY dnnl REQUIRED)
find_path(ONEDNN_INCLUDE_DIR dnnl.hpp REQUIRED)
find_library(TORCH_CPU_LIBRARY torch_cpu REQUIRED)
find_library(TORCH_C10_LIBRARY c10 REQUIRED)
find_path(TORCH_INCLUDE_DIR ATen/ATen.h REQUIRED)

add_compile_definitions(ACTFN_COMPARE_AVX2=$<BOOL:${ACTFN_COMPARE_AVX2}>)
set(modules ${CMAKE_CURRENT_BINARY_DIR}/modules)

add_executable(compare main.cpp cases.cpp interleaved.cpp reference.cpp report.cpp)
target_link_libraries(compare PRIVATE bench_harness ${CMAKE_DL_LIBS})
target_compile_definitions(compare PRIVATE ACTFN_COMPARE_MODULES="${modules}")
# conda-forge's libraries need its newer C++ runtime, and the first one to be loaded serves the whole process.
cmake_path(GET TORCH_CPU_LIBRARY PARENT_PATH peer_runtime)
set_target_properties(compare PROPERTIES BUILD_RPATH ${peer_runtime})

function(add_adapter name source)
  cmake_parse_arguments(PARSE_ARGV 2 adapter "" "" "LINK;INCLUDE;FLAGS")
  add_library(compare_${name} MODULE ${source})
  target_compile_options(compare_${name} PRIVATE ${adapter_FLAGS})
  target_include_directories(compare_${name} PRIVATE ..)
  target_include_directories(compare_${name} SYSTEM PRIVATE ${adapter_INCLUDE})
  target_link_libraries(compare_${name} PRIVATE ${adapter_LINK})
  set_target_properties(compare_${name} PROPERTIES CXX_VISIBILITY_PRESET hidden LIBRARY_OUTPUT_DIRECTORY ${modules})
endfunction()

foreach(part elementwise softmax wider fused uncommon)
  add_adapter(actfn_${part} actfn_adapters/${part}.cpp LINK actfn::actfn actfn_warnings)
endforeach()

if(ACTFN_COMPARE_AVX2)
  set(native -O3 -march=haswell -maes -mtune=native) # Highway's AVX2 target needs AES
else()
  set(native -O3 -march=native)
endif()
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64")
  set(widest -mprefer-vector-width=512)
endif()

add_adapter(eigen peers/eigen.cpp LINK Eigen3::Eigen FLAGS ${native})
add_adapter(highway peers/highway.cpp LINK hwy::hwy FLAGS ${native})
add_adapter(xsimd peers/xsimd.cpp LINK xsimd FLAGS ${native})
# -ffast-math is for the compiler only: given to the linker, it makes the whole process flush subnormals.
add_adapter(libmvec peers/plain.cpp LINK m FLAGS ${native} ${widest} -ffast-math)
add_adapter(plain peers/plain.cpp LINK actfn_warnings)
add_adapter(xnnpack peers/xnnpack.cpp LINK XNNPACK cpuinfo)
add_adapter(onednn peers/onednn.cpp LINK ${ONEDNN_LIBRARY} INCLUDE ${ONEDNN_INCLUDE_DIR})
add_adapter(onnxruntime peers/onnxruntime.cpp LINK onnxruntime::onnxruntime
            INCLUDE $<TARGET_PROPERTY:onnxruntime::onnxruntime,INTERFACE_INCLUDE_DIRECTORIES>/core/session)
add_adapter(libtorch peers/libtorch.cpp LINK ${TORCH_CPU_LIBRARY} ${TORCH_C10_LIBRARY}
            INCLUDE ${TORCH_INCLUDE_DIR} ${TORCH_INCLUDE_DIR}/torch/csrc/api/include)

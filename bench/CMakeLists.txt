find_package(benchmark REQUIRED)

add_library(bench_harness STATIC harness/markdown.cpp harness/operands.cpp)
target_include_directories(bench_harness PUBLIC .)
target_link_libraries(bench_harness PUBLIC actfn_warnings benchmark::benchmark)

if(ACTFN_BUILD_PEERS)
  add_subdirectory(compare)
endif()
if(NOT ACTFN_BUILD_BENCHMARKS)
  return()
endif()

add_library(bench_main STATIC harness/main.cpp)
target_link_libraries(bench_main PUBLIC bench_harness)

function(add_benchmark name source)
  add_executable(bench_${name} ${source})
  target_link_libraries(bench_${name} PRIVATE actfn::actfn bench_main)
endfunction()

foreach(name attention backends by_name formulas fused softmax spans)
  add_benchmark(${name} ${name}.cpp)
endforeach()

set(suffixes f32 f64 f16 bf16)
set(types float double actfn::float16 actfn::bfloat16)
foreach(suffix type IN ZIP_LISTS suffixes types)
  foreach(name elementwise along_axis)
    add_benchmark(${name}_${suffix} ${name}.cpp)
    target_compile_definitions(bench_${name}_${suffix} PRIVATE ACTFN_BENCH_ELEMENT=${type})
  endforeach()
endforeach()

find_package(OpenMP REQUIRED COMPONENTS CXX)
add_benchmark(threads threads.cpp)
target_link_libraries(bench_threads PRIVATE OpenMP::OpenMP_CXX)

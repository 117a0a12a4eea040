// The library's version. CMake reads it from here.
#pragma once

#define ACTFN_VERSION_MAJOR 0
#define ACTFN_VERSION_MINOR 3
#define ACTFN_VERSION_PATCH 0

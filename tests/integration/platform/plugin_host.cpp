// Loads two copies of plugin.cpp, and checks that they share no state and can be unloaded.
#include <dlfcn.h>

#include <cstdio>
#include <cstring>

namespace {

template <class Function>
Function* find_function(void* library, const char* name) {
  return reinterpret_cast<Function*>(dlsym(library, name));
}

int report_failure(const char* message) {
  std::fprintf(stderr, "%s\n", message);
  return 1;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) return report_failure("usage: plugin_host FIRST.so SECOND.so");
  void* const first = dlopen(argv[1], RTLD_NOW | RTLD_GLOBAL);
  if (first == nullptr) return report_failure(dlerror());
  find_function<float(float)>(first, "process")(1);
  dlclose(first);
  if (dlopen(argv[1], RTLD_NOW | RTLD_NOLOAD) != nullptr) return report_failure("dlclose left the plug-in loaded");

  void* const limited = dlopen(argv[1], RTLD_NOW | RTLD_GLOBAL);
  void* const other = dlopen(argv[2], RTLD_NOW | RTLD_GLOBAL);
  if (limited == nullptr || other == nullptr) return report_failure(dlerror());
  find_function<void()>(limited, "limit_to_portable")();
  if (std::strcmp(find_function<const char*()>(limited, "get_isa")(), "portable") != 0) {
    return report_failure("limit_isa had no effect on its own plug-in");
  }
  if (std::strcmp(find_function<const char*()>(other, "get_isa")(), "portable") == 0) {
    return report_failure("limit_isa affected another plug-in");
  }
}

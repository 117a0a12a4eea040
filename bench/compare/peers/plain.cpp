// A loop over <cmath>, built twice: at -O2, and with the flags that make GCC call glibc's vector library.
#include <gnu/libc-version.h>

#include "compare/peers/from_formulas.hpp"

void bench::register_adapters(std::vector<LibraryAdapter>& libraries) {
#ifdef __FAST_MATH__
  const std::string name = "libmvec";
#else
  const std::string name = "plain loop";
#endif
  libraries.push_back({name, Role::peer, std::string{"glibc "} + gnu_get_libc_version(), [](const Workload& p) {
                         return dispatch_on_type(
                             p.type, [&]<class T>() { return textbook::make_jobs<textbook::Scalars<T>, T>(p); });
                       }});
}

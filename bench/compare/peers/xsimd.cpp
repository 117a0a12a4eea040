#include <array>
#include <xsimd/xsimd.hpp>

#include "compare/peers/from_formulas.hpp"

namespace bench {
namespace {

/// xsimd has no mask that is known only at run time, so a partial vector goes through the stack.
template <class T>
struct Batches {
  using Vector = xsimd::batch<T>;
  static constexpr std::size_t lanes = Vector::size;

  static Vector load(const T* source) { return Vector::load_unaligned(source); }
  static Vector load(const T* source, std::size_t count, T fill) {
    std::array<T, lanes> padded;
    for (std::size_t i = 0; i < lanes; ++i) padded[i] = i < count ? source[i] : fill;
    return load(padded.data());
  }
  static void store(Vector value, T* destination) { value.store_unaligned(destination); }
  static void store(Vector value, T* destination, std::size_t count) {
    std::array<T, lanes> padded;
    store(value, padded.data());
    for (std::size_t i = 0; i < lanes; ++i) {
      if (i < count) destination[i] = padded[i];
    }
  }
  static T reduce_max(Vector value) { return xsimd::reduce_max(value); }
  static T reduce_sum(Vector value) { return xsimd::reduce_add(value); }
};

Jobs prepare(const Workload& p) {
  if (p.type == Type::f32) return textbook::make_jobs<Batches<float>, float>(p);
  if (p.type == Type::f64) return textbook::make_jobs<Batches<double>, double>(p);
  return {};
}

}  // namespace

void register_adapters(std::vector<LibraryAdapter>& libraries) {
  const std::string release = format_version(XSIMD_VERSION_MAJOR, XSIMD_VERSION_MINOR, XSIMD_VERSION_PATCH);
  libraries.push_back({"xsimd", Role::peer, release + ", " + xsimd::default_arch::name(), prepare});
}

}  // namespace bench

// Every function's scalar calls in device code, through its predefined object and through a functor passed from the
// host.
#include <actfn/actfn.hpp>

template <class F, class T>
__global__ void apply(F f, T* x) {
  x[threadIdx.x] = f(x[threadIdx.x]) + f.derivative(x[threadIdx.x]);
}

template <class T>
__global__ void apply_predefined_objects(T* x) {
#define FUNCTION(name, ...) *x = actfn::name(*x) + actfn::name.derivative(*x);
#define FAST(name, ...) FUNCTION(fast::name)
#define FORMULA(...)
#include "reference/functions.inc"
}

struct Lisht {
  __host__ __device__ auto value(auto x) const { return x * actfn::tanh(x); }
  __host__ __device__ auto derivative(auto x) const { return actfn::tanh(x) + x * actfn::tanh.derivative(x); }
};

template <class T>
void launch(T* x) {
  apply_predefined_objects<<<1, 1>>>(x);
  apply<<<1, 32>>>(actfn::LeakyRelu{0.2}, x);
  apply<<<1, 32>>>(actfn::Activation<Lisht>{}, x);
}

template void launch(float*);
template void launch(double*);

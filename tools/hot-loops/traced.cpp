// Makes one span call of each kind under a trace of every instruction. Its output names the calls, and on x86-64 holds
// the trace too; elsewhere QEMU writes that.
//   traced BACK_END
#include <actfn/actfn.hpp>
#include <cstdio>
#include <vector>

#ifdef __x86_64__
#include <signal.h>
#include <ucontext.h>
#include <x86intrin.h>
#endif

// Its address in the trace separates the calls.
extern "C" [[gnu::noinline]] void boundary() { asm volatile(""); }

namespace {

constexpr std::size_t count = 4096;
constexpr std::size_t row_length = 1024;

#ifdef __x86_64__
// The trap flag makes the CPU raise SIGTRAP after each instruction. The kernel clears it while the handler runs.
void set_tracing(bool on) {
  constexpr unsigned long long trap_flag = 0x100;
  struct sigaction action{};
  action.sa_flags = SA_SIGINFO;
  action.sa_sigaction = [](int, siginfo_t*, void* context) {
    std::printf("at %llx\n", static_cast<ucontext_t*>(context)->uc_mcontext.gregs[REG_RIP]);
  };
  sigaction(SIGTRAP, &action, nullptr);
  __writeeflags(on ? __readeflags() | trap_flag : __readeflags() & ~trap_flag);
}
#else
void set_tracing(bool /*on*/) {}
#endif

template <class T, class Call>
void trace(const char* name, Call call) {
  std::vector<T> x(count);
  std::vector<T> y(count);
  for (std::size_t i = 0; i < count; ++i) x[i] = static_cast<T>(static_cast<double>(i * 37 % 101) / 10 - 5);
  std::printf("call %zu %s\n", count, name);
  set_tracing(true);
  boundary();
  call(x, y);
  boundary();
  set_tracing(false);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  actfn::limit_isa(argv[1]);
  if (actfn::isa() != argv[1]) return 1;

  static const actfn::Axis rows{{count / row_length, row_length}};
  trace<float>("relu f32", actfn::relu);
  trace<float>("sigmoid f32", actfn::sigmoid);
  trace<float>("fast::sigmoid f32", actfn::fast::sigmoid);
  trace<double>("sigmoid f64", actfn::sigmoid);
  trace<actfn::float16>("sigmoid f16", actfn::sigmoid);
  trace<float>("sigmoid.backward f32", [](auto& x, auto& y) { actfn::sigmoid.backward(x, y, y); });
  trace<float>("tanh f32", actfn::tanh);
  trace<double>("tanh f64", actfn::tanh);
  trace<float>("silu f32", actfn::silu);
  trace<float>("gelu f32", actfn::gelu);
  trace<float>("softplus f32", actfn::softplus);
  trace<float>("softmax f32", [](auto& x, auto& y) { actfn::softmax(x, y, rows); });
}

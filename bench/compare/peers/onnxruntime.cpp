// Each case is a model of one node, with its input and output bound beforehand.
#include <onnxruntime_cxx_api.h>

#include <array>
#include <memory>

#include "compare/adapter.hpp"

namespace bench {
namespace {

class SingleNodeModel {
 public:
  SingleNodeModel(const Workload& p, Ort::Node node)
      : shape_{static_cast<std::int64_t>(p.rows), static_cast<std::int64_t>(p.columns)},
        type_(std::array{ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT, ONNX_TENSOR_ELEMENT_DATA_TYPE_DOUBLE,
                         ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT16}
                  .at(static_cast<std::size_t>(p.type))),
        session_(create_session(node)) {
    const std::size_t bytes = p.size() * get_element_size(p.type);
    const auto memory = Ort::MemoryInfo::CreateCpu(OrtDeviceAllocator, OrtMemTypeDefault);
    binding_.BindInput("x", Ort::Value::CreateTensor(memory, p.x, bytes, shape_.data(), shape_.size(), type_));
    binding_.BindOutput("y", Ort::Value::CreateTensor(memory, p.y, bytes, shape_.data(), shape_.size(), type_));
  }

  void run() { session_.Run(options_, binding_); }

 private:
  Ort::Session create_session(Ort::Node& node) const {
    static const Ort::Env environment{ORT_LOGGING_LEVEL_ERROR};
    const Ort::TensorTypeAndShapeInfo tensor{type_, shape_};
    const auto type = Ort::TypeInfo::CreateTensorInfo(tensor.GetConst());
    std::vector<Ort::ValueInfo> inputs, outputs;
    inputs.emplace_back("x", type.GetConst());
    outputs.emplace_back("y", type.GetConst());
    Ort::Graph graph;
    graph.SetInputs(inputs);
    graph.SetOutputs(outputs);
    graph.AddNode(node);
    Ort::Model model{{{"", 20}, {"com.microsoft", 1}}};
    model.AddGraph(graph);
    Ort::SessionOptions options;
    options.SetIntraOpNumThreads(1);
    return {environment, model, options};
  }

  std::vector<std::int64_t> shape_;
  ONNXTensorElementDataType type_;
  Ort::Session session_;
  Ort::IoBinding binding_{session_};
  Ort::RunOptions options_;
};

Jobs make_node_jobs(const Workload& p, const char* name, Ort::OpAttr attribute = {}, const char* domain = "") {
  std::vector<Ort::OpAttr> attributes;
  if (attribute) attributes.push_back(std::move(attribute));
  const auto model = std::make_shared<SingleNodeModel>(p, Ort::Node{name, domain, "node", {"x"}, {"y"}, attributes});
  return {make_job([model] { model->run(); })};
}

Jobs prepare(const Workload& p) {
  if (p.type == Type::bf16 || (p.type == Type::f64 && p.op == Op::silu)) return {};  // no CPU kernel
  constexpr float one = 1;
  switch (p.op) {
    case Op::relu:
      return make_node_jobs(p, "Relu");
    case Op::leaky_relu:
      return make_node_jobs(p, "LeakyRelu");
    case Op::sigmoid:
      return make_node_jobs(p, "Sigmoid");
    case Op::tanh:
      return make_node_jobs(p, "Tanh");
    case Op::silu:
      return make_node_jobs(p, "QuickGelu", {"alpha", &one, 1, ORT_OP_ATTR_FLOAT}, "com.microsoft");
    case Op::gelu:
      return make_node_jobs(p, "Gelu");
    case Op::gelu_tanh:
      return make_node_jobs(p, "Gelu", {"approximate", "tanh", 4, ORT_OP_ATTR_STRING});
    case Op::elu:
      return make_node_jobs(p, "Elu");
    case Op::softplus:
      return make_node_jobs(p, "Softplus");
    case Op::mish:
      return make_node_jobs(p, "Mish");
    case Op::softmax:
      return make_node_jobs(p, "Softmax");
    case Op::log_softmax:
      return make_node_jobs(p, "LogSoftmax");
    default:
      return {};
  }
}

}  // namespace

void register_adapters(std::vector<LibraryAdapter>& libraries) {
  // It offers no way to cap its instruction set.
  if (!capped_at_avx2) libraries.push_back({"ONNX Runtime", Role::peer, Ort::GetVersionString(), prepare});
}

}  // namespace bench

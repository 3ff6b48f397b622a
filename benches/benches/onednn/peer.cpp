// oneDNN's reorder on one thread. The primitive is made once, as its users do. FORMATS lists FORMAT(name) for each tag.
#include <map>
#include <string>

#include <oneapi/dnnl/dnnl.hpp>
#include <oneapi/dnnl/dnnl_threadpool.h>

struct Reorder {
    dnnl::stream stream;
    dnnl::reorder primitive;
    dnnl::memory from, to;
};

// It gives nothing where oneDNN has only its reference loop.
extern "C" Reorder *make(const char *from, const char *to, const int64_t *extents, int rank, int size, void *source,
                         void *target) {
#define FORMAT(name) {#name, dnnl::memory::format_tag::name},
    static const std::map<std::string, dnnl::memory::format_tag> tags = {FORMATS};
    static const dnnl::engine engine(dnnl::engine::kind::cpu, 0);
    dnnl_threadpool_interop_set_max_concurrency(1);
    const auto type = size == 4 ? dnnl::memory::data_type::f32 : dnnl::memory::data_type::s8;
    const dnnl::memory::dims dims(extents, extents + rank);
    const dnnl::memory read({dims, type, tags.at(from)}, engine, source), written({dims, type, tags.at(to)}, engine, target);
    const dnnl::reorder::primitive_desc plan(read, written);
    const std::string name = plan.impl_info_str();
    if (name.find("ref") != std::string::npos) return nullptr;
    return new Reorder{dnnl::stream(engine), dnnl::reorder(plan), read, written};
}

extern "C" void run(Reorder *reorder) { reorder->primitive.execute(reorder->stream, reorder->from, reorder->to); }

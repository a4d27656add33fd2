// A client that loads the library as an engine does, on Linux or Windows. It exits with 0 if all is well.
//
//   client LIBRARY                          makes the checks below
//   client LIBRARY repeat COUNT             checks that so many compilations leave memory flat (with glibc)
//   client LIBRARY OUTPUT SOURCE FLAGS...   compiles a file, with its includes from the disk
//
// Build it with: c++ -std=c++17 -pthread client.cpp     For Windows, add: -static -lole32 -lshell32

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <functional>
#include <string>
#include <thread>
#include <vector>

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#include <pthread.h>
#endif
#ifdef __GLIBC__
#include <malloc.h>
#endif
#ifdef __x86_64__
#include <xmmintrin.h>
#endif

#include "../include/hlslc.h"
#include "interfaces.h"

#define CHECK(condition) \
    ((condition) ? void() : (std::fprintf(stderr, "line %d: %s\n", __LINE__, #condition), std::_Exit(1)))
#define EXPORTED(name) reinterpret_cast<decltype(&name)>(find(#name))

using Arguments = std::vector<std::wstring>;
using Path = std::filesystem::path;

// What differs between systems.
#ifdef _WIN32
static HMODULE library;
static void load(const Path &path) { library = LoadLibraryW(path.c_str()); }
static void *find(const char *name) { return reinterpret_cast<void *>(GetProcAddress(library, name)); }
static void free_string(char *text) { CoTaskMemFree(text); }

static Arguments command_line(int count, char **) {
    wchar_t **words = CommandLineToArgvW(GetCommandLineW(), &count);
    return Arguments(words, words + count);
}

static void on_small_stack(std::function<void()> work) {
    auto start = [](void *work) WINAPI -> DWORD { return (*static_cast<std::function<void()> *>(work))(), 0; };
    HANDLE thread = CreateThread(nullptr, 64 << 10, start, &work, STACK_SIZE_PARAM_IS_A_RESERVATION, nullptr);
    CHECK(thread && WaitForSingleObject(thread, INFINITE) == WAIT_OBJECT_0);
}
#else
static void *library;
static void load(const Path &path) { library = dlopen(path.c_str(), RTLD_NOW); }
static void *find(const char *name) { return dlsym(library, name); }
static void free_string(char *text) { std::free(text); }

static Arguments command_line(int count, char **words) {
    Arguments arguments;
    for (int index = 0; index < count; ++index) {
        std::u32string word = Path(words[index]).u32string();
        arguments.emplace_back(word.begin(), word.end());
    }
    return arguments;
}

static void on_small_stack(std::function<void()> work) {
    auto start = [](void *work) -> void * { return (*static_cast<std::function<void()> *>(work))(), nullptr; };
    pthread_attr_t attributes;
    pthread_t thread;
    CHECK(!pthread_attr_init(&attributes) && !pthread_attr_setstacksize(&attributes, 128 << 10));
    CHECK(!pthread_create(&thread, &attributes, start, &work) && !pthread_join(thread, nullptr));
}
#endif

static Path path_of(const std::wstring &text) {
    return sizeof(wchar_t) == 2 ? Path(text) : Path(std::u32string(text.begin(), text.end()));
}

Status METHOD DxcCreateInstance(const Id &, const Id &, void **);

template <class T> static Ref<T> create(const Id &kind) {
    Ref<T> object;
    CHECK(EXPORTED(DxcCreateInstance)(kind, T::ID, &object) == 0);
    return object;
}

static std::string bytes(const Ref<Blob> &blob) {
    return std::string(static_cast<char *>(blob->GetBufferPointer()), blob->GetBufferSize());
}

static std::string output(const Ref<Result> &result, OutputKind kind) {
    Ref<Blob> blob;
    CHECK(result->HasOutput(kind) && result->GetOutput(kind, Blob::ID, &blob, nullptr) == 0);
    return bytes(blob);
}

static bool succeeded(const Ref<Result> &result) {
    Status status;
    CHECK(result->GetStatus(&status) == 0);
    return status >= 0;
}

static Ref<Result> compile(const std::string &source, const Arguments &arguments, IncludeHandler *handler = nullptr) {
    std::vector<Wide> words;
    for (const std::wstring &argument : arguments) words.push_back(argument.c_str());
    Buffer buffer{source.data(), source.size(), 0};
    Ref<Result> result;
    auto compiler = create<Compiler>(COMPILER_CLASS);
    CHECK(compiler->Compile(&buffer, words.data(), uint32_t(words.size()), handler, Result::ID, &result) == 0);
    return result;
}

template <class T> static Ref<T> reflect(const std::string &data) {
    Buffer buffer{data.data(), data.size(), 0};
    Ref<T> reflection;
    create<Utils>(UTILS_CLASS)->CreateReflection(&buffer, T::ID, &reflection);
    return reflection;
}

// Serves one text as wide characters, under any name. It lives on the stack and counts no references.
struct OneFile : IncludeHandler {
    std::wstring text, asked;
    std::thread::id caller;
    explicit OneFile(std::wstring text) : text(text) {}
    Status METHOD QueryInterface(const Id &, void **) override { return -1; }
    unsigned long METHOD AddRef() override { return 0; }
    unsigned long METHOD Release() override { return 0; }
    Status METHOD LoadSource(Wide path, void **blob) override {
        asked = path, caller = std::this_thread::get_id();
        return create<Utils>(UTILS_CLASS)->CreateBlob(text.data(), uint32_t(text.size() * sizeof(wchar_t)), WIDE, blob);
    }
};

static const char LIT[] = R"(
struct Light { float3 direction; float range; };
cbuffer Frame : register(b2, space1) { float unread; row_major float3x4 view; Light lights[2]; }
Texture2D<float2> layers[4] : register(t3);
float4 main(uint2 at : TEXCOORD5) : SV_Target { return view[0] * lights[at.x].range * layers[1][at].x; })";
static const std::string SIZED = "#include \"width.h\"\n[numthreads(WIDTH, 1, 1)] void main() {}";

static std::string with_width(int width) {
    return output(compile("[numthreads(" + std::to_string(width) + ", 1, 1)] void main() {}", {L"-Tcs_6_0"}), OBJECT);
}

static void a_failure_is_a_result() {
    auto result = compile("float4 main() : SV_Target {\n  return absent;\n}", {L"a.hlsl", L"-T", L"ps_6_0"});
    CHECK(!succeeded(result) && output(result, OBJECT).empty() && !result->HasOutput(REFLECTION));
    CHECK(output(result, ERRORS).find("a.hlsl:2:10: error:") == 0);
    auto unknown = compile(LIT, {L"-T ps_6_0", L"-nonesuch"});
    CHECK(!succeeded(unknown) && output(unknown, ERRORS).find("-nonesuch") != std::string::npos);
}

static void outputs_have_names_and_encodings() {
    auto result = compile(LIT, {L"-Tps_6_0", L"-Fo", L"gr\u00F6\u00DFe\U0001F4D0.cso"});
    Ref<Blob> object, errors;
    Ref<WideBlob> name;
    CHECK(succeeded(result) && result->GetOutput(OBJECT, Blob::ID, &object, &name) == 0 && !result->HasOutput(PDB));
    CHECK(std::wstring(name->GetStringPointer(), name->GetStringLength()) == L"gr\u00F6\u00DFe\U0001F4D0.cso");
    CHECK(bytes(object).find(output(result, HASH)) != std::string::npos && output(result, HASH).size() == 20);
    Bool is_known[2] = {Bool(0), Bool(1)};
    uint32_t code_page;
    CHECK(result->GetErrorBuffer(&errors) == 0 && errors->GetEncoding(is_known, &code_page) == 0);
    CHECK(is_known[0] == Bool(1) && is_known[1] == Bool(1) && code_page == UTF8 && bytes(errors).empty());
    char *version;
    CHECK(create<Version>(COMPILER_CLASS)->GetCustomVersionString(&version) == 0);
    CHECK(version == std::string("hlslc ") + EXPORTED(hlslc_version)());
    free_string(version);
}

static void a_handler_sees_dxcs_paths_and_may_change_its_files() {
    for (int width : {2, 3, 2}) {
        OneFile handler(L"#define WIDTH " + std::to_wstring(width) + L" // \u5E45");
        CHECK(output(compile(SIZED, {L"fx/../\u5E45/a.hlsl", L"-Tcs_6_0"}, &handler), OBJECT) == with_width(width));
        CHECK(path_of(handler.asked).native() == path_of(L"./fx/../\u5E45/width.h").make_preferred().native());
        CHECK(handler.caller == std::this_thread::get_id());
    }
    CHECK(!succeeded(compile(SIZED, {L"-Tcs_6_0"})));
}

static void check_lit(const Ref<ShaderReflection> &shader) {
    ShaderDescription whole;
    CHECK(shader->GetDesc(&whole) == 0 && whole.version == 0x60 && whole.buffers == 1 && whole.bindings == 2);
    BindingDescription binding;
    CHECK(shader->GetResourceBindingDesc(0, &binding) == 0 && binding.first == 2 && binding.space == 1);
    CHECK(shader->GetResourceBindingDesc(1, &binding) == 0 && binding.name == std::string("layers"));
    CHECK(binding.first == 3 && binding.count == 4 && binding.dimension == 4 && binding.flags == 4);
    ParameterDescription input;
    CHECK(shader->GetInputParameterDesc(0, &input) == 0 && input.index == 5 && input.mask == 3 && input.component == 1);

    ConstantBuffer *frame = shader->GetConstantBufferByName("Frame");
    BufferDescription buffer;
    CHECK(frame->GetDesc(&buffer) == 0 && buffer.variables == 3 && buffer.size == 96);
    VariableDescription variable;
    CHECK(frame->GetVariableByIndex(0)->GetDesc(&variable) == 0 && variable.flags == 0);
    CHECK(frame->GetVariableByIndex(2)->GetDesc(&variable) == 0 && variable.flags == 2);
    CHECK(variable.offset == 64 && variable.size == 32);
    TypeDescription type;
    CHECK(frame->GetVariableByName("view")->GetType()->GetDesc(&type) == 0 && type.name == std::string("float3x4"));
    CHECK(type.kind == 2 && type.rows == 3 && type.columns == 4);
    CHECK(frame->GetVariableByIndex(2)->GetType()->GetMemberTypeByName("range")->GetDesc(&type) == 0 && type.offset == 12);
    CHECK(shader->GetConstantBufferByIndex(9)->GetVariableByIndex(0)->GetType()->GetDesc(&type) < 0);
}

static void shaders_are_reflected() {
    std::string container = output(compile(LIT, {L"-Tps_6_0"}), OBJECT);
    check_lit(reflect<ShaderReflection>(container));
    auto stripped = compile(LIT, {L"-Tps_6_0", L"-Qstrip_reflect"});
    CHECK(output(stripped, OBJECT).find("STAT") == std::string::npos);
    check_lit(reflect<ShaderReflection>(output(stripped, REFLECTION)));
    CHECK(!reflect<LibraryReflection>(container).pointer);
    CHECK(!reflect<ShaderReflection>(container.substr(0, container.size() - 1)).pointer);
}

static void pdbs_are_read() {
    auto result = compile(LIT, {L"-Tps_6_0", L"-Zs"});
    std::string pdb = output(result, PDB);
    auto utils = create<Utils>(UTILS_CLASS);
    auto read = [&](const std::string &file, Ref<Blob> &hash, Ref<Blob> &container) {
        Ref<Blob> blob;
        CHECK(utils->CreateBlob(file.data(), uint32_t(file.size()), 0, &blob) == 0);
        return utils->GetPDBContents(blob.pointer, &hash, &container);
    };
    Ref<Blob> hash, container, no_hash, no_container;
    CHECK(read(pdb, hash, container) == 0 && bytes(hash) == output(result, HASH).substr(4));
    CHECK(bytes(container).find("DXBC") == 0 && bytes(container).find("ILDB") != std::string::npos);
    check_lit(reflect<ShaderReflection>(pdb));
    for (size_t size = 1; size < pdb.size() - 512; size += 97) {
        CHECK(read(pdb.substr(0, size), no_hash, no_container) < 0 && !no_hash.pointer && !no_container.pointer);
    }
}

static void libraries_are_reflected() {
    const char *source = R"(
        RWBuffer<uint> a : register(u0), b : register(u7);
        [shader("compute")] [numthreads(1, 1, 1)] void second() { b[0] = 1; }
        [shader("compute")] [numthreads(1, 1, 1)] void first() { a[0] = b[1]; })";
    auto library = reflect<LibraryReflection>(output(compile(source, {L"-Tlib_6_3"}), OBJECT));
    LibraryDescription whole;
    CHECK(library->GetDesc(&whole) == 0 && whole.functions == 2);
    struct {
        FunctionDescription function;
        uint32_t after = 0xAAAAAAAA;
    } room;
    CHECK(library->GetFunctionByIndex(1)->GetDesc(&room.function) == 0 && room.after == 0xAAAAAAAA);
    CHECK(room.function.name == std::string("second") && room.function.version == 0x50063 && room.function.bindings == 1);
    BindingDescription binding;
    CHECK(library->GetFunctionByIndex(1)->GetResourceBindingDesc(0, &binding) == 0 && binding.first == 7);
    CHECK(library->GetFunctionByIndex(-1)->GetDesc(&room.function) < 0);
}

static void threads_with_small_stacks_compile_at_once() {
    std::vector<std::thread> threads;
    for (int width = 1; width <= 4; ++width) {
        threads.emplace_back(on_small_stack, [width] {
            OneFile handler(L"#define WIDTH " + std::wstring(200, L'(') + std::to_wstring(width) + std::wstring(200, L')'));
            for (int round = 0; round < 5; ++round)
                CHECK(output(compile(SIZED, {L"-Tcs_6_0"}, &handler), OBJECT) == with_width(width));
        });
    }
    for (std::thread &thread : threads) thread.join();
}

static void flushing_denormals_changes_no_result() {
#ifdef __x86_64__
    const char *source = "RWStructuredBuffer<double> d; [numthreads(1, 1, 1)] void main() { d[0] = 1e-300L * 1e-10L; }";
    std::string expected = output(compile(source, {L"-Tcs_6_0"}), OBJECT);
    const unsigned usual = _mm_getcsr(), FLUSHING = 0x8040;
    _mm_setcsr(usual | FLUSHING);
    CHECK(!expected.empty() && output(compile(source, {L"-Tcs_6_0"}), OBJECT) == expected);
    CHECK((_mm_getcsr() & FLUSHING) == FLUSHING);
    _mm_setcsr(usual);
#endif
}

static void the_c_api_gives_the_same() {
    auto include = [](void *text, const char *path, const void **contents, size_t *size) {
        *contents = text, *size = std::strlen(static_cast<char *>(text));
        return int(std::strcmp(path, "width.h") == 0);
    };
    const char *arguments[] = {"-T", "cs_6_0"};
    char good[] = "#define WIDTH 7", bad[] = "#error no width";
    hlslc_result *result = EXPORTED(hlslc_compile)(arguments, 2, SIZED.data(), SIZED.size(), include, good);
    size_t size;
    const char *start = static_cast<const char *>(EXPORTED(hlslc_output)(result, &size));
    CHECK(EXPORTED(hlslc_succeeded)(result) && !*EXPORTED(hlslc_diagnostics)(result));
    CHECK(std::string(start, size) == with_width(7));
    CHECK(std::strstr(EXPORTED(hlslc_reflection)(result), "\"thread_group_size\": [\n    7,"));
    EXPORTED(hlslc_free)(result);

    result = EXPORTED(hlslc_compile)(arguments, 2, SIZED.data(), SIZED.size(), include, bad);
    EXPORTED(hlslc_output)(result, &size);
    CHECK(!EXPORTED(hlslc_succeeded)(result) && size == 0 && !EXPORTED(hlslc_reflection)(result));
    CHECK(std::strstr(EXPORTED(hlslc_diagnostics)(result), "no width"));
    EXPORTED(hlslc_free)(result);
    EXPORTED(hlslc_free)(nullptr);
}

// Some of the compilations fail, and some are reflected. Each has a header that no other has.
static void memory_stays_flat(int count) {
#ifdef __GLIBC__
    size_t at_half = 0;
    for (int round = 0; round < count; ++round) {
        OneFile handler(L"#define WIDTH " + std::to_wstring(round % 10) + L" // " + std::to_wstring(round));
        CHECK(succeeded(compile(SIZED, {L"-Tcs_6_0", L"-Fo", L"a.cso"}, &handler)) == (round % 10 > 0));
        if (round % 100 == 0) check_lit(reflect<ShaderReflection>(output(compile(LIT, {L"-Tps_6_0"}), OBJECT)));
        if (round == count / 2) at_half = mallinfo2().uordblks;
    }
    std::printf("%zu bytes in use half way, and %zu at the end\n", at_half, mallinfo2().uordblks);
    CHECK(mallinfo2().uordblks < at_half + 16 * size_t(count / 2));
#else
    CHECK(!"memory can only be measured with glibc" && count);
#endif
}

static void compile_file(const std::wstring &destination, const Arguments &arguments) {
    auto utils = create<Utils>(UTILS_CLASS);
    Ref<Blob> source;
    Ref<IncludeHandler> handler;
    CHECK(utils->LoadFile(arguments[0].c_str(), nullptr, &source) == 0 && utils->CreateDefaultIncludeHandler(&handler) == 0);
    auto result = compile(bytes(source), arguments, handler.pointer);
    std::fputs(output(result, ERRORS).c_str(), stderr);
    CHECK(succeeded(result) && std::ofstream(path_of(destination), std::ios::binary) << output(result, OBJECT));
}

int main(int count, char **words) {
    Arguments arguments = command_line(count, words);
    CHECK(arguments.size() > 1 && (load(path_of(arguments[1])), library));
    if (arguments.size() == 4 && arguments[2] == L"repeat") {
        memory_stays_flat(std::stoi(arguments[3]));
    } else if (arguments.size() > 3) {
        compile_file(arguments[2], Arguments(arguments.begin() + 3, arguments.end()));
    } else {
        a_failure_is_a_result();
        outputs_have_names_and_encodings();
        a_handler_sees_dxcs_paths_and_may_change_its_files();
        shaders_are_reflected();
        pdbs_are_read();
        libraries_are_reflected();
        threads_with_small_stacks_compile_at_once();
        flushing_denormals_changes_no_result();
        the_c_api_gives_the_same();
    }
}

// As much of DXC's and Direct3D's interfaces as the client calls, with the sizes that their headers give each system.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#ifdef _WIN32
#define METHOD __stdcall
using Bool = int;
#else
#define METHOD
using Bool = bool;
#endif

using Status = int32_t;
using Wide = const wchar_t *;

struct Id {
    uint32_t a;
    uint16_t b, c;
    uint8_t d[8];
};

constexpr Id COMPILER_CLASS{0x73e22d93, 0xe6ce, 0x47f3, {0xb5, 0xbf, 0xf0, 0x66, 0x4f, 0x39, 0xc1, 0xb0}};
constexpr Id UTILS_CLASS{0x6245d6af, 0x66e0, 0x48fd, {0x80, 0xb4, 0x4d, 0x27, 0x17, 0x96, 0x74, 0x8c}};
constexpr uint32_t UTF8 = 65001, WIDE = sizeof(wchar_t) == 2 ? 1200 : 12000;
enum OutputKind { OBJECT = 1, ERRORS = 2, PDB = 3, HASH = 4, REFLECTION = 8 };

struct Buffer {
    const void *start;
    size_t size;
    uint32_t code_page;
};

struct Unknown {
    virtual Status METHOD QueryInterface(const Id &, void **) = 0;
    virtual unsigned long METHOD AddRef() = 0;
    virtual unsigned long METHOD Release() = 0;
};

// One reference to an interface. `&` gives a method the place to put it.
template <class T> struct Ref {
    T *pointer = nullptr;
    Ref() = default;
    Ref(Ref &&other) : pointer(std::exchange(other.pointer, nullptr)) {}
    ~Ref() {
        if (pointer) pointer->Release();
    }
    void **operator&() { return reinterpret_cast<void **>(&pointer); }
    T *operator->() const { return pointer; }
};

struct Blob : Unknown {
    static constexpr Id ID{0x7241d424, 0x2646, 0x4191, {0x97, 0xc0, 0x98, 0xe9, 0x6e, 0x42, 0xfc, 0x68}};
    virtual void *METHOD GetBufferPointer() = 0;
    virtual size_t METHOD GetBufferSize() = 0;
    virtual Status METHOD GetEncoding(Bool *, uint32_t *) = 0;
};

struct WideBlob : Blob {
    virtual Wide METHOD GetStringPointer() = 0;
    virtual size_t METHOD GetStringLength() = 0;
};

struct IncludeHandler : Unknown {
    virtual Status METHOD LoadSource(Wide path, void **blob) = 0;
};

struct Utils : Unknown {
    static constexpr Id ID{0x4605c4cb, 0x2019, 0x492a, {0xad, 0xa4, 0x65, 0xf2, 0x0b, 0xb7, 0xd6, 0x7f}};
    virtual Status METHOD CreateBlobFromBlob(Blob *, uint32_t, uint32_t, void **) = 0;
    virtual Status METHOD CreateBlobFromPinned(const void *, uint32_t, uint32_t, void **) = 0;
    virtual Status METHOD MoveToBlob(const void *, Unknown *, uint32_t, uint32_t, void **) = 0;
    virtual Status METHOD CreateBlob(const void *, uint32_t, uint32_t, void **) = 0;
    virtual Status METHOD LoadFile(Wide, uint32_t *, void **) = 0;
    virtual Status METHOD CreateReadOnlyStreamFromBlob(Blob *, void **) = 0;
    virtual Status METHOD CreateDefaultIncludeHandler(void **) = 0;
    virtual Status METHOD GetBlobAsUtf8(Blob *, void **) = 0;
    virtual Status METHOD GetBlobAsWide(Blob *, void **) = 0;
    virtual Status METHOD GetDxilContainerPart(const Buffer *, uint32_t, void **, uint32_t *) = 0;
    virtual Status METHOD CreateReflection(const Buffer *, const Id &, void **) = 0;
    virtual Status METHOD BuildArguments(Wide, Wide, Wide, Wide *, uint32_t, const void *, uint32_t, void **) = 0;
    virtual Status METHOD GetPDBContents(Blob *, void **hash, void **container) = 0;
};

struct Result : Unknown {
    static constexpr Id ID{0x58346cda, 0xdde7, 0x4497, {0x94, 0x61, 0x6f, 0x87, 0xaf, 0x5e, 0x06, 0x59}};
    virtual Status METHOD GetStatus(Status *) = 0;
    virtual Status METHOD GetResult(void **) = 0;
    virtual Status METHOD GetErrorBuffer(void **) = 0;
    virtual Bool METHOD HasOutput(OutputKind) = 0;
    virtual Status METHOD GetOutput(OutputKind, const Id &, void **, void **name) = 0;
};

struct Compiler : Unknown {
    static constexpr Id ID{0x228b4687, 0x5a6a, 0x4730, {0x90, 0x0c, 0x97, 0x02, 0xb2, 0x20, 0x3f, 0x54}};
    virtual Status METHOD Compile(const Buffer *, const Wide *, uint32_t, IncludeHandler *, const Id &, void **) = 0;
};

struct Version : Unknown {
    static constexpr Id ID{0x5e13e843, 0x9d25, 0x473c, {0x9a, 0xd2, 0x03, 0xb2, 0xd0, 0xb4, 0x4b, 0x1e}};
    virtual Status METHOD GetCustomVersionString(char **) = 0;
};

struct ShaderDescription {
    uint32_t version;
    const char *creator;
    uint32_t flags, buffers, bindings, inputs, outputs, rest[31];
};

struct FunctionDescription {
    uint32_t version;
    const char *creator;
    uint32_t flags, buffers, bindings, counts[22];
    uint64_t requirements;
    const char *name;
    int32_t parameters;
    Bool last[3];
};

struct LibraryDescription {
    const char *creator;
    uint32_t flags, functions;
};

struct BindingDescription {
    const char *name;
    uint32_t type, first, count, flags, return_type, dimension, samples, space, id;
};

struct BufferDescription {
    const char *name;
    uint32_t type, variables, size, flags;
};

struct VariableDescription {
    const char *name;
    uint32_t offset, size, flags;
    void *initial;
    uint32_t rest[4];
};

struct TypeDescription {
    uint32_t kind, scalar, rows, columns, elements, members, offset;
    const char *name;
};

struct ParameterDescription {
    const char *semantic;
    uint32_t index, slot, system_value, component;
    uint8_t mask, read_write_mask;
    uint32_t stream, precision;
};

struct Type {
    virtual Status METHOD GetDesc(TypeDescription *) = 0;
    virtual Type *METHOD GetMemberTypeByIndex(uint32_t) = 0;
    virtual Type *METHOD GetMemberTypeByName(const char *) = 0;
};

struct Variable {
    virtual Status METHOD GetDesc(VariableDescription *) = 0;
    virtual Type *METHOD GetType() = 0;
};

struct ConstantBuffer {
    virtual Status METHOD GetDesc(BufferDescription *) = 0;
    virtual Variable *METHOD GetVariableByIndex(uint32_t) = 0;
    virtual Variable *METHOD GetVariableByName(const char *) = 0;
};

struct ShaderReflection : Unknown {
    static constexpr Id ID{0x5a58797d, 0xa72c, 0x478d, {0x8b, 0xa2, 0xef, 0xc6, 0xb0, 0xef, 0xe8, 0x8e}};
    virtual Status METHOD GetDesc(ShaderDescription *) = 0;
    virtual ConstantBuffer *METHOD GetConstantBufferByIndex(uint32_t) = 0;
    virtual ConstantBuffer *METHOD GetConstantBufferByName(const char *) = 0;
    virtual Status METHOD GetResourceBindingDesc(uint32_t, BindingDescription *) = 0;
    virtual Status METHOD GetInputParameterDesc(uint32_t, ParameterDescription *) = 0;
};

struct FunctionReflection {
    virtual Status METHOD GetDesc(FunctionDescription *) = 0;
    virtual ConstantBuffer *METHOD GetConstantBufferByIndex(uint32_t) = 0;
    virtual ConstantBuffer *METHOD GetConstantBufferByName(const char *) = 0;
    virtual Status METHOD GetResourceBindingDesc(uint32_t, BindingDescription *) = 0;
};

struct LibraryReflection : Unknown {
    static constexpr Id ID{0x8e349d19, 0x54db, 0x4a56, {0x9d, 0xc9, 0x11, 0x9d, 0x87, 0xbd, 0xb8, 0x04}};
    virtual Status METHOD GetDesc(LibraryDescription *) = 0;
    virtual FunctionReflection *METHOD GetFunctionByIndex(int32_t) = 0;
};

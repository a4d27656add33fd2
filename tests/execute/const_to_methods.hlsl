// A method's `out` or `inout` parameter takes a `const` variable, as under DXC. A local then has the new value.
RWStructuredBuffer<int> Out : register(u0);
StructuredBuffer<int> In : register(t1); // data: 3 4

static const int2 Table = { 5, 6 };

struct Path { int2 length; };
struct Bits { int low : 8; int high : 8; };

struct Tools {
    int step;
    void fetch(out int value) { value = In[1] + step; }
    void extend(inout Path path) { path.length.y += step; }
    static int peek(inout int value) { return 2 * value; }
    static int sum(inout Path path) { return path.length.x + path.length.y; }
};

Path same(Path path) { return path; }

int extended(const Path path, Tools tools) {
    tools.extend(path);
    return path.length.y;
}

[numthreads(1, 1, 1)]
void main() {
    Tools tools = { 10 };
    const int fetched = In[0];
    tools.fetch(fetched);
    Out[0] = fetched;  // => 14

    Path path = { In[0], In[1] };
    Out[1] = extended(path, tools);  // => 14
    Out[2] = path.length.y;          // => 4

    const int2 pair = path.length;
    tools.fetch(pair.x);
    Out[3] = 100 * pair.x + pair.y;  // => 1404

    const int named = 21;
    Out[4] = Tools::peek(named);      // => 42
    Out[5] = Tools::peek(Table.y);    // => 12
    Out[6] = Tools::sum(same(path));  // => 7

    const Bits bits = { In[0], In[1] };
    tools.fetch(bits.high);
    Out[7] = 100 * bits.low + bits.high;  // => 314
}

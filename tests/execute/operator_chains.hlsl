// Runs of operators that are longer than anything may nest keep their order.
RWStructuredBuffer<int> Out;
StructuredBuffer<int> In; // data: 1 0

#define FIVE(x) x x x x x
#define MANY(x) FIVE(FIVE(FIVE(FIVE(x))))

static const int2 Start = { 1, 2 };
static const int Sum = 3;
namespace inner { static int Sum = Sum + 4; }

[numthreads(1, 1, 1)]
void main() {
    int one = In[0], calls = 0;
    Out[0] = 1000 MANY(- one);                           // => 375
    Out[1] = one MANY(&& ++calls < 100);                 // => 0
    Out[2] = calls;                                      // => 100
    Out[3] = (calls++ MANY(FIVE(- 0)), calls);           // => 101
    int sized[Start.x MANY(+ Start.y)];
    Out[4] = sizeof(sized) / 4;                          // => 1251
    Out[5] = inner::Sum;                                 // => 4
}

// Of the overloads for an argument's bases, the nearest is called, whatever members each adds.
RWStructuredBuffer<int> Out;

struct Far { int a; };
struct Near : Far {};
struct Same : Near {};
struct Larger : Near { int b; };

int which(Far x) { return x.a; }
int which(Near x) { return x.a * 10; }

[numthreads(1, 1, 1)]
void main() {
    Same same;
    Larger larger;
    same.a = 1;
    larger.a = 2;
    Out[0] = which(same);    // => 10
    Out[1] = which(larger);  // => 20
}

// Assignments, prefix increments and casts that change no scalar can be assigned to.
RWStructuredBuffer<int> Out;
StructuredBuffer<int> In; // data: 1 2

struct Pair { int a, b; };
struct Triple { int2 ab; int c; };

void twice(inout int x) { x *= 2; }
int set(out int x) { x = 2; return 3; }

[numthreads(1, 1, 1)]
void main() {
    int a = In[0], i = 0, list[2] = { 0, 0 };
    (a += 2) *= 3;
    Out[0] = a;                         // => 9
    twice(++list[i++]);
    Out[1] = list[0];                   // => 2
    Out[2] = i;                         // => 1

    int3x3 m = 0;
    ((int2x2)m)[In[0]] = int2(5, 6);
    ((int2x2)m)._m01 = 7;
    Out[3] = m[0][1];                   // => 7
    Out[4] = m[1][0] * 10 + m[1][1];    // => 56
    Out[5] = m[0][2] + m[1][2];         // => 0

    Triple t = { 1, 2, 3 };
    ((Pair)t).b = 8;
    Out[6] = t.ab.x * 100 + t.ab.y * 10 + t.c;  // => 183

    int own = set(own) + own;
    Out[7] = own;                       // => 5
}

// Chains that are too long to nest, or to inline in one go, and a `switch` with too many variables to merge.
RWStructuredBuffer<int> Out;
StructuredBuffer<int> In; // data: 177 1000 1

#define TEN(F, n) F(n##0) F(n##1) F(n##2) F(n##3) F(n##4) F(n##5) F(n##6) F(n##7) F(n##8) F(n##9)
#define FIFTY(F, a, b, c, d, e) TEN(F, a) TEN(F, b) TEN(F, c) TEN(F, d) TEN(F, e)
#define HUNDRED(F) FIFTY(F, 10, 11, 12, 13, 14) FIFTY(F, 15, 16, 17, 18, 19)

int first_at_least(int x) {
    int found;
#define BRANCH(n) if (x <= n) found = 2 * n; else
    FIFTY(BRANCH, 10, 11, 12, 13, 14) TEN(BRANCH, 16) TEN(BRANCH, 17) found = -1;
    return found;
}

template<int N> void count_down(inout int x) { x += N; if (x > 0) count_down<N - 1>(x); }
template<> void count_down<0>(inout int x) {}

[numthreads(1, 1, 1)]
void main() {
    Out[0] = first_at_least(In[0]);  // => 354
    Out[1] = first_at_least(In[1]);  // => -1

    int sum = In[2];
    count_down<100>(sum);
    Out[2] = sum;                    // => 5051

#define LOCAL(n) int v##n = 1;
#define CASE(n) case n: v##n = n; break;
#define TERM(n) + v##n
    HUNDRED(LOCAL)
    switch (In[0]) { HUNDRED(CASE) }
    Out[3] = 0 HUNDRED(TERM);        // => 276
    Out[4] = v177;                   // => 177
}

// Loops and switches, and leaving them from several levels deep.
RWStructuredBuffer<int> Out;
StructuredBuffer<int> In; // data: 0..10

int first_product(int wanted) {
    for (int i = 2; i < 5; i++)
        for (int j = i; j < 5; j++)
            if (i * j == wanted) return 10 * i + j;
    return -1;
}

int fall_through(int selector) {
    int sum = 0;
    switch (selector) {
    case 0: sum += 1;
    case 1: sum += 10; break;
    default: sum += 100;
    case 2: case 3: sum += 1000;
    }
    return sum;
}

int skip_and_stop(int limit) {
    int digits = 0;
    for (int i = 1;; i++) {
        switch (i % 3) {
        case 0: continue;
        case 1: digits = 10 * digits + i; break;
        }
        if (i >= limit) break;
    }
    return digits;
}

int collatz_steps(int n) {
    int steps = 0;
    do {
        steps++;
        if (n & 1) { n = 3 * n + 1; continue; }
        n /= 2;
    } while (n != 1);
    return steps;
}

int fibonacci(int n) {
    int a = 0, b = 1;
    while (n--) { int next = a + b; a = b; b = next; }
    return a;
}

[numthreads(1, 1, 1)]
void main() {
    uint n = 0;
    Out[n++] = first_product(In[8]);                             // => 24
    Out[n++] = first_product(In[7]);                             // => -1
    Out[n++] = first_product(12);                                // => 34
    for (int i = 0; i < 5; i++) Out[n++] = fall_through(In[i]);  // => 11 10 1000 1000 1100
    Out[n++] = skip_and_stop(In[6]);                             // => 147
    Out[n++] = collatz_steps(In[6]);                             // => 8
    Out[n++] = fibonacci(In[9]);                                 // => 34
    Out[n++] = fibonacci(In[0]);                                 // => 0
}

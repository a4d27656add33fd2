// `out` and `inout` arguments are copied in and out, so the callee never sees them alias.
RWStructuredBuffer<int> Out;
StructuredBuffer<int> In; // data: 0..4
RWBuffer<int2> Texels; // data: 1 2

static int counter;

void both(inout int a, inout int b) { a += 1; b += 10; }
int bump(inout int x) { x += 5; return counter; }
int overwrite(int before[2], out int after[2]) { after[0] = 7; after[1] = before[0]; return before[0]; }
void halve(inout float x) { x /= 2; }
void swap(inout int2 v) { v = v.yx; }
void overlap(inout int2 part, inout int4 whole) { part = 1; whole = 2; }

struct Account {
    int balance;
    void deposit(int amount) { balance += amount; }
    int twice() { deposit(balance); return balance; }
};

[numthreads(1, 1, 1)]
void main() {
    int x = In[1];
    both(x, x);
    Out[0] = x;                      // => 11

    counter = In[2];
    Out[1] = bump(counter);          // => 2
    Out[2] = counter;                // => 7

    int list[2] = { In[1], In[2] };
    Out[3] = overwrite(list, list);  // => 1
    Out[4] = list[0] + list[1];      // => 8

    int odd = In[3] + 4;
    halve(odd);
    Out[5] = odd;                    // => 3

    int4 v = int4(1, 2, 3, 4) * In[1];
    swap(v.wx);
    Out[6] = v.x * 10 + v.w;         // => 41
    swap(Texels[0]);                 // expect Texels: 2 1

    Account accounts[2] = { 10, 20 };
    accounts[In[1]].deposit(1);
    Out[7] = accounts[In[1]].twice();                     // => 42
    Out[8] = accounts[0].balance + accounts[1].balance;   // => 52

    // As under DXC for both targets, a swizzle is written back after the whole variable.
    overlap(v.yx, v);
    Out[9] = v.x * 10 + v.w;         // => 12
}

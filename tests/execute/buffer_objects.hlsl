// Methods and `inout` arguments on objects that live in buffers, in shared memory and in statics.
// spirv flags: -fvk-use-dx-layout
struct Tally {
    int count;
    bool seen;
    int2 history[2];
    void add(int amount) { history[count & 1].y = amount; count++; seen = true; }
    int last() { return history[(count + 1) & 1].y; }
};

RWStructuredBuffer<int> Out;
StructuredBuffer<int> In; // data: 0..4
RWStructuredBuffer<Tally> Live; // data: 0 0 1 2 3 4  5 0 6 7 8 9
StructuredBuffer<Tally> Fixed; // data: 2 7 10 11 12 13
groupshared Tally shared_tally;
static Tally own;

void twice(inout Tally tally) { tally.add(20); tally.add(21); }
int sum(int2 values[2], int index) { return values[index].x + values[index].y; }
Tally copy_of(int index) { return Live[index]; }

[numthreads(1, 1, 1)]
void main() {
    Live[0].add(In[3]);                             // expect Live: 1 1 1 3 3 4
    twice(Live[In[1]]);                             // expect Live: 7 1 6 21 8 20
    Out[0] = Fixed[0].last();                       // => 13
    Out[1] = Fixed[0].seen;                         // => 1
    shared_tally = Fixed[0];
    twice(shared_tally);
    Out[2] = shared_tally.last();                   // => 21
    Out[3] = sum(shared_tally.history, In[0]);      // => 30
    twice(own);
    Out[4] = own.count * 100 + own.last();          // => 221
    Out[5] = copy_of(In[1]).last();                 // => 21

    Tally before = Live[0];
    int2 kept[2] = shared_tally.history;
    shared_tally.history[In[1]] = 0;
    Out[6] = kept[In[1]].x + before.history[In[1]].x;  // => 15
}

// Statics start as zero or from their initialisers, in the order of declaration; a local one, once.
RWStructuredBuffer<int> Out;
StructuredBuffer<int> In; // data: 0..4

static int unset;
static int set_by_another;
static int first = In[2];
static int second = first * 10;
static const int3 TABLE[2] = { int3(1, 2, 3), int3(4, 5, 6) * 2 };
static const struct { int scale; int offset; } SETTINGS = { In[3], 1 };

int next() {
    static int count = 100;
    return count++;
}

int remembered(int value) {
    static int kept = value;
    return kept;
}

static int never_read = (set_by_another = In[3]) + 1;

struct Registry {
    static int size;
    static int add() { return ++size; }
};
int Registry::size = 5;

[numthreads(1, 1, 1)]
void main() {
    Out[0] = unset;                              // => 0
    first = 0;
    Out[1] = second;                             // => 20
    Out[2] = TABLE[In[1]][In[2]];                // => 12
    Out[3] = SETTINGS.scale + SETTINGS.offset;   // => 4
    for (int i = 0; i < In[3]; i++) next();
    Out[4] = next();                             // => 103
    remembered(In[2]);
    Out[5] = remembered(In[3]);                  // => 2
    Registry::add();
    Out[6] = Registry::add();                    // => 7
    Out[7] = set_by_another;                     // => 3
}

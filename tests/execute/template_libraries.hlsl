// What libraries of templates are built from.
RWStructuredBuffer<int> Out;

template<bool Holds, typename T> struct EnableIf {};
template<typename T> struct EnableIf<true, T> { using type = T; };
template<typename T, typename EnableIf<sizeof(T) == 4, bool>::type = true> int words(T) { return 1; }
template<typename T, typename EnableIf<sizeof(T) == 8, bool>::type = true> int words(T) { return 2; }

template<typename T> T undefined();
template<typename T> static const int rank = 0;
template<> static const int rank<float2> = 7;

template<typename T> struct Box { T held; static int kind() { return 1; } };
template<> int Box<uint>::kind() { return 2; }
template struct Box<float>;
template<template<typename> class Holder> struct OfInts { Holder<int> holder; };
template<typename T> T unbox(Box<T> box) { return box.held; }
struct Crate : Box<int> {};

namespace lamp {
    enum State { Off, On };
    struct Bulb { int watts; };
    int level(State state) { return state == On ? 10 : 0; }
    int power(Bulb bulb) { return bulb.watts; }
    int power(Box<Bulb> box) { return -box.held.watts; }
}
struct Spot : lamp::Bulb {};

[numthreads(1, 1, 1)]
void main() {
    Out[0] = words(1.5f) * 10 + words(int2(1, 2));        // => 12
    Out[1] = rank<__decltype(undefined<float2>())>;       // => 7
    Out[2] = Box<int>::kind() * 10 + Box<uint>::kind();   // => 12
    OfInts<Box> ints = { 3 };
    Crate crate = { 4 };
    Out[3] = ints.holder.held * 10 + unbox(crate);        // => 34
    Spot spot = { 60 };
    Box<lamp::Bulb> spare = { 40 };
    Out[4] = level(lamp::On);                             // => 10
    Out[5] = power(spot);                                 // => 60
    Out[6] = power(spare);                                // => -40
}

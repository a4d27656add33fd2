// Templates that are declared in one place and defined in another, variable templates, and enum arguments.
RWStructuredBuffer<int> Out;

template<bool Negate = false> int shade(int x, int bias = 100);
template<bool Negate = false> int shade(int2 x, int bias = 200);
int early() { return shade<true>(1) + shade(int2(2, 3)); }
template<bool Negate> int shade(int2 x, int bias) { return x.y + bias; }
template<bool Negate> int shade(int x, int bias) { return (Negate ? -x : x) + bias; }

template<typename T> struct Box {
    static const T half_of_five;
    static T count;
    template<typename U> U scaled(U x);
};
static Box<int> before;
template<typename T> const T Box<T>::half_of_five = 2.5;
template<typename T> T Box<T>::count = 4;
template<> uint Box<uint>::count = 9;
template<typename T> template<typename U> U Box<T>::scaled(U x) { return x * half_of_five; }

template<typename T> static const T pi = 3.25;

enum Colour { Red };
int kind(Colour) { return 1; }
int kind(int) { return 2; }
template<typename T> int kind_of(T x) { return kind(x); }

int width(float) { return 1; }
template<typename T> int width_of(T x) { return width(x); }
int width(int) { return 2; }
int width(Colour) { return 3; }

[numthreads(1, 1, 1)]
void main() {
    Out[0] = early();                               // => 302
    Out[1] = shade<false>(5, 10);                   // => 15
    Box<float> after;
    Out[2] = before.scaled(10) + after.scaled(100); // => 270
    Box<int>::count++;
    Out[3] = Box<int>::count;                       // => 5
    Out[4] = Box<float>::count;                     // => 4
    Out[5] = Box<uint>::count;                      // => 9
    Out[6] = (pi<int> + pi<float>) * 4;             // => 25
    Out[7] = kind_of(Red) * 10 + kind_of(0);        // => 12
    Out[8] = width_of(0) * 10 + width_of(Red);      // => 13
}

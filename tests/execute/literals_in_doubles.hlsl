// A literal keeps all its digits on its way into the doubles of a struct or an array.
RWStructuredBuffer<double> Out;

struct Mixed { float single; double wide; };

[numthreads(1, 1, 1)]
void main() {
    Mixed splat = (Mixed)0.1;
    Mixed listed = { 0.1.xx };
    double array[2] = (double[2])0.3;
    Out[0] = splat.wide;             // => 0.1
    Out[1] = splat.single == 0.1f;   // => 1
    Out[2] = listed.wide;            // => 0.1
    Out[3] = array[1];               // => 0.3
}

// An increment gives the old count and a decrement the new one.
RWStructuredBuffer<uint> Out : register(u0);
[[vk::counter_binding(10)]] RWStructuredBuffer<uint> Stack : register(u1); // counter: 5
[[vk::counter_binding(13)]] RWStructuredBuffer<uint> Heap : register(u4); // counter: 9
[[vk::counter_binding(11)]] AppendStructuredBuffer<int2> Sink : register(u2); // counter: 1
[[vk::counter_binding(12)]] ConsumeStructuredBuffer<int> Source : register(u3); // counter: 3; data: 10 20 30 40

void pass_on(AppendStructuredBuffer<int2> sink, int value) { sink.Append(int2(value, -value)); }

[numthreads(1, 1, 1)]
void main() {
    Out[0] = Stack.IncrementCounter();  // => 5
    Out[1] = Stack.IncrementCounter();  // => 6
    Out[2] = Heap.DecrementCounter();   // => 8
    pass_on(Sink, Source.Consume());
    pass_on(Sink, Source.Consume());
}
// expect Stack.counter: 7
// expect Heap.counter: 8
// expect Sink: _ _ 30 -30 20 -20
// expect Sink.counter: 3
// expect Source.counter: 1

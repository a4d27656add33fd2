// golden: diagnostics -T lib_6_9
// golden: diagnostics -T lib_6_8

RWStructuredBuffer<uint> Out : register(u0);

[shader("raygeneration")]
void generate() {
    dx::HitObject hits[64];
    hits[Out[0]] = dx::HitObject::MakeMiss(0, 0, (RayDesc)0);
    Out[2] = hits[Out[3]].IsNop();
    Out[1] = dx::HitObject::MakeNop().LoadLocalRootTableConstant(2);
}

struct Payload { uint value; };

[shader("miss")]
void missed(inout Payload payload) {
    dx::MaybeReorderThread(payload.value, 1);
    RayQuery<RAY_FLAG_FORCE_OMM_2_STATE> query;
    payload.value = query.Proceed();
}

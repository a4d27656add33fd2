// A feedback map records which parts of a texture a sample would touch. Only DXIL has them.
// golden: diagnostics -T ps_6_4
// golden: diagnostics -T ps_6_5 -spirv
// golden-lines: 'call void @dx.op.writeSamplerFeedback' fbtex
// golden: dxil -T ps_6_5
// golden-lines: 'i32 411'
// golden: dxil -T ps_6_6
FeedbackTexture2D<SAMPLER_FEEDBACK_MIN_MIP> levels;
FeedbackTexture2DArray<SAMPLER_FEEDBACK_MIP_REGION_USED> regions;
Texture2D image;
Texture2DArray<float2> layers;
SamplerState nearest;

void main() {
    levels.WriteSamplerFeedback(image, nearest, float2(1, 2));
    levels.WriteSamplerFeedbackBias(image, nearest, float2(1, 2), 3, 4);
    regions.WriteSamplerFeedbackGrad(layers, nearest, float3(1, 2, 3), float2(4, 5), float2(6, 7));
    regions.WriteSamplerFeedbackLevel(layers, nearest, float3(1, 2, 3), 4);
}

#ifndef __spirv__
// A template deduces which kind of map it is given.
template <typename Map> struct KindOf;
template <uint Kind> struct KindOf<FeedbackTexture2DArray<Kind> > { static const uint value = Kind; };
_Static_assert(KindOf<__decltype(regions)>::value == SAMPLER_FEEDBACK_MIP_REGION_USED, "");
#endif

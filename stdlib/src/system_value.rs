//! The `SV_` semantics.

macro_rules! system_values {
    ($($variant:ident $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum SystemValue { $($variant),* }

        impl SystemValue {
            pub const ALL: &[SystemValue] = &[$(SystemValue::$variant),*];

            /// The canonical spelling.
            pub const fn name(self) -> &'static str {
                match self { $(SystemValue::$variant => $name),* }
            }
        }
    };
}

system_values! {
    VertexId "SV_VertexID",
    InstanceId "SV_InstanceID",
    Position "SV_Position",
    RenderTargetArrayIndex "SV_RenderTargetArrayIndex",
    ViewportArrayIndex "SV_ViewportArrayIndex",
    ClipDistance "SV_ClipDistance",
    CullDistance "SV_CullDistance",
    OutputControlPointId "SV_OutputControlPointID",
    DomainLocation "SV_DomainLocation",
    PrimitiveId "SV_PrimitiveID",
    GsInstanceId "SV_GSInstanceID",
    SampleIndex "SV_SampleIndex",
    IsFrontFace "SV_IsFrontFace",
    Coverage "SV_Coverage",
    InnerCoverage "SV_InnerCoverage",
    Target "SV_Target",
    Depth "SV_Depth",
    DepthLessEqual "SV_DepthLessEqual",
    DepthGreaterEqual "SV_DepthGreaterEqual",
    StencilRef "SV_StencilRef",
    DispatchThreadId "SV_DispatchThreadID",
    GroupId "SV_GroupID",
    GroupIndex "SV_GroupIndex",
    GroupThreadId "SV_GroupThreadID",
    TessFactor "SV_TessFactor",
    InsideTessFactor "SV_InsideTessFactor",
    ViewId "SV_ViewID",
    Barycentrics "SV_Barycentrics",
    ShadingRate "SV_ShadingRate",
    StartVertexLocation "SV_StartVertexLocation",
    StartInstanceLocation "SV_StartInstanceLocation",
}

impl SystemValue {
    /// Finds a semantic, given without its index, in any letter case.
    pub fn named(name: &str) -> Option<SystemValue> {
        SystemValue::ALL.iter().copied().find(|value| value.name().eq_ignore_ascii_case(name))
    }
}

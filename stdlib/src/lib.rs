//! What HLSL gives for free, as tables: an internal part of hlslc.

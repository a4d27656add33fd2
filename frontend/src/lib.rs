//! HLSL text to a syntax tree: an internal part of hlslc.

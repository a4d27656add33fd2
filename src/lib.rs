//! An HLSL compiler for Vulkan and Direct3D 12.

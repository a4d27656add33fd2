//! The scalar form of small functions: text in, text out.

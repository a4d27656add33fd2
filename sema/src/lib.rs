//! A syntax tree to a typed program: an internal part of hlslc.

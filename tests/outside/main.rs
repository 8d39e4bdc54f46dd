//! The library beside code from elsewhere. `scripts/outside` runs the published users of `ocl`.

mod clblast;

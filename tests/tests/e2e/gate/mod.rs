//! The gate, in a fresh shallow checkout of each pull request, with real git and real keys.

mod honest;
mod unreviewed;

//! zstd, with a context for each thread. Making one takes longer than most of the work that it is given here.

use std::cell::RefCell;

use zstd::bulk::{Compressor, Decompressor};

pub const FAST: i32 = 1;
pub const SMALL: i32 = 3;
const MAX_CONTENT: usize = 1 << 30;

thread_local! {
    static COMPRESSOR: RefCell<Compressor<'static>> = RefCell::default();
    static DECOMPRESSOR: RefCell<Decompressor<'static>> = RefCell::default();
}

pub fn pack(content: &[u8], level: i32) -> Vec<u8> {
    let packed =
        COMPRESSOR.with_borrow_mut(|zstd| zstd.set_compression_level(level).and_then(|()| zstd.compress(content)));
    packed.expect("compressing into memory cannot fail")
}

pub fn unpack(packed: &[u8]) -> Option<Vec<u8>> {
    let size = zstd::zstd_safe::get_frame_content_size(packed).ok()??;
    let capacity = MAX_CONTENT.min(size.try_into().ok()?);
    DECOMPRESSOR.with_borrow_mut(|zstd| zstd.decompress(packed, capacity)).ok()
}

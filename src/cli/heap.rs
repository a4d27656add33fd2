//! Spares the command the cost of fresh pages of memory, which is up to a third of a compilation's time.
//!
//! Both measures allocate a large block and free it untouched, for what glibc's allocator then does with later blocks.
//! They are harmless under any other allocator.

use std::cell::Cell;
use std::ffi::OsString;
use std::hint::black_box;
use std::io;
use std::path::{Path, PathBuf};

use crate::{FileSystem, Files};

/// Each measure, after the size of the sources from which it saves more than it costs. A compilation needs about ten
/// times as much memory as its sources.
const MEASURES: [(usize, fn()); 2] = [(8 << 10, keep_freed_pages), (96 << 10, use_huge_pages)];

/// Nearly the most that glibc will keep.
const LARGE_BLOCK: usize = 30 << 20;

/// Lets each phase work in the pages of the one before. Once glibc has freed a block, it keeps smaller ones for
/// reuse where it would have unmapped them.
pub fn keep_freed_pages() {
    drop(black_box(Vec::<u8>::with_capacity(LARGE_BLOCK)));
}

/// Asks Linux to supply the heap's next pages 2 MiB at a time. [`keep_freed_pages`] must have been called.
fn use_huge_pages() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        const HUGE_PAGE: usize = 2 << 20;
        // The allocator's advice to the kernel stays with the addresses after the block is freed.
        let size = LARGE_BLOCK - 2 * HUGE_PAGE;
        drop(black_box(allocator_api2::vec::Vec::<u8, _>::with_capacity_in(size, hugealloc::HugeAlloc)));
        // The addresses before that block can have only small pages, so they are put out of use.
        let mut gap = black_box(Vec::<u8>::with_capacity(HUGE_PAGE));
        gap.shrink_to(gap.as_ptr().align_offset(HUGE_PAGE));
        std::mem::forget(gap);
    }
}

/// The [`FileSystem`] for a process's only compilation. It takes each measure once enough has been read.
#[derive(Default)]
pub struct WeighedFiles {
    bytes_read: Cell<usize>,
}

impl Files for WeighedFiles {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let contents = FileSystem.read(path)?;
        let before = self.bytes_read.get();
        let passed = before..before + contents.len();
        self.bytes_read.set(passed.end);
        MEASURES.iter().filter(|(size, _)| passed.contains(size)).for_each(|(_, measure)| measure());
        Ok(contents)
    }

    fn list(&self, directory: &Path) -> Vec<OsString> {
        FileSystem.list(directory)
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        FileSystem.canonical(path)
    }
}

//! Lists in borrowed memory, so that the engine needs no allocator.
//!
//! A [`List`] is `Copy` and behaves as a value, as a type-level list does: pushing to one copy leaves the others alone.
//!
//! Invariants:
//! 1. The first `Arena::used` words of the memory are handed out as blocks, and no word is handed out twice.
//! 2. A block is a `Header`, then room for `capacity` items of one type, of which the first `filled` are initialised.
//!    An initialised item is never written again.
//! 3. A list either has no block and length 0, or names items `start..start + len` of its block, all initialised.
#![allow(unsafe_code)]

use core::{cell::Cell, marker::PhantomData, mem::MaybeUninit, ptr::NonNull};

/// A bump allocator. Once it runs out, pushes are dropped and [`Arena::ran_out`] says so.
pub struct Arena<'m> {
    memory: NonNull<u64>,
    words: usize,
    used: Cell<usize>,
    ran_out: Cell<bool>,
    borrow: PhantomData<&'m mut [MaybeUninit<u64>]>,
}

#[repr(C, align(8))]
struct Header {
    capacity: u16,
    filled: Cell<u16>,
}

const NO_BLOCK: u32 = u32::MAX;

/// A list in an [`Arena`].
#[derive(Clone, Copy)]
pub struct List<'a, T> {
    arena: &'a Arena<'a>,
    /// The word at which the block starts.
    block: u32,
    start: u16,
    len: u16,
    items: PhantomData<&'a [T]>,
}

impl<'m> Arena<'m> {
    pub fn new(memory: &'m mut [MaybeUninit<u64>]) -> Self {
        let words = memory.len().min(NO_BLOCK as usize);
        let memory = NonNull::from(memory).cast();
        Arena { memory, words, used: Cell::new(0), ran_out: Cell::new(false), borrow: PhantomData }
    }

    pub fn ran_out(&self) -> bool {
        self.ran_out.get()
    }

    /// An empty list, with room for `capacity` items unless the memory ran out.
    #[inline]
    pub fn list<T: Copy>(&self, capacity: usize) -> List<'_, T> {
        let block = if capacity == 0 { NO_BLOCK } else { self.reserve::<T>(capacity) };
        List { arena: self, block, start: 0, len: 0, items: PhantomData }
    }

    #[inline]
    fn reserve<T>(&self, capacity: usize) -> u32 {
        const { assert!(align_of::<T>() <= 8 && size_of::<T>() <= 1024) };
        let block = self.used.get();
        let capacity = u16::try_from(capacity).ok();
        let end = capacity.map(|capacity| block + 1 + (usize::from(capacity) * size_of::<T>()).div_ceil(8));
        let (Some(capacity), Some(end)) = (capacity, end.filter(|&end| end <= self.words)) else {
            self.ran_out.set(true);
            return NO_BLOCK;
        };
        self.used.set(end);
        // SAFETY: word `block` lies inside the memory and was not handed out before (1). A header is one word.
        unsafe { self.memory.add(block).cast().write(Header { capacity, filled: Cell::new(0) }) };
        block as u32
    }
}

impl<'a, T: Copy> List<'a, T> {
    /// The block's header and first item.
    #[inline]
    fn block(&self) -> Option<(&'a Header, NonNull<T>)> {
        (self.block != NO_BLOCK).then(|| {
            // SAFETY: `reserve` wrote a header there, which changes only through its `Cell`, and the items follow (2).
            unsafe {
                let header = self.arena.memory.add(self.block as usize);
                (header.cast().as_ref(), header.add(1).cast())
            }
        })
    }

    #[inline]
    pub fn as_slice(&self) -> &'a [T] {
        let Some((_, items)) = self.block() else { return &[] };
        // SAFETY: these items are initialised (3) and never written again (2).
        unsafe { core::slice::from_raw_parts(items.add(self.start.into()).as_ptr(), self.len.into()) }
    }

    #[inline]
    pub fn push(&mut self, item: T) {
        if !self.push_in_place(item) {
            *self = self.regrown();
            self.push_in_place(item);
        }
    }

    #[inline]
    fn push_in_place(&mut self, item: T) -> bool {
        let Some((header, items)) = self.block() else { return false };
        let end = self.start + self.len;
        if end != header.filled.get() || end == header.capacity {
            return false;
        }
        // SAFETY: item `end` is inside the block and not yet initialised, so no list names it (2, 3).
        unsafe { items.add(end.into()).write(item) };
        header.filled.set(end + 1);
        self.len += 1;
        true
    }

    /// A copy with room to grow.
    #[inline]
    fn regrown(self) -> Self {
        let mut copy = self.arena.list((2 * usize::from(self.len)).max(4));
        for &item in self.as_slice() {
            copy.push_in_place(item);
        }
        copy
    }

    /// An empty list of another type, with room for as many items as this one has.
    #[inline]
    pub fn sibling<U: Copy>(&self) -> List<'a, U> {
        self.arena.list(self.len.into())
    }

    /// All but the first item.
    #[inline]
    pub fn tail(self) -> Self {
        if self.len == 0 { self } else { List { start: self.start + 1, len: self.len - 1, ..self } }
    }

    /// All but the last item.
    #[inline]
    pub fn init(self) -> Self {
        List { len: self.len.saturating_sub(1), ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn copies_grow_apart() {
        let mut memory = [MaybeUninit::uninit(); 256];
        let arena = Arena::new(&mut memory);
        let mut first = arena.list(0);
        (0..6).for_each(|item| first.push(item));
        let (mut second, mut third) = (first, first.init().tail());
        first.push(60);
        second.push(61);
        third.push(62);
        assert_eq!(first.as_slice(), [0, 1, 2, 3, 4, 5, 60]);
        assert_eq!(second.as_slice(), [0, 1, 2, 3, 4, 5, 61]);
        assert_eq!(third.as_slice(), [1, 2, 3, 4, 62]);
        assert!(!arena.ran_out());
    }

    #[test]
    fn running_out_is_reported() {
        let mut memory = [MaybeUninit::uninit(); 8];
        let arena = Arena::new(&mut memory);
        let mut list = arena.list(0);
        (0..100u64).for_each(|item| list.push(item));
        assert!(arena.ran_out());
    }
}

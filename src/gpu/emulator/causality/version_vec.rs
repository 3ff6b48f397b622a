//! A version vector over all threads of all blocks.
//!
//! It is a persistent Patricia trie. Vectors that stem from each other share most of their nodes, and a join visits only those
//! that differ. So a chain of n blocks takes time and memory of about n log n.

use super::clock::BlockClock;
use crate::gpu::emulator::ids::{Access, FIRST_AGENT};
use crate::gpu::machine::lanes::WARP;
use core::cmp::Ordering;
use std::rc::Rc;

/// Who in a block has made some accesses.
#[derive(Clone, Copy)]
pub enum Actor {
    Block,
    Warp(u16),
    Thread(u16),
    /// A thread's atomic writes to the element of so many bytes at an address.
    Signal(u16, u8, usize),
    /// A thread's accesses, as wgmma and TMA see them.
    #[cfg(feature = "sm90")]
    Proxied(u16),
}

#[inline]
fn key_of(block: u32, actor: Actor) -> u128 {
    let (kind, who, address) = match actor {
        Actor::Block => (0, 0, 0),
        Actor::Warp(warp) => (1, warp, 0),
        Actor::Thread(thread) => (2, thread, 0),
        #[cfg(feature = "sm90")]
        Actor::Proxied(thread) => (3, thread, 0),
        Actor::Signal(thread, bytes, address) => (4 + bytes, thread, address),
    };
    u128::from(block) << 96 | u128::from(kind) << 80 | u128::from(who) << 64 | address as u128
}

struct Node {
    /// The key of a leaf, or any key below a branch.
    key: u128,
    /// The keys below it differ only in so many of their lowest bits. The highest of those chooses the child.
    level: u32,
    time: u32,
    children: Option<[Rc<Node>; 2]>,
}

impl Node {
    #[inline]
    fn branch(level: u32, children: [Rc<Node>; 2]) -> Rc<Node> {
        Rc::new(Node { key: children[0].key, level, time: 0, children: Some(children) })
    }
}

#[inline]
fn side_of(key: u128, level: u32) -> usize {
    (key >> (level - 1) & 1) as usize
}

/// The greater time for each key, and for each of the two whether it had all those already.
#[inline]
fn union(first: &Rc<Node>, second: &Rc<Node>) -> (Rc<Node>, [bool; 2]) {
    if Rc::ptr_eq(first, second) {
        return (second.clone(), [true; 2]);
    }
    let level = u128::BITS - (first.key ^ second.key).leading_zeros();
    if level > first.level.max(second.level) {
        let mut children = [first.clone(), second.clone()];
        children.rotate_left(side_of(first.key, level));
        return (Node::branch(level, children), [false; 2]);
    }
    let level = first.level.max(second.level);
    let into = |children: &[Rc<Node>; 2], lower: &Rc<Node>| {
        let (mut children, side) = (children.clone(), side_of(lower.key, level));
        let (child, [is_unchanged, _]) = union(&children[side], lower);
        children[side] = child;
        (children, is_unchanged)
    };
    let (children, has_all) = match (first.level.cmp(&second.level), &first.children, &second.children) {
        (Ordering::Equal, Some(own), Some(theirs)) => {
            let ((left, of_left), (right, of_right)) = (union(&own[0], &theirs[0]), union(&own[1], &theirs[1]));
            (Some([left, right]), [of_left[0] & of_right[0], of_left[1] & of_right[1]])
        }
        (Ordering::Greater, Some(own), _) => {
            let (children, is_unchanged) = into(own, second);
            (Some(children), [is_unchanged, false])
        }
        (Ordering::Less, _, Some(theirs)) => {
            let (children, is_unchanged) = into(theirs, first);
            (Some(children), [false, is_unchanged])
        }
        _ => (None, [first.time >= second.time, second.time >= first.time]),
    };
    let node = match (children, has_all) {
        (_, [_, true]) => second.clone(),
        (Some(children), [false, false]) => Node::branch(level, children),
        _ => first.clone(),
    };
    (node, has_all)
}

/// For some actors of some blocks, the time before which their accesses are over.
#[derive(Clone, Default)]
pub struct VersionVec(Option<Rc<Node>>);

impl VersionVec {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// Whether `access` is among those of `actor` that are over.
    #[inline]
    pub fn has(&self, access: &Access, actor: Actor) -> bool {
        let (key, Some(mut node)) = (key_of(access.block, actor), self.0.as_ref()) else { return false };
        while let Some(children) = &node.children {
            node = &children[side_of(key, node.level)];
        }
        node.key == key && access.time < node.time
    }

    /// Whether `access` happens before whoever holds this.
    #[inline]
    pub fn happens_after(&self, access: &Access) -> bool {
        let actors = [Actor::Block, Actor::Warp(access.thread / WARP as u16), Actor::Thread(access.thread)];
        let actors = &actors[if access.thread < FIRST_AGENT { 0 } else { 2 }..];
        !self.is_empty() && actors.iter().any(|&actor| self.has(access, actor))
    }

    /// Whether this atomic write, which has the byte at `address`, is one of those that released the vector.
    #[inline]
    pub fn came_by(&self, write: &Access, address: usize) -> bool {
        let element = |bytes: u8| Actor::Signal(write.thread, bytes, address - address % usize::from(bytes));
        [4, 8, 2].into_iter().any(|bytes| self.has(write, element(bytes)))
    }

    /// Whether the two are copies of one value, which is quick to tell.
    #[inline]
    pub fn is(&self, other: &VersionVec) -> bool {
        self.0.as_ref().map(Rc::as_ptr) == other.0.as_ref().map(Rc::as_ptr)
    }

    #[inline]
    pub fn include(&mut self, (block, actor): (u32, Actor), time: u32) {
        if time > 0 {
            let leaf = Node { key: key_of(block, actor), level: 0, time, children: None };
            self.join(&VersionVec(Some(Rc::new(leaf))));
        }
    }

    /// Adds what is over for a `thread` by its own order and its barriers.
    #[inline]
    pub fn include_past(&mut self, clock: &mut BlockClock, thread: u16) {
        let (warp, mut past) = (thread / WARP as u16, VersionVec::default());
        let (block_barrier, warp_barrier) = clock.barriers(warp.into());
        past.include((clock.block, Actor::Block), block_barrier);
        past.include((clock.block, Actor::Warp(warp)), warp_barrier);
        past.include((clock.block, Actor::Thread(thread)), clock.tick());
        self.join(&past);
    }

    #[inline]
    pub fn join(&mut self, other: &VersionVec) {
        self.0 = match (&self.0, &other.0) {
            (Some(own), Some(theirs)) => Some(union(own, theirs).0),
            (own, theirs) => own.clone().or_else(|| theirs.clone()),
        };
    }
}

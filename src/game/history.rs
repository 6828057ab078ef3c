//! The undo history: a singly linked list of whole states, newest first.
//!
//! ```text
//! head -> [ move 3 ] -> [ move 2 ] -> [ start ]
//! ```
//!
//! The links are `Arc`s rather than `Box`es, so that two lists can share their older nodes. That
//! makes a copy cost one pointer, and the server takes a copy before every line in case it cannot
//! store that line.

use std::sync::Arc;

/// A list that always holds its first node.
#[derive(Clone)]
pub struct History<State> {
    head: Arc<Node<State>>,
    depth: u32,
}

#[derive(Clone)]
struct Node<State> {
    state: State,
    previous: Option<Arc<Node<State>>>,
}

impl<State: Clone> History<State> {
    pub fn new(start: State) -> Self {
        Self { head: Arc::new(Node { state: start, previous: None }), depth: 0 }
    }

    pub fn current(&self) -> &State {
        &self.head.state
    }

    /// Newest first.
    pub fn iter(&self) -> impl Iterator<Item = &State> {
        std::iter::successors(Some(&self.head), |node| node.previous.as_ref())
            .map(|node| &node.state)
    }

    /// Newest first, each with its move number. The first node's is 1.
    pub fn numbered(&self) -> impl Iterator<Item = (u32, &State)> {
        (1..=self.depth + 1).rev().zip(self.iter())
    }

    /// How many nodes lie on top of the first.
    pub fn depth(&self) -> u32 {
        self.depth
    }

    pub fn push(&mut self, state: State) {
        let previous = Some(Arc::clone(&self.head));
        self.head = Arc::new(Node { state, previous });
        self.depth += 1;
    }

    /// Drops the newest node. Returns `false`, and drops nothing, if it is the first.
    pub fn pop(&mut self) -> bool {
        let Some(previous) = self.head.previous.clone() else { return false };
        self.head = previous;
        self.depth -= 1;
        true
    }

    /// Overwrites the newest node. Copies of the list keep the old one.
    pub fn replace(&mut self, state: State) {
        Arc::make_mut(&mut self.head).state = state;
    }
}

/// Left to itself, dropping a node drops the next from inside the first call, and so on until a
/// long list overflows the stack. This loop unhooks each node before letting it go.
impl<State> Drop for Node<State> {
    fn drop(&mut self) {
        let mut next = self.previous.take();
        while let Some(mut node) = next.and_then(Arc::into_inner) {
            next = node.previous.take();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_node_is_never_removed() {
        let mut history = History::new('a');
        history.push('b');
        assert!(history.pop());
        assert!(!history.pop());
        assert_eq!((history.current(), history.depth()), (&'a', 0));
    }

    #[test]
    fn a_copy_is_untouched_by_what_follows() {
        let mut history = History::new('a');
        history.push('b');
        let mut copy = history.clone();
        history.replace('c');
        drop(history);
        assert_eq!(copy.current(), &'b');
        assert!(copy.pop());
        assert_eq!(copy.current(), &'a');
    }

    #[test]
    fn a_million_nodes_drop_on_a_small_stack() {
        let build_and_drop = || {
            let witness = Arc::new(());
            let mut history = History::new(Arc::clone(&witness));
            (0..1_000_000).for_each(|_| history.push(Arc::clone(&witness)));
            drop(history);
            Arc::strong_count(&witness)
        };
        let thread = std::thread::Builder::new().stack_size(64 * 1024).spawn(build_and_drop);
        assert_eq!(thread.unwrap().join().unwrap(), 1);
    }
}

//! Union-find over a slice of parents. A root is its own parent, and a parent never has a higher index than its child.

/// The lowest member of an item's set.
#[inline]
pub(crate) fn root(parents: &mut [u32], mut item: u32) -> u32 {
    while parents[item as usize] != item {
        let grandparent = parents[parents[item as usize] as usize];
        parents[item as usize] = grandparent;
        item = grandparent;
    }
    item
}

/// Joins the sets of two items.
#[inline]
pub(crate) fn union(parents: &mut [u32], items: [u32; 2]) {
    let [a, b] = items.map(|item| root(parents, item));
    parents[a.max(b) as usize] = a.min(b);
}

//! The symbolic phase of a sparse factorisation: a minimum-degree elimination order, and the fill that it causes.
//!
//! A node is a body, and an edge is a pair that a constraint couples. Eliminating a node couples all its remaining
//! neighbours. A tree has no fill, so its cost is linear (Baraff 1996).

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

const NOT_ELIMINATED: u32 = u32::MAX;

/// The nonzero blocks of the factor's upper triangle.
#[derive(Debug, Default)]
pub(in crate::solver) struct Pattern {
    /// The nodes, in the order of their elimination.
    pub order: Vec<u32>,
    /// By node: its position in that order.
    ranks: Vec<u32>,
    /// By node: the range of [`Self::columns`] that holds its row.
    rows: Vec<Range<u32>>,
    /// The node of each block off the diagonal. A row lists those that are eliminated later, in that order.
    pub columns: Vec<u32>,
    /// The block products in one factorisation.
    pub cost: usize,
    edges: FxHashSet<[u32; 2]>,
    neighbours: Vec<SmallVec<[u32; 6]>>,
    degrees: Vec<u32>,
    queue: BinaryHeap<Reverse<(u32, u32)>>,
}

impl Pattern {
    /// Orders a graph, whose edges may repeat. It stops and returns `false` once the cost exceeds `max_cost`.
    pub fn analyse(&mut self, nodes: usize, edges: impl Iterator<Item = [u32; 2]>, max_cost: usize) -> bool {
        self.reset(nodes);
        edges.for_each(|[a, b]| self.connect(a, b));
        self.queue.extend((0..).zip(&self.degrees).map(|(node, &degree)| Reverse((degree, node))));
        while let Some(Reverse((degree, node))) = self.queue.pop() {
            // A node is queued again whenever its degree changes, which leaves outdated entries.
            if self.ranks[node as usize] == NOT_ELIMINATED && self.degrees[node as usize] == degree {
                self.cost += (degree as usize + 1) * (degree as usize + 2) / 2;
                if self.cost > max_cost {
                    return false;
                }
                self.eliminate(node);
            }
        }
        for row in &self.rows {
            self.columns[row.start as usize..row.end as usize]
                .sort_unstable_by_key(|&node| self.ranks[node as usize]);
        }
        true
    }

    /// The indices of the blocks to the right of a node's diagonal block.
    #[inline(always)]
    pub fn row(&self, node: u32) -> Range<usize> {
        let row = &self.rows[node as usize];
        row.start as usize..row.end as usize
    }

    /// The block that couples two nodes, and whether it is in the row of `b` and not that of `a`.
    pub fn find(&self, [a, b]: [u32; 2]) -> Option<(usize, bool)> {
        let transposed = self.ranks[b as usize] < self.ranks[a as usize];
        let (row, column) = if transposed { (b, a) } else { (a, b) };
        self.row(row).find(|&index| self.columns[index] == column).map(|index| (index, transposed))
    }

    fn reset(&mut self, nodes: usize) {
        self.order.clear();
        self.columns.clear();
        self.edges.clear();
        self.queue.clear();
        self.cost = 0;
        self.ranks.clear();
        self.ranks.resize(nodes, NOT_ELIMINATED);
        self.degrees.clear();
        self.degrees.resize(nodes, 0);
        self.rows.resize(nodes, 0..0);
        self.neighbours.resize_with(nodes.max(self.neighbours.len()), SmallVec::new);
        self.neighbours[..nodes].iter_mut().for_each(SmallVec::clear);
    }

    fn connect(&mut self, a: u32, b: u32) {
        if self.edges.insert([a.min(b), a.max(b)]) {
            for (node, other) in [(a, b), (b, a)] {
                self.neighbours[node as usize].push(other);
                self.degrees[node as usize] += 1;
            }
        }
    }

    fn eliminate(&mut self, node: u32) {
        self.ranks[node as usize] = self.order.len() as u32;
        self.order.push(node);
        let start = self.columns.len();
        let remaining = self.neighbours[node as usize].iter();
        self.columns.extend(remaining.filter(|&&other| self.ranks[other as usize] == NOT_ELIMINATED));
        let end = self.columns.len();
        self.rows[node as usize] = start as u32..end as u32;
        for i in start..end {
            let other = self.columns[i];
            (i + 1..end).for_each(|j| self.connect(other, self.columns[j]));
            self.degrees[other as usize] -= 1;
            self.queue.push(Reverse((self.degrees[other as usize], other)));
        }
    }
}

//! A sparse symmetric matrix of 6 × 6 blocks, and its LDLᵀ factorisation in place.
//!
//! The matrix is the identity plus a positive semidefinite one, so no pivoting is needed and every pivot is at least 1.

use super::block::{Block, Vec6, add_outer_products};
use super::ordering::Pattern;

#[derive(Debug, Default)]
pub(super) struct BlockMatrix {
    pub pattern: Pattern,
    /// By node. After factoring, these and `upper` hold D Lᵀ.
    pub diagonal: Vec<Block>,
    /// In the order of the pattern's columns.
    pub upper: Vec<Block>,
    /// By node: 1 / D.
    inverse_pivots: Vec<Vec6>,
}

// These loops go by index, so that they unroll.
#[allow(clippy::needless_range_loop)]
impl BlockMatrix {
    /// Sets it to the identity, with room for the blocks of its pattern.
    #[inline(always)]
    pub fn set_identity(&mut self) {
        let mut identity = Block::default();
        (0..6).for_each(|i| identity[i].0[i] = 1.0);
        self.diagonal.clear();
        self.diagonal.resize(self.pattern.order.len(), identity);
        self.upper.clear();
        self.upper.resize(self.pattern.columns.len(), Block::default());
        self.inverse_pivots.resize(self.pattern.order.len(), Vec6::ZERO);
    }

    #[inline(always)]
    pub fn factor(&mut self) {
        let Self { pattern, diagonal, upper, inverse_pivots } = self;
        for &node in &pattern.order {
            let mut pivots = diagonal[node as usize];
            let mut inverse = Vec6::ZERO;
            // The multipliers of Gaussian elimination: row `p` holds column `p` of L.
            let mut multipliers = Block::default();
            // The compiler does not unroll this as a loop, and the rows must stay in registers.
            macro_rules! eliminate {
                ($($p:literal)*) => {$(
                    // Rounding can take a pivot below its exact bound.
                    let reciprocal = 1.0 / if pivots[$p][$p] > 1.0 { pivots[$p][$p] } else { 1.0 };
                    inverse.0[$p] = reciprocal;
                    multipliers[$p] = pivots[$p] * reciprocal;
                    for q in 1..6 {
                        if q > $p {
 pivots[q] -= pivots[$p] * multipliers[$p][q];
}
                    }
                )*};
            }
            eliminate!(0 1 2 3 4 5);
            diagonal[node as usize] = pivots;
            inverse_pivots[node as usize] = inverse;

            let row = pattern.row(node);
            for block in &mut upper[row.clone()] {
                let mut reduced = *block;
                for p in 0..5 {
                    for q in p + 1..6 {
                        reduced[q] -= reduced[p] * multipliers[p][q];
                    }
                }
                *block = reduced;
            }

            // The Schur complement. The rows of later nodes come after this one.
            let (done, later) = upper.split_at_mut(row.end);
            for i in row.clone() {
                let neighbour = pattern.columns[i];
                let mut scaled = done[i];
                for p in 0..6 {
                    scaled[p] = scaled[p] * -inverse[p];
                }
                add_outer_products(&mut diagonal[neighbour as usize], scaled.iter().zip(&done[i]));
                let mut target = pattern.row(neighbour).start;
                for j in i + 1..row.end {
                    while pattern.columns[target] != pattern.columns[j] {
                        target += 1;
                    }
                    add_outer_products(&mut later[target - row.end], scaled.iter().zip(&done[j]));
                }
            }
        }
    }

    /// Replaces a right-hand side, by node, with the solution. The matrix must be factored.
    #[inline(always)]
    pub fn solve(&self, values: &mut [Vec6]) {
        let Self { pattern, diagonal, upper, inverse_pivots } = self;
        for &node in &pattern.order {
            let pivots = &diagonal[node as usize];
            let inverse = &inverse_pivots[node as usize];
            let mut value = values[node as usize].0;
            for p in 0..6 {
                value[p] *= inverse[p];
                for q in p + 1..6 {
                    value[q] -= pivots[p][q] * value[p];
                }
            }
            values[node as usize].0 = value;
            for index in pattern.row(node) {
                let block = &upper[index];
                let mut change = block[0] * value[0];
                for p in 1..6 {
                    change += block[p] * value[p];
                }
                values[pattern.columns[index] as usize] -= change;
            }
        }
        for &node in pattern.order.iter().rev() {
            let mut products = Block::default();
            for index in pattern.row(node) {
                let solved = values[pattern.columns[index] as usize];
                for p in 0..6 {
                    products[p] += upper[index][p] * solved;
                }
            }
            let pivots = &diagonal[node as usize];
            let mut value = values[node as usize].0;
            for p in (0..6).rev() {
                let mut sum = products[p].sum();
                for q in (p + 1..6).rev() {
                    sum += pivots[p][q] * value[q];
                }
                value[p] -= sum * inverse_pivots[node as usize][p];
            }
            values[node as usize].0 = value;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_solves_random_sparse_systems() {
        for seed in 0..50 {
            let mut random = fastrand::Rng::with_seed(seed);
            let nodes = random.u32(2..30);
            let pairs: Vec<_> = (0..random.u32(0..3 * nodes))
                .map(|_| [random.u32(..nodes), random.u32(..nodes)])
                .filter(|[a, b]| a != b)
                .collect();
            let mut vector = || Vec6(std::array::from_fn(|i| if i < 6 { random.f64() - 0.5 } else { 0.0 }));
            let mut matrix = BlockMatrix::default();
            assert!(matrix.pattern.analyse(nodes as usize, pairs.iter().copied(), usize::MAX));
            matrix.set_identity();

            // The matrix is I + Σ JᵀJ, and the right-hand side is that times a known solution.
            let solution: Vec<_> = (0..nodes).map(|_| vector()).collect();
            let mut values = solution.clone();
            for &pair in &pairs {
                let [a, b] = pair.map(|node| node as usize);
                let [on_a, on_b] = [vector() * 100.0, vector() * 100.0];
                let speed = (on_a * solution[a] + on_b * solution[b]).sum();
                for (node, jacobian) in [(a, &on_a), (b, &on_b)] {
                    values[node] += *jacobian * speed;
                    add_outer_products(&mut matrix.diagonal[node], [(jacobian, jacobian)].into_iter());
                }
                let (index, transposed) = matrix.pattern.find(pair).unwrap();
                let product = if transposed { (&on_b, &on_a) } else { (&on_a, &on_b) };
                add_outer_products(&mut matrix.upper[index], [product].into_iter());
            }
            matrix.factor();
            matrix.solve(&mut values);
            assert!(values.iter().zip(&solution).all(|(&x, &y)| ((x - y) * (x - y)).sum() < 1e-18), "{seed}");
        }
    }

    #[test]
    fn a_tree_has_no_fill_and_a_dense_graph_is_refused() {
        let mut pattern = Pattern::default();
        assert!(pattern.analyse(1000, (1..1000).map(|node| [node / 7, node]), 3000));
        assert_eq!(pattern.columns.len(), 999);
        assert!(!pattern.analyse(40, (0..40).flat_map(|a| (0..a).map(move |b| [a, b])), 3000));
    }
}

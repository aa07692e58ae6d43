//! A row that acts on up to four bodies, as that of a gear does. Its own Jacobian in the system is zero, and these terms stand for it.

use arrayvec::ArrayVec;

use super::block::{Vec6, add_outer_products};
use super::matrix::BlockMatrix;

#[derive(Clone, Debug)]
pub(super) struct CoupledRow {
    pub row: usize,
    /// Each node, once, with its part of J.
    pub terms: ArrayVec<(u32, Vec6), 4>,
}

impl CoupledRow {
    pub fn add_term(&mut self, node: u32, jacobian: Vec6) {
        match self.terms.iter_mut().find(|term| term.0 == node) {
            Some(term) => term.1 += jacobian,
            None => self.terms.push((node, jacobian)),
        }
    }

    /// J v.
    #[inline]
    pub fn speed(&self, velocity: impl Fn(usize) -> Vec6) -> f64 {
        self.terms.iter().map(|&(node, jacobian)| (jacobian * velocity(node as usize)).sum()).sum()
    }

    /// J M⁻¹ Jᵀ.
    pub fn inverse_mass(&self) -> f64 {
        self.terms.iter().map(|&(_, jacobian)| (jacobian * jacobian).sum()).sum()
    }

    /// The pairs of its terms.
    pub fn pairs(&self) -> impl Iterator<Item = [&(u32, Vec6); 2]> + Clone {
        let terms = &self.terms;
        terms
            .iter()
            .enumerate()
            .flat_map(|(nth, first)| terms[..nth].iter().map(move |second| [first, second]))
    }

    /// Adds ρ JᵀJ to the matrix.
    #[inline]
    pub fn assemble(&self, gain: f64, matrix: &mut BlockMatrix) {
        for (node, jacobian) in &self.terms {
            add_outer_products(
                &mut matrix.diagonal[*node as usize],
                [(jacobian, &(*jacobian * gain))].into_iter(),
            );
        }
        for pair in self.pairs() {
            let (index, transposed) =
                matrix.pattern.find(pair.map(|term| term.0)).expect("a pair of the pattern");
            let row = usize::from(transposed);
            add_outer_products(
                &mut matrix.upper[index],
                [(&pair[row].1, &(pair[1 - row].1 * gain))].into_iter(),
            );
        }
    }
}

//! Values for some of the keys of a dense range.

/// A key that has no value costs four bytes. Most bodies of a large level are static and touch nothing, so this holds what
/// only the others need.
#[derive(Clone, Debug, Default)]
pub(crate) struct SparseMap<T> {
    /// By key: the position of its value, which is out of bounds if it has none.
    positions: Vec<u32>,
    values: Vec<T>,
}

impl<T: Default> SparseMap<T> {
    #[inline]
    pub fn get(&self, key: u32) -> Option<&T> {
        self.values.get(*self.positions.get(key as usize)? as usize)
    }

    /// The value of a key, which starts as the default.
    #[inline]
    pub fn entry(&mut self, key: u32) -> &mut T {
        if self.positions.len() <= key as usize {
            self.positions.resize(key as usize + 1, u32::MAX);
        }
        let position = &mut self.positions[key as usize];
        if *position == u32::MAX {
            *position = self.values.len() as u32;
            self.values.push(T::default());
        }
        &mut self.values[*position as usize]
    }
}

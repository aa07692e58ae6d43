//! A min-max mipmap: the range of heights over the squares of a grid, and over each aligned group of them.

/// The lowest and the highest of some heights.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct HeightRange {
    pub low: f32,
    pub high: f32,
}

impl HeightRange {
    /// Inverted, so that merging with it changes nothing.
    pub const EMPTY: Self = Self { low: f32::MAX, high: f32::MIN };

    #[inline]
    pub fn of(height: f32) -> Self {
        Self { low: height, high: height }
    }

    #[inline]
    pub fn merged(self, other: Self) -> Self {
        let low = if other.low < self.low { other.low } else { self.low };
        Self { low, high: if other.high > self.high { other.high } else { self.high } }
    }

    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        self.low <= other.high && other.low <= self.high
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.low > self.high
    }
}

#[derive(Clone, Debug)]
pub(super) struct Pyramid {
    /// The grid has 2 to this power squares along each side.
    top: u32,
    /// Level by level from the top, each row by row.
    ranges: Box<[HeightRange]>,
}

impl Pyramid {
    pub fn new(top: u32) -> Self {
        Self { top, ranges: vec![HeightRange::EMPTY; nodes_above(top + 1)].into() }
    }

    #[inline]
    pub fn top(&self) -> u32 {
        self.top
    }

    #[inline]
    pub fn whole(&self) -> HeightRange {
        self.ranges[0]
    }

    /// Of a group that is 2 to the power `level` squares wide. Its coordinates wrap round.
    #[inline]
    pub fn get(&self, level: u32, [x, z]: [u32; 2]) -> HeightRange {
        self.ranges[self.index(level, [x, z])]
    }

    /// Sets the range of one square, and updates those above it.
    pub fn set(&mut self, [mut x, mut z]: [u32; 2], mut range: HeightRange) {
        for level in 0..=self.top {
            let index = self.index(level, [x, z]);
            if std::mem::replace(&mut self.ranges[index], range) == range {
                return;
            }
            let siblings = [[x ^ 1, z], [x, z ^ 1], [x ^ 1, z ^ 1]];
            range = siblings.into_iter().fold(range, |all, at| all.merged(self.get(level, at)));
            [x, z] = [x / 2, z / 2];
        }
    }

    #[inline]
    fn index(&self, level: u32, [x, z]: [u32; 2]) -> usize {
        let depth = self.top - level;
        let mask = (1 << depth) - 1;
        nodes_above(depth) + ((z & mask) << depth | x & mask) as usize
    }
}

/// 1 + 4 + 16 + …, for `depth` terms.
#[inline]
fn nodes_above(depth: u32) -> usize {
    0x5555_5555 & ((1 << (2 * depth)) - 1)
}

//! Dividing a box into smaller ones.

/// The boxes that cover a box, in the order of its rows. The first is the largest.
#[derive(Clone, Copy)]
pub(crate) struct Tiles {
    size: [usize; 3],
    step: [usize; 3],
}

impl Tiles {
    /// Tiles of at most `most` elements. No number is 0.
    pub(crate) fn new(size: [usize; 3], most: usize) -> Self {
        let width = size[0].min(most);
        let height = size[1].min(most / width);
        Self { size, step: [width, height, size[2].min(most / (width * height))] }
    }

    fn counts(&self) -> [usize; 3] {
        [0, 1, 2].map(|axis| self.size[axis].div_ceil(self.step[axis]))
    }

    pub(crate) fn count(&self) -> usize {
        self.counts().iter().product()
    }

    /// Where a tile starts in the box, and its size.
    pub(crate) fn get(&self, index: usize) -> [[usize; 3]; 2] {
        let [across, down, _] = self.counts();
        let place = [index % across, index / across % down, index / across / down];
        let start = [0, 1, 2].map(|axis| place[axis] * self.step[axis]);
        [start, [0, 1, 2].map(|axis| self.step[axis].min(self.size[axis] - start[axis]))]
    }
}

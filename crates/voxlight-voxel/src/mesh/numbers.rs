//! Numbers vertices in order of first use.

const UNUSED: u32 = u32::MAX;

pub(super) struct Numbers {
    by_vertex: Vec<u32>,
    /// The vertices by number. Past `count` it is working space, with one to spare.
    vertices: Vec<u32>,
    count: usize,
}

impl Numbers {
    pub fn new(vertices: usize) -> Self {
        Self { by_vertex: vec![UNUSED; vertices], vertices: vec![0; vertices + 1], count: 0 }
    }

    /// The numbers of a triangle's corners. Whether one is new is too irregular to branch on.
    #[inline]
    pub fn of(&mut self, mut triangle: [u32; 3]) -> [u32; 3] {
        for corner in &mut triangle {
            let number = &mut self.by_vertex[*corner as usize];
            let is_new = *number == UNUSED;
            *number = (*number).min(self.count as u32);
            self.vertices[self.count] = *corner;
            self.count += usize::from(is_new);
            *corner = *number;
        }
        triangle
    }

    /// The vertices that have a number, in its order.
    pub fn used(&self) -> &[u32] {
        &self.vertices[..self.count]
    }

    pub fn clear(&mut self) {
        for &vertex in &self.vertices[..std::mem::take(&mut self.count)] {
            self.by_vertex[vertex as usize] = UNUSED;
        }
    }
}

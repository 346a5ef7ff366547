//! Disjoint sets in which each member is with or against its root.

pub(super) struct Sets(Vec<(u32, bool)>);

impl Sets {
    pub fn new(members: usize) -> Self {
        Self((0..members as u32).map(|member| (member, false)).collect())
    }

    /// The root, which is the set's least member, and whether `member` is against it. Paths are
    /// halved on the way.
    pub fn find(&mut self, member: u32) -> (usize, bool) {
        let (mut member, mut opposed) = (member as usize, false);
        while self.0[member].0 as usize != member {
            let (parent, step) = self.0[member];
            let (grandparent, next_step) = self.0[parent as usize];
            self.0[member] = (grandparent, step != next_step);
            opposed ^= step != next_step;
            member = grandparent as usize;
        }
        (member, opposed)
    }

    /// Does nothing to members of one set.
    pub fn join(&mut self, a: u32, b: u32, opposed: bool) {
        let ((a, a_opposed), (b, b_opposed)) = (self.find(a), self.find(b));
        if a != b {
            self.0[a.max(b)] = (a.min(b) as u32, opposed ^ a_opposed ^ b_opposed);
        }
    }

    /// Each member's set, numbered in order of first appearance, and how many sets there are.
    pub fn numbered(&mut self) -> (Vec<u32>, usize) {
        let (mut numbers, mut count) = (Vec::with_capacity(self.0.len()), 0);
        for member in 0..self.0.len() {
            let root = self.find(member as u32).0;
            numbers.push(if root == member { count as u32 } else { numbers[root] });
            count += usize::from(root == member);
        }
        (numbers, count)
    }
}

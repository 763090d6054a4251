//! One unlabelled tree, with the value of each of its subtrees.

use crate::memory::{OutOfMemory, Space};
use crate::rng::Rng;

/// A way to grow a tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Species {
    Random,
    Uniform,
    Path,
    Star,
    Binary,
    Caterpillar,
    Broom,
    Spider,
    Deep,
    /// The sizes of a vertex's subtrees share no bit, which makes a tree worth its own size.
    Binomial,
}

impl Species {
    pub const ALL: [Self; 10] = {
        use Species::*;
        [Random, Uniform, Path, Star, Binary, Caterpillar, Broom, Spider, Deep, Binomial]
    };

    pub fn habit(self) -> Habit {
        match self {
            Self::Path | Self::Binomial => Habit::Tight,
            Self::Caterpillar | Self::Broom | Self::Deep => Habit::Tall,
            Self::Random | Self::Uniform | Self::Star | Self::Binary | Self::Spider => Habit::Bushy,
        }
    }
}

/// How a tree's value follows its size.
pub enum Habit {
    /// They are equal.
    Tight,
    /// The value is about half the size, or more.
    Tall,
    /// The value stays far below the size.
    Bushy,
}

/// A vertex, and the subtree below it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Node {
    /// The parent's index, which is lower than its own. The root's is 0.
    pub parent: u32,
    descendants: u32,
    /// The or of the children's masks, as in the fast method.
    blocks: u32,
    /// The xor of the children's values.
    children: u32,
}

impl Node {
    fn below(parent: u32) -> Self {
        Self { parent, ..Self::default() }
    }

    pub fn size(self) -> u32 {
        self.descendants + 1
    }

    pub fn value(self) -> u32 {
        (self.children | !self.blocks) & (self.blocks + 1)
    }
}

/// A tree whose root is vertex 0, in memory that the next one reuses.
#[derive(Default)]
pub struct Tree {
    pub nodes: Vec<Node>,
    work: Space<u32>,
}

impl Tree {
    /// Becomes a new tree of `size` vertices, which is at least 1.
    pub fn grow(&mut self, species: Species, size: u32, rng: &mut Rng) -> Result<(), OutOfMemory> {
        self.nodes.clear();
        self.nodes.try_reserve(size as usize)?;
        self.nodes.push(Node::default());
        match species {
            Species::Random => self.attach(size, |vertex| rng.below(vertex)),
            Species::Uniform => self.decode_pruefer(size, rng)?,
            Species::Path => self.attach(size, |vertex| vertex - 1),
            Species::Star => {
                let hub = rng.below(2);
                self.attach(size, |vertex| hub.min(vertex - 1));
            }
            Species::Binary => self.attach(size, |vertex| (vertex - 1) / 2),
            Species::Caterpillar => {
                let mut head = 0;
                self.attach(size, |vertex| {
                    let next = std::hint::select_unpredictable(rng.one_in(2), vertex, head);
                    std::mem::replace(&mut head, next)
                });
            }
            Species::Broom => {
                let handle = rng.between(size / 2, size - size / 4);
                self.attach(size, |vertex| handle.min(vertex - 1));
            }
            Species::Spider => {
                let mut feet = vec![0; rng.magnitude(3, 3 + size.isqrt()) as usize];
                let legs = feet.len() as u32;
                self.attach(size, |vertex| {
                    std::mem::replace(&mut feet[rng.below(legs) as usize], vertex)
                });
            }
            Species::Deep => self.attach(size, |vertex| vertex - 1 - rng.below(vertex.min(8))),
            Species::Binomial => self.split_bits(size, rng),
        }
        self.evaluate();
        Ok(())
    }

    fn attach(&mut self, size: u32, parent_of: impl FnMut(u32) -> u32) {
        self.nodes.extend((1..size).map(parent_of).map(Node::below));
    }

    /// Decodes a random Prüfer sequence, and numbers the vertices from the last one peeled.
    fn decode_pruefer(&mut self, size: u32, rng: &mut Rng) -> Result<(), OutOfMemory> {
        let len = size as usize;
        let (code, rest) = self.work.zeroed(3 * len)?.split_at_mut(len);
        // Vertex 0 is never peeled, and the last entry joins it to the one other that is left.
        let code = &mut code[..len - 1];
        code.iter_mut().take(len.saturating_sub(2)).for_each(|entry| *entry = rng.below(size));
        // A slot counts a vertex's children until it is peeled, and then holds its new number.
        let (slots, leaves) = rest.split_at_mut(len);
        code.iter().for_each(|&parent| slots[parent as usize] += 1);
        let mut found = 0;
        for vertex in 1..size {
            leaves[found] = vertex;
            found += usize::from(slots[vertex as usize] == 0);
        }
        // Any fixed rule for the next leaf gives each tree once, and a queue needs no branch.
        for (peeled, &parent) in code.iter().enumerate() {
            slots[leaves[peeled] as usize] = size - 1 - peeled as u32;
            slots[parent as usize] -= 1;
            leaves[found] = parent;
            found += usize::from(slots[parent as usize] == 0);
        }
        self.nodes.extend(code.iter().rev().map(|&parent| Node::below(slots[parent as usize])));
        Ok(())
    }

    fn split_bits(&mut self, size: u32, rng: &mut Rng) {
        self.nodes[0].descendants = size - 1;
        for parent in 0..size {
            let mut rest = std::mem::take(&mut self.nodes[parent as usize].descendants);
            while rest != 0 {
                // The lowest bit, and now and then some others.
                let share = rest & (rest.wrapping_neg() | (rng.word() & rng.word()) as u32);
                self.nodes.push(Node { descendants: share - 1, ..Node::below(parent) });
                rest -= share;
            }
        }
    }

    fn evaluate(&mut self) {
        for vertex in (1..self.nodes.len()).rev() {
            let node = self.nodes[vertex];
            let parent = &mut self.nodes[node.parent as usize];
            parent.descendants += node.size();
            parent.blocks |= node.blocks + 1;
            parent.children ^= node.value();
        }
    }

    /// Appends the parent of each vertex in the subtree of `top`, as an index into `parents`. The
    /// root is its own parent.
    pub fn copy_subtree(&mut self, top: usize, parents: &mut Vec<u32>) -> Result<(), OutOfMemory> {
        const OUTSIDE: u32 = u32::MAX;
        let root = parents.len() as u32;
        if top == 0 {
            parents.extend(self.nodes.iter().map(|node| root + node.parent));
            return Ok(());
        }
        let places = self.work.any(self.nodes.len())?;
        places.fill(OUTSIDE);
        places[top] = root;
        parents.push(root);
        for (vertex, node) in self.nodes.iter().enumerate().skip(top + 1) {
            let parent = places[node.parent as usize];
            if parent != OUTSIDE {
                places[vertex] = parents.len() as u32;
                parents.push(parent);
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_and_binomial_trees_are_worth_their_size() {
        let (mut tree, mut rng) = (Tree::default(), Rng::new(0, 0));
        for size in 1..300 {
            for species in [Species::Path, Species::Binomial] {
                tree.grow(species, size, &mut rng).unwrap();
                assert_eq!((tree.nodes[0].size(), tree.nodes[0].value()), (size, size));
            }
        }
    }

    #[test]
    fn uniform_trees_come_as_often_as_they_have_labellings() {
        // Of the 16 trees on 4 labels, rooted at the first: a star from its hub, a star from a
        // leaf, a path from inside, and a path from its end.
        let (mut tree, mut rng) = (Tree::default(), Rng::new(0, 0));
        let mut counts = [0_u32; 4];
        for _ in 0..16_000 {
            tree.grow(Species::Uniform, 4, &mut rng).unwrap();
            let leaves = tree.nodes.iter().filter(|node| node.size() == 1).count();
            let below_root = tree.nodes[1..].iter().filter(|node| node.parent == 0).count();
            counts[[(3, 3), (2, 1), (2, 2), (1, 1)]
                .iter()
                .position(|&kind| kind == (leaves, below_root))
                .unwrap()] += 1;
        }
        assert_eq!(counts.map(|count| (count + 500) / 1000), [1, 3, 6, 6]);
    }
}

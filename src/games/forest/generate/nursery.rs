//! A forest that is planted tree by tree, and steered to a value on the way.
//!
//! A path of `g` vertices is worth `g`, so the value can always be put right while the free
//! vertices are at least as many as it is off by. Each tree is chosen to keep that true.

use std::cell::Cell;
use std::cmp::Reverse;
use std::hint::select_unpredictable;

use super::tree::{Habit, Node, Species, Tree};
use crate::game::Statement;
use crate::games::forest::ForestGame;
use crate::games::forest::statement::LARGEST_TREE;
use crate::memory::OutOfMemory;
use crate::nimber::Nimber;
use crate::rng::Rng;

/// Chooses the next tree's species and its largest size, given how many vertices are free.
pub type NextTree = fn(&mut Rng, u32) -> (Species, u32);

/// The most vertices in a tree of a forest of this size: the statement's limit, if that applies.
pub fn largest_tree(size: u32) -> u32 {
    let is_legal = u64::from(size) <= ForestGame.limits().most_size;
    if is_legal { size.min(LARGEST_TREE) } else { size }
}

thread_local! {
    /// The last nursery's memory. Fresh pages would cost more than the vertices on them.
    static MEMORY: Cell<(Tree, [Vec<u32>; 3])> = Cell::default();
}

pub struct Nursery<'a> {
    rng: &'a mut Rng,
    /// Each vertex's parent. A tree's vertices lie together, after a root that is its own parent.
    parents: Vec<u32>,
    roots: Vec<u32>,
    labels: Vec<u32>,
    /// Isolated vertices that are only counted: an even number.
    loose: u32,
    /// How many vertices are still free.
    room: u32,
    largest_tree: u32,
    /// What the trees to come must be worth together, if it matters.
    owed: Option<u32>,
    /// The size and value of the last tree.
    last: (u32, u32),
    draft: Tree,
}

impl<'a> Nursery<'a> {
    pub fn new(size: u32, wanted: Option<Nimber>, rng: &'a mut Rng) -> Result<Self, OutOfMemory> {
        let (draft, mut buffers) = MEMORY.take();
        buffers.iter_mut().for_each(Vec::clear);
        let [mut parents, roots, labels] = buffers;
        parents.try_reserve(size as usize)?;
        let owed = wanted.map(|value| value.0);
        let top_bit = 1 << owed.unwrap_or(0).max(1).ilog2();
        let largest_tree = Some(largest_tree(size)).filter(|&most| most >= top_bit).unwrap_or(size);
        Ok(Self {
            rng,
            parents,
            roots,
            labels,
            loose: 0,
            room: size,
            largest_tree,
            owed,
            last: (0, 0),
            draft,
        })
    }

    /// Leaves all but a few vertices isolated, and half the time all that the value allows.
    pub fn scatter(&mut self) {
        let spare = self.spare();
        let linked = if self.rng.one_in(2) { 0 } else { self.rng.between(0, spare.isqrt()) };
        self.loose = (spare - linked) & !1;
        self.room -= self.loose;
    }

    /// Plants a whole tree. The caller sees to it that the wanted value stays within reach.
    pub fn plant(&mut self, species: Species, size: u32) -> Result<(), OutOfMemory> {
        self.draft.grow(species, size, self.rng)?;
        self.keep(0)
    }

    /// Fills the forest with trees, and appends it as a case.
    pub fn finish(mut self, next: NextTree, numbers: &mut Vec<u32>) -> Result<(), OutOfMemory> {
        // One more vertex may also add one to what is owed.
        while self.spare() > u32::from(self.owed.is_some()) {
            let (species, most) = next(self.rng, self.room);
            let most = most.min(self.room).min(self.largest_tree);
            match self.owed {
                Some(owed) => match species.habit() {
                    Habit::Tight => self.plant_tight(species, most, owed)?,
                    Habit::Tall => self.plant_tall(species, most, owed)?,
                    Habit::Bushy => self.plant_bushy(species, most, owed)?,
                },
                None if most == self.last.0 => {
                    let fewer = self.rng.between(most.div_ceil(2), (most - 1).max(1));
                    self.plant(species, fewer)?;
                }
                None => self.plant(species, most)?,
            }
        }
        let is_binomial = next(self.rng, 1).0 == Species::Binomial;
        self.pay(if is_binomial { Species::Binomial } else { Species::Path })?;
        self.pad();
        self.label(numbers)?;
        MEMORY.set((self.draft, [self.parents, self.roots, self.labels]));
        Ok(())
    }

    /// The vertices beyond those that the wanted value needs.
    fn spare(&self) -> u32 {
        self.room - self.owed.unwrap_or(0)
    }

    /// Plants a tree of a species that is worth its size, which can therefore be worked out.
    fn plant_tight(&mut self, species: Species, most: u32, owed: u32) -> Result<(), OutOfMemory> {
        // An owed bit is free to take. Any other costs double, as a later tree must cancel it.
        let fresh = self.rng.between(self.spare() / 3, self.spare() / 2) & !owed;
        let repaid = owed & (self.rng.word() | self.rng.word()) as u32;
        let mut size = (fresh | repaid) & (u32::MAX >> most.leading_zeros());
        while size > most || (size > 0 && self.mirrors(size, size)) {
            size &= size - 1;
        }
        self.plant(species, size.max(1))
    }

    /// Plants the bottom part of a tall tree. The subtrees along its spine offer nearly every
    /// value, and the best leaves room for the next tree of the species to cancel it.
    fn plant_tall(
        &mut self,
        species: Species,
        mut size: u32,
        owed: u32,
    ) -> Result<(), OutOfMemory> {
        // Holding some vertices back varies the sizes from case to case.
        let budget = self.room - self.rng.below(self.spare() / 4);
        loop {
            self.draft.grow(species, size, self.rng)?;
            let subtrees = self.draft.nodes.iter().enumerate();
            let fitting = subtrees.filter(|&(_, &it)| 4 * it.size() > size && self.fits(it, owed));
            let best = fitting.min_by_key(|(_, node)| {
                let needed = node.size() + 2 * (owed ^ node.value());
                (needed.saturating_sub(budget), Reverse(node.size()))
            });
            if let Some((top, _)) = best {
                return self.keep(top);
            }
            size /= 2;
        }
    }

    /// Plants a tree whose value is far below its size, and leaves twice the room that balances it.
    fn plant_bushy(&mut self, species: Species, most: u32, owed: u32) -> Result<(), OutOfMemory> {
        let mut size = most.min(self.spare() + 8).min(self.room - self.room / 16);
        loop {
            self.draft.grow(species, size, self.rng)?;
            let root = self.draft.nodes[0];
            let is_roomy = size < 8 || size + 2 * (owed ^ root.value()) <= self.room + owed;
            if is_roomy && self.fits(root, owed) {
                return self.keep(0);
            }
            size -= size.div_ceil(8);
        }
    }

    /// Whether a subtree keeps the wanted value within reach. A single vertex always does.
    fn fits(&self, node: Node, owed: u32) -> bool {
        node.size() + (owed ^ node.value()) <= self.room && !self.mirrors(node.size(), node.value())
    }

    /// Whether a tree may be a copy of the last one. Copies cancel, and so do a program's errors.
    fn mirrors(&self, size: u32, value: u32) -> bool {
        size > 1 && (size, value) == self.last
    }

    /// Plants what is still owed, in trees of a species that is worth its size.
    fn pay(&mut self, species: Species) -> Result<(), OutOfMemory> {
        while let Some(owed @ 1..) = self.owed {
            let is_mirror = self.mirrors(owed, owed);
            if is_mirror && owed.is_power_of_two() && owed > 2 {
                self.plant(Species::Binomial, owed)?;
            } else {
                let must_split = is_mirror || owed > self.largest_tree;
                self.plant(species, if must_split { 1 << owed.ilog2() } else { owed })?;
            }
        }
        Ok(())
    }

    /// Spends a last free vertex on the twin of a leaf, which changes no value.
    fn pad(&mut self) {
        let Some(&root) = self.roots.last() else { return };
        let size = self.parents.len() as u32 - root;
        if self.room > 0 && (2..self.largest_tree).contains(&size) {
            self.parents.extend_from_within(self.parents.len() - 1..);
        }
    }

    fn keep(&mut self, top: usize) -> Result<(), OutOfMemory> {
        let node = self.draft.nodes[top];
        self.roots.push(self.parents.len() as u32);
        self.draft.copy_subtree(top, &mut self.parents)?;
        self.room -= node.size();
        self.owed = self.owed.map(|owed| owed ^ node.value());
        self.last = (node.size(), node.value());
        Ok(())
    }

    /// Shuffles the labels, the edges and their directions, but keeps each tree's root.
    fn label(&mut self, numbers: &mut Vec<u32>) -> Result<(), OutOfMemory> {
        let planted = self.parents.len();
        let (vertices, edges) = (planted as u32 + self.loose, planted - self.roots.len());
        numbers.try_reserve(2 + 2 * edges)?;
        numbers.extend([vertices, edges as u32]);
        if edges == 0 {
            return Ok(());
        }
        let labels = &mut self.labels;
        labels.try_reserve(vertices as usize)?;
        labels.extend(1..=vertices);
        for vertex in 0..planted {
            labels.swap(vertex, self.rng.between(vertex as u32, vertices - 1) as usize);
        }
        let start = numbers.len();
        numbers.resize(start + 2 * edges, 0);
        let (edges, mut placed) = (numbers[start..].as_chunks_mut().0, 0);
        self.roots.push(planted as u32);
        for &[root, end] in self.roots.array_windows() {
            let (root, end) = (root as usize, end as usize);
            let tree = &mut labels[root..end];
            let least = tree.iter().copied().min();
            tree.swap(0, tree.iter().position(|&label| Some(label) == least).unwrap_or(0));
            for (&label, &parent) in labels[root + 1..end].iter().zip(&self.parents[root + 1..]) {
                // One draw gives the edge both its place and its direction.
                let draw = self.rng.below(2 * (placed as u32 + 1)) as usize;
                let above = labels[parent as usize];
                edges[placed] = edges[draw / 2];
                edges[draw / 2] =
                    select_unpredictable(draw & 1 == 0, [label, above], [above, label]);
                placed += 1;
            }
        }
        Ok(())
    }
}

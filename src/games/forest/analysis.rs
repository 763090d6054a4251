//! What each vertex is worth, and which moves win.

use super::Forest;
use super::fast::{Fast, Node, Peeled, Reader};
use crate::game::Refusal;
use crate::memory::{OutOfMemory, Space};
use crate::nimber::Nimber;

/// A vertex that has an edge, as an [`Analysis`] sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Vertex {
    /// Its label.
    pub label: u32,
    /// Its parent's index in [`Analysis::vertices`], or `None` for a root.
    pub parent: Option<u32>,
    /// The value of its subtree alone.
    pub value: Nimber,
    /// The value of the position that picking it leaves.
    pub leaves: Nimber,
}

/// The value of every subtree and of every move, in time and memory linear in the edges.
///
/// ```
/// use grundy::{Forest, games::forest::Analysis};
///
/// let mut analysis = Analysis::default();
/// analysis.analyse(Forest { vertices: 3, edges: &[[1, 2], [2, 3]] })?;
/// assert_eq!(analysis.winning_moves().collect::<Vec<_>>(), [3]);
/// # Ok::<(), grundy::memory::OutOfMemory>(())
/// ```
#[derive(Debug, Default)]
pub struct Analysis {
    fast: Fast,
    vertices: Vec<Vertex>,
    /// The index in `vertices` of each of the method's nodes.
    places: Space<u32>,
    all_vertices: u32,
    value: Nimber,
}

impl Analysis {
    /// Analyses a legal forest, in place of the last one.
    ///
    /// # Errors
    ///
    /// If memory runs out.
    ///
    /// # Panics
    ///
    /// If it is not a forest.
    pub fn analyse(&mut self, forest: Forest<'_>) -> Result<(), OutOfMemory> {
        self.vertices.clear();
        self.vertices.try_reserve((2 * forest.edges.len()).min(forest.vertices as usize))?;
        let places = self.places.any(Fast::most_nodes(forest))?;
        self.all_vertices = forest.vertices;
        self.value = match self.fast.grundy(forest, Lister { vertices: &mut self.vertices, places })
        {
            Err(Refusal::OutOfMemory) => return Err(OutOfMemory),
            value => value.expect("only legal forests are analysed"),
        };
        Ok(())
    }

    /// The value of the whole forest.
    pub fn value(&self) -> Nimber {
        self.value
    }

    /// The vertices that have an edge, each after its parent.
    pub fn vertices(&self) -> &[Vertex] {
        &self.vertices
    }

    /// How many vertices have no edge. Each is worth 1.
    pub fn isolated_count(&self) -> u32 {
        self.all_vertices - self.vertices.len() as u32
    }

    /// The labels of the vertices that have no edge, in ascending order.
    pub fn isolated(&self) -> impl Iterator<Item = u32> {
        let mut linked: Vec<u32> = self.vertices.iter().map(|vertex| vertex.label).collect();
        linked.sort_unstable();
        let mut linked = linked.into_iter().peekable();
        (1..=self.all_vertices).filter(move |label| linked.next_if_eq(label).is_none())
    }

    /// The label of every vertex whose pick wins, those without an edge last.
    pub fn winning_moves(&self) -> impl Iterator<Item = u32> {
        let linked = self.vertices.iter().filter(|vertex| !vertex.leaves.is_win());
        let isolated_win = self.value == Nimber(1);
        let isolated = isolated_win.then_some(self).into_iter().flat_map(Self::isolated);
        linked.map(|vertex| vertex.label).chain(isolated)
    }
}

/// Lists the vertices that have an edge, from the roots down.
struct Lister<'a> {
    vertices: &'a mut Vec<Vertex>,
    places: &'a mut [u32],
}

impl Reader for Lister<'_> {
    fn read<N: Node>(self, peeled: &Peeled<'_, N>, labels: Option<&[u32]>) {
        let has_children = |node: N| node.blocks() != N::zeroed();
        let nodes = (0..).zip(peeled.nodes).skip(1);
        let roots = nodes.filter(|&(_, &node)| node.link() == 0 && has_children(node));
        for index in roots.map(|(index, _)| index).chain(peeled.order.iter().copied().rev()) {
            let node = peeled.nodes[index as usize];
            let parent = (node.link() != 0).then(|| self.places[node.link() as usize]);
            let above = parent.map_or(peeled.value, |parent| self.vertices[parent as usize].leaves);
            let label = labels.map_or(index, |labels| labels[index as usize]);
            let leaves = above ^ node.value() ^ node.children();
            self.places[index as usize] = self.vertices.len() as u32;
            self.vertices.push(Vertex { label, parent, value: node.value(), leaves });
        }
    }
}

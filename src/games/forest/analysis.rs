//! What each vertex is worth, and which moves win.

use super::Forest;
use super::fast::{FastMethod, Node, PeeledForest, Visitor};
use crate::game::Refusal;
use crate::support::memory::{OutOfMemory, ScratchBuf};
use crate::support::nimber::Nimber;

/// What an [`Analysis`] knows about a vertex that has at least one edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Vertex {
    /// Its label.
    pub label: u32,
    /// Its parent's index in [`Analysis::vertices`], or `None` for a root.
    pub parent: Option<u32>,
    /// The value of its subtree alone.
    pub(super) value: Nimber,
    /// The value of the whole position after this vertex is picked. The move wins if that is 0.
    pub value_after: Nimber,
}

/// The value of every subtree and of every move, in time and memory linear in the edges.
///
/// ```
/// use grundy::{Forest, internal::testing::Analysis};
///
/// let mut analysis = Analysis::default();
/// analysis.analyse(Forest { vertices: 3, edges: &[[1, 2], [2, 3]] })?;
/// assert_eq!(analysis.winning_moves().collect::<Vec<_>>(), [3]);
/// # Ok::<(), grundy::OutOfMemory>(())
/// ```
#[derive(Debug, Default)]
pub struct Analysis {
    fast: FastMethod,
    vertices: Vec<Vertex>,
    /// For each node of the fast method, its index in `vertices`.
    indices: ScratchBuf<u32>,
    /// The number of vertices, with or without edges.
    vertex_count: u32,
    value: Nimber,
}

impl Analysis {
    /// Analyses a legal forest, and forgets the previous one.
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
        let indices = self.indices.dirty(FastMethod::max_nodes(forest))?;
        self.vertex_count = forest.vertices;
        let collector = VertexCollector { vertices: &mut self.vertices, indices };
        self.value = match self.fast.grundy_and_visit(forest, collector) {
            Err(Refusal::OutOfMemory) => return Err(OutOfMemory),
            value => value.expect("only legal forests are analysed"),
        };
        Ok(())
    }

    /// The value of the whole forest.
    pub(super) fn value(&self) -> Nimber {
        self.value
    }

    /// The vertices that have an edge, each after its parent.
    pub fn vertices(&self) -> &[Vertex] {
        &self.vertices
    }

    /// How many vertices have no edge. Each is worth 1.
    pub(super) fn isolated_count(&self) -> u32 {
        self.vertex_count - self.vertices.len() as u32
    }

    /// The labels of the vertices that have no edge, in ascending order.
    pub(super) fn isolated(&self) -> impl Iterator<Item = u32> {
        let mut with_edges: Vec<u32> = self.vertices.iter().map(|vertex| vertex.label).collect();
        with_edges.sort_unstable();
        let mut with_edges = with_edges.into_iter().peekable();
        (1..=self.vertex_count).filter(move |label| with_edges.next_if_eq(label).is_none())
    }

    /// The label of every vertex whose pick wins, those without an edge last.
    pub fn winning_moves(&self) -> impl Iterator<Item = u32> {
        let with_edges = self.vertices.iter().filter(|vertex| !vertex.value_after.is_win());
        let isolated = self.isolated_vertices_win().then(|| self.isolated()).into_iter().flatten();
        with_edges.map(|vertex| vertex.label).chain(isolated)
    }

    /// Whether picking a vertex without edges wins. Such a move xors the value with 1.
    pub(super) fn isolated_vertices_win(&self) -> bool {
        self.value == Nimber(1)
    }
}

/// Lists the vertices that have an edge, from the roots down.
struct VertexCollector<'a> {
    vertices: &'a mut Vec<Vertex>,
    indices: &'a mut [u32],
}

impl Visitor for VertexCollector<'_> {
    fn visit<N: Node>(self, peeled: &PeeledForest<'_, N>, value: Nimber, labels: Option<&[u32]>) {
        let nodes = peeled.solved.nodes;
        let roots_with_edges = (1..nodes.len() as u32).filter(|&id| {
            let node = nodes[id as usize];
            node.is_root() && node.masks() != N::zeroed()
        });
        // Peeling takes children before their parents, so its reverse goes from the roots down.
        for id in roots_with_edges.chain(peeled.order.iter().copied().rev()) {
            let node = nodes[id as usize];
            let label = labels.map_or(id, |labels| labels[id as usize]);
            let parent = (!node.is_root()).then(|| self.indices[node.neighbour_sum() as usize]);
            // Picking this vertex leaves what picking its parent does, except that its own subtree
            // is replaced by those of its children.
            let after_parent = parent.map_or(value, |at| self.vertices[at as usize].value_after);
            let value_after = after_parent ^ node.value() ^ node.child_xor();
            self.indices[id as usize] = self.vertices.len() as u32;
            self.vertices.push(Vertex { label, parent, value: node.value(), value_after });
        }
    }
}

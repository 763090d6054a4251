//! The fast method: each trie is one word, and leaves are peeled in Prüfer order.

use super::{Forest, Vertex};
use crate::game::Refusal;
use crate::nimber::Nimber;

/// The method's reusable memory.
#[derive(Debug, Default)]
pub struct Fast {
    vertices: Vec<Vertex>,
}

impl Fast {
    pub fn grundy(&mut self, forest: Forest<'_>) -> Result<Nimber, Refusal> {
        let mut vertices = std::mem::take(&mut self.vertices);
        let value = self.vertices(forest, &mut vertices);
        self.vertices = vertices;
        value
    }

    pub fn vertices(
        &mut self,
        forest: Forest<'_>,
        out: &mut Vec<Vertex>,
    ) -> Result<Nimber, Refusal> {
        let mut labels = forest.edges.as_flattened().to_vec();
        if !labels.iter().all(|label| (1..=forest.vertices).contains(label)) {
            return Err(Refusal::Illegal);
        }
        labels.sort_unstable();
        labels.dedup();
        let n = labels.len();
        let (mut degree, mut link) = (vec![0; n], vec![0; n]);
        for edge in forest.edges {
            let [a, b] = edge.map(|end| labels.partition_point(|&label| label < end));
            for (from, to) in [(a, b), (b, a)] {
                degree[from] += 1;
                link[from] ^= to;
            }
        }
        let (mut blocks, mut children, mut order) = (vec![0_u32; n], vec![0; n], Vec::new());
        let value_of =
            |blocks: u32, children: u32| children & (blocks + 1) | (blocks + 1) & !blocks;
        for scan in (0..n).rev() {
            let mut leaf = scan;
            while leaf >= scan && degree[leaf] == 1 {
                let parent = link[leaf];
                degree[leaf] = -1;
                degree[parent] -= 1;
                link[parent] ^= leaf;
                blocks[parent] |= blocks[leaf] + 1;
                children[parent] ^= value_of(blocks[leaf], children[leaf]);
                order.push(leaf);
                leaf = parent;
            }
        }
        if order.len() != forest.edges.len() {
            return Err(Refusal::Illegal);
        }
        order.extend((0..n).rev().filter(|&at| degree[at] == 0));
        let roots = order[forest.edges.len()..].iter();
        let isolated = (forest.vertices - n as u32) % 2;
        let total = roots.fold(isolated, |sum, &at| sum ^ value_of(blocks[at], children[at]));
        let mut place = vec![0; n];
        out.clear();
        for &at in order.iter().rev() {
            place[at] = out.len() as u32;
            let parent = (degree[at] != 0).then(|| place[link[at]]);
            let above = parent.map_or(Nimber(total), |parent| out[parent as usize].leaves);
            let value = Nimber(value_of(blocks[at], children[at]));
            let leaves = above ^ value ^ Nimber(children[at]);
            out.push(Vertex { label: labels[at], parent, value, leaves });
        }
        Ok(Nimber(total))
    }
}

//! Carries what a search saw at its leaves back to every position that it expanded.

use crate::endgame::rules::Key;
use crate::endgame::search::{Entry, Graph, NodeId};

/// What a search says about a position whose moves it tried.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct BackedUpValue {
    pub key: Key,
    /// The shortest mate, and the lower bound that trying every move has proved.
    pub entry: Entry,
    /// One more than the best estimate among its successors, which are backed up in turn.
    pub estimate: f32,
}

impl BackedUpValue {
    const fn dead_end(key: Key) -> Self {
        Self { key, entry: Entry { at_least: u8::MAX, ..Entry::UNKNOWN }, estimate: f32::INFINITY }
    }

    /// Takes the move to `child` into account.
    #[inline]
    fn consider(&mut self, child: &Self) {
        let mate_in = child.entry.mate_in.saturating_add(1);
        if mate_in < self.entry.mate_in {
            (self.entry.mate_in, self.entry.next) = (mate_in, child.key);
        }
        self.entry.at_least = self.entry.at_least.min(child.entry.at_least.saturating_add(1));
        self.estimate = self.estimate.min(child.estimate + 1.0);
    }
}

/// The Bellman backup: a value for each expanded position, in the order of expansion.
pub(super) fn back_up(graph: &Graph) -> Vec<BackedUpValue> {
    let mut values: Vec<_> = graph
        .nodes
        .iter()
        .map(|node| {
            let entry = Entry {
                mate_in: node.value.at_most,
                at_least: node.value.at_least,
                ..Entry::UNKNOWN
            };
            BackedUpValue { key: node.key, entry, estimate: node.value.estimate }
        })
        .collect();

    // Leaves never change, so each is read once. Only the moves between expanded nodes remain.
    let mut inner_moves: Vec<(NodeId, NodeId)> = Vec::new();
    for closed in graph.closed.iter().rev() {
        let node = &graph[closed.node];
        let mut value = BackedUpValue::dead_end(node.key);
        value.entry.mate_in = node.value.at_most;
        if let Some(next) = closed.mate {
            value = BackedUpValue {
                key: node.key,
                entry: Entry { mate_in: 1, next, ..Entry::UNKNOWN },
                estimate: 1.0,
            };
        }
        for &child in graph.children(closed.expansion) {
            if graph[child].expanded {
                inner_moves.push((closed.node, child));
            } else {
                value.consider(&values[child.index()]);
            }
        }
        values[closed.node.index()] = value;
    }

    // Bellman-Ford. The latest expansions come first, so a few rounds suffice.
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &(parent, child) in &inner_moves {
            let mut child_value = values[child.index()];
            let proved = graph[child].value.at_least;
            child_value.entry.at_least = child_value.entry.at_least.max(proved);
            let before = values[parent.index()];
            values[parent.index()].consider(&child_value);
            changed |= values[parent.index()] != before;
        }
    }
    graph.closed.iter().map(|closed| values[closed.node.index()]).collect()
}

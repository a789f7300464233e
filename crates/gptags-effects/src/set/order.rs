//! Puts things that read each other in order.

/// Calls `visit` with each *group* of nodes, after all the groups that it reads. `reads[node]` lists what a node reads.
///
/// A group is the nodes that read each other in a circle, or else one node. This is Tarjan's algorithm for strongly
/// connected components, with a stack of its own, since a chain may be as long as a data file likes.
pub(super) fn for_each_group(reads: &[Vec<usize>], mut visit: impl FnMut(&[usize])) {
    const UNSEEN: usize = usize::MAX - 1;
    const VISITED: usize = usize::MAX;

    // The nodes that have been seen, but whose group is not complete.
    let mut open = Vec::new();
    // For an open node, the lowest position in `open` that it is known to lead to.
    let mut lowest = vec![UNSEEN; reads.len()];
    // The nodes being searched, each with its position in `open` and the reads that are left.
    let mut path = Vec::new();
    for root in 0..reads.len() {
        let mut next = Some(root).filter(|&root| lowest[root] == UNSEEN);
        loop {
            if let Some(node) = next.take() {
                lowest[node] = open.len();
                path.push((node, open.len(), reads[node].iter()));
                open.push(node);
            }
            let Some((node, position, left)) = path.last_mut() else { break };
            let (node, position) = (*node, *position);
            match left.next() {
                Some(&read) if lowest[read] == UNSEEN => next = Some(read),
                Some(&read) => lowest[node] = lowest[node].min(lowest[read]),
                None => {
                    path.pop();
                    if lowest[node] == position {
                        visit(&open[position..]);
                        open.drain(position..).for_each(|member| lowest[member] = VISITED);
                    }
                    if let Some(&(reader, ..)) = path.last() {
                        lowest[reader] = lowest[reader].min(lowest[node]);
                    }
                }
            }
        }
    }
}

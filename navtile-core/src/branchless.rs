//! A step that hot loops take without a branch.

/// Pushes an item on a condition that cannot be predicted, with no branch on it.
#[inline(always)]
pub fn push_if<T: Copy>(condition: bool, items: &mut Vec<T>, item: T) {
    let len = items.len();
    items.push(item);
    items.truncate(len + usize::from(condition));
}

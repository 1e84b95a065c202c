//! Joins the workers' functions into the text of the module.

use super::worker::{Compiled, Worker};

/// Appends the functions, each of which is given with its worker, in this order.
///
/// The first worker's text starts in that order already, and is most of a module. Moving that part
/// along in its buffer costs less than touching new memory for a copy.
pub(super) fn append_functions(
    output: &mut String,
    workers: &mut [Worker],
    compiled: &[(usize, Compiled)],
) {
    let own = compiled.iter().filter(|(worker, _)| *worker == 0).map(|(_, it)| &it.text);
    let ordered = own.fold(0, |end, next| if next.start == end { next.end } else { end });
    let later = workers[0].text.split_off(ordered);
    let mut text = std::mem::take(&mut workers[0].text).into_bytes();
    let mut end = output.len() + compiled.iter().map(|(_, it)| it.text.len()).sum::<usize>();
    text.resize(end, 0);
    for (worker, Compiled { text: range, .. }) in compiled.iter().rev() {
        let place = end - range.len()..end;
        end = place.start;
        match *worker {
            0 if range.start < ordered => text.copy_within(range.clone(), place.start),
            0 => text[place]
                .copy_from_slice(&later.as_bytes()[range.start - ordered..range.end - ordered]),
            _ => text[place].copy_from_slice(workers[*worker].text[range.clone()].as_bytes()),
        }
    }
    text[..end].copy_from_slice(output.as_bytes());
    let text = String::from_utf8(text).expect("whole texts were moved");
    workers[0].text = std::mem::replace(output, text);
}

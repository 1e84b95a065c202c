//! Short texts that are copied whole, padding and all. A copy of a fixed length needs no call.

#[derive(Clone, Copy, Default)]
pub struct Snippet {
    bytes: [u8; Self::BYTES],
    len: u8,
}

impl Snippet {
    /// More than the name of any register.
    pub const BYTES: usize = 24;

    pub fn new(text: &[u8]) -> Self {
        let mut bytes = [0; _];
        bytes[..text.len()].copy_from_slice(text);
        Self { bytes, len: text.len() as u8 }
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline]
    pub fn append_to(&self, out: &mut Vec<u8>) {
        let end = out.len() + usize::from(self.len);
        out.extend_from_slice(&self.bytes);
        out.truncate(end);
    }
}

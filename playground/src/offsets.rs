//! Places in the source, as the compiler counts them and as JavaScript does.

/// For each byte that the compiler reads, and for the end, how many UTF-16 units come before it.
pub struct Offsets(Vec<usize>);

impl Offsets {
    pub fn new(source: &str) -> Self {
        let text = source.strip_prefix('\u{feff}').unwrap_or(source);
        let (mut offsets, mut units) = (Vec::new(), usize::from(text.len() < source.len()));
        for character in text.chars().chain(['\0']) {
            offsets.extend(std::iter::repeat_n(units, character.len_utf8()));
            units += character.len_utf16();
        }
        Self(offsets)
    }

    pub fn units(&self, byte: usize) -> usize {
        self.0[byte.min(self.end())]
    }

    pub fn byte(&self, units: usize) -> usize {
        self.0.partition_point(|&before| before < units).min(self.end())
    }

    fn end(&self) -> usize {
        self.0.len() - 1
    }
}

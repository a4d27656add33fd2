//! Packs signature elements into 32 rows of four components, as Direct3D's runtime expects.
//!
//! Each element takes the first place that fits, so two stages that share a prefix of their signatures
//! agree on it. In a row all elements have one interpolation mode and one width, and stand in the order of
//! their [`Rank`]. Clip and cull distances get up to two rows of their own.

use super::{Element, Place, Role};

pub const ROWS: u32 = 32;

/// From left to right within a row.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    User,
    System,
    Generated,
}

/// What packing needs to know of an element.
#[derive(Clone, Copy)]
pub struct Block {
    pub role: Role,
    pub rows: u32,
    pub columns: u32,
    /// The interpolation mode, and whether components are 16 bits wide.
    pub format: (u8, bool),
}

impl Block {
    pub fn of(element: &Element) -> Block {
        let format = (element.interpolation as u8, element.scalar.bits() == 16);
        Block { role: element.role, rows: element.rows(), columns: element.columns, format }
    }

    fn rank(self) -> Rank {
        match self.role {
            Role::User => Rank::User,
            Role::Generated => Rank::Generated,
            _ => Rank::System,
        }
    }

    /// For one of its rows: bit 0 if it goes on above, bit 1 if below. Such rows can be indexed together.
    fn links(self, row: u32) -> u8 {
        u8::from(row > 0) | u8::from(row + 1 < self.rows) << 1
    }
}

#[derive(Clone, Copy, Default)]
struct Row {
    cells: [Option<Rank>; 4],
    format: Option<(u8, bool)>,
    links: u8,
    /// Whether it holds something that must not become part of a longer indexable range.
    has_fixed_links: bool,
}

impl Row {
    fn accepts(&self, block: Block, links: u8, column: u32) -> bool {
        let links_fit = match block.role {
            Role::System | Role::Generated => self.links == 0,
            Role::TessFactor => self.links & !links == 0,
            _ => true,
        };
        let (left, rest) = self.cells.split_at(column as usize);
        let (own, right) = rest.split_at(block.columns as usize);
        links_fit
            && !(self.has_fixed_links && links & !self.links != 0)
            && self.format.is_none_or(|format| format == block.format)
            && own.iter().all(Option::is_none)
            && left.iter().flatten().all(|&rank| rank <= block.rank())
            && right.iter().flatten().all(|&rank| rank >= block.rank())
    }
}

/// Puts a block in the first place that fits, at or after `from` in both directions.
fn place(grid: &mut [Row], block: Block, from: Place) -> Option<Place> {
    let rows = from.row..=(grid.len() as u32).checked_sub(block.rows)?;
    let mut places =
        rows.flat_map(|row| (from.column..=4 - block.columns).map(move |column| Place { row, column }));
    let found = places.find(|place| {
        (0..block.rows).all(|i| grid[(place.row + i) as usize].accepts(block, block.links(i), place.column))
    })?;
    for i in 0..block.rows {
        let row = &mut grid[(found.row + i) as usize];
        row.cells[found.column as usize..][..block.columns as usize].fill(Some(block.rank()));
        row.format = Some(block.format);
        row.links |= block.links(i);
        row.has_fixed_links |= matches!(block.role, Role::System | Role::Generated | Role::TessFactor);
    }
    Some(found)
}

/// The free space of one signature, or of one stream of it.
#[derive(Default)]
pub struct Packer {
    grid: [Row; ROWS as usize],
    distances: [Row; 2],
    /// The rows of `grid` that are set aside for `distances`.
    distance_rows: Vec<u32>,
}

impl Packer {
    pub fn pack(&mut self, block: Block) -> Option<Place> {
        match block.role {
            Role::Distance => self.pack_distance(block),
            Role::TessFactor if block.rows > 1 => place(&mut self.grid, block, Place { row: 0, column: 3 }),
            _ => place(&mut self.grid, block, Place::default()),
        }
    }

    fn pack_distance(&mut self, block: Block) -> Option<Place> {
        let inner = place(&mut self.distances, block, Place::default())?;
        let missing = (inner.row + block.rows).saturating_sub(self.distance_rows.len() as u32);
        if missing > 0 {
            let row = self.distance_rows.first().filter(|_| block.rows > 1).map_or(0, |first| first + 1);
            let first = place(
                &mut self.grid,
                Block { rows: missing, columns: 4, ..block },
                Place { row, column: 0 },
            )?
            .row;
            self.distance_rows.extend(first..first + missing);
        }
        let is_contiguous = block.rows == 1 || self.distance_rows[0] + 1 == self.distance_rows[1];
        is_contiguous.then(|| Place { row: self.distance_rows[inner.row as usize], column: inner.column })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Packs blocks given as role, rows, columns and interpolation mode.
    #[track_caller]
    fn check(blocks: &[(Role, u32, u32, u8)], expected: &[Option<(u32, u32)>]) {
        let mut packer = Packer::default();
        let pack =
            |&(role, rows, columns, mode)| packer.pack(Block { role, rows, columns, format: (mode, false) });
        let places: Vec<_> =
            blocks.iter().map(pack).map(|place| place.map(|it| (it.row, it.column))).collect();
        assert_eq!(places, expected);
    }

    #[test]
    fn later_elements_fill_gaps_of_their_own_mode() {
        let blocks =
            [(Role::User, 1, 3, 2), (Role::User, 1, 2, 2), (Role::User, 1, 1, 1), (Role::User, 1, 1, 2)];
        check(&blocks, &[Some((0, 0)), Some((1, 0)), Some((2, 0)), Some((0, 3))]);
    }

    #[test]
    fn user_values_stay_left_of_system_values() {
        let blocks = [(Role::System, 1, 1, 1), (Role::User, 1, 1, 1), (Role::Generated, 1, 1, 1)];
        check(&blocks, &[Some((0, 0)), Some((1, 0)), Some((0, 1))]);
    }

    #[test]
    fn system_values_avoid_indexable_rows() {
        let blocks = [(Role::User, 2, 1, 1), (Role::System, 1, 1, 1), (Role::User, 2, 1, 1)];
        check(&blocks, &[Some((0, 0)), Some((2, 0)), Some((0, 1))]);
    }

    #[test]
    fn tessellation_factors_take_the_last_column() {
        let blocks = [(Role::TessFactor, 3, 1, 0), (Role::TessFactor, 1, 1, 0), (Role::User, 1, 3, 0)];
        check(&blocks, &[Some((0, 3)), Some((3, 0)), Some((0, 0))]);
    }

    #[test]
    fn distances_have_two_rows_of_their_own() {
        let distance = |columns| (Role::Distance, 1, columns, 2);
        let blocks = [distance(3), (Role::User, 1, 1, 2), distance(2), distance(1), distance(3)];
        check(&blocks, &[Some((0, 0)), Some((1, 0)), Some((2, 0)), Some((0, 3)), None]);
    }

    #[test]
    fn there_are_32_rows() {
        check(
            &[(Role::User, 33, 1, 2), (Role::User, 32, 4, 2), (Role::User, 1, 1, 2)],
            &[None, Some((0, 0)), None],
        );
    }
}

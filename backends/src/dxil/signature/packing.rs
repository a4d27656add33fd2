//! Packs signature elements into 32 rows of four components, as Direct3D's runtime expects.
//!
//! Each element takes the first place that fits, so two stages that share a prefix of their signatures
//! agree on it. In a row all elements have one interpolation mode and one width, and stand in the order of
//! their [`Rank`]. Clip and cull distances get up to two rows of their own.

use std::cmp::Reverse;

use super::{Allocation, Element, GridPlace};

pub const ROWS: u32 = 32;

/// The order in which kinds of element must lie within a row, from left to right.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    User,
    System,
    Generated,
}

/// What packing needs to know of an element.
#[derive(Clone, Copy)]
pub struct Footprint {
    pub role: Allocation,
    pub rows: u32,
    pub columns: u32,
    /// The interpolation mode, and whether components are 16 bits wide.
    pub format: (u8, bool),
}

impl Footprint {
    pub fn of(element: &Element) -> Footprint {
        let format = (element.interpolation as u8, element.scalar.bits() == 16);
        Footprint { role: element.role, rows: element.rows(), columns: element.columns, format }
    }

    fn rank(self) -> Rank {
        match self.role {
            Allocation::User => Rank::User,
            Allocation::Generated => Rank::Generated,
            _ => Rank::System,
        }
    }

    /// How row `row` of the element joins its others: bit 0 if one is above, bit 1 if one is below. Joined rows can
    /// be indexed together.
    fn links(self, row: u32) -> u8 {
        u8::from(row > 0) | u8::from(row + 1 < self.rows) << 1
    }
}

#[derive(Clone, Copy, Default)]
struct GridRow {
    cells: [Option<Rank>; 4],
    format: Option<(u8, bool)>,
    links: u8,
    /// Whether the row holds something that must not become part of a longer indexable range.
    has_fixed_links: bool,
}

impl GridRow {
    fn accepts(&self, block: Footprint, links: u8, column: u32) -> bool {
        let links_fit = match block.role {
            Allocation::System | Allocation::Generated => self.links == 0,
            Allocation::TessFactor => self.links & !links == 0,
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
fn place(grid: &mut [GridRow], block: Footprint, from: GridPlace) -> Option<GridPlace> {
    let rows = from.row..=(grid.len() as u32).checked_sub(block.rows)?;
    let mut places =
        rows.flat_map(|row| (from.column..=4 - block.columns).map(move |column| GridPlace { row, column }));
    let found = places.find(|place| {
        (0..block.rows).all(|i| grid[(place.row + i) as usize].accepts(block, block.links(i), place.column))
    })?;
    for i in 0..block.rows {
        let row = &mut grid[(found.row + i) as usize];
        row.cells[found.column as usize..][..block.columns as usize].fill(Some(block.rank()));
        row.format = Some(block.format);
        row.links |= block.links(i);
        row.has_fixed_links |=
            matches!(block.role, Allocation::System | Allocation::Generated | Allocation::TessFactor);
    }
    Some(found)
}

/// The free space of one signature, or of one stream of it.
#[derive(Default)]
pub struct RegisterGrid {
    grid: [GridRow; ROWS as usize],
    distances: [GridRow; 2],
    /// The rows of `grid` that are set aside for `distances`.
    distance_rows: Vec<u32>,
}

impl RegisterGrid {
    pub fn pack(&mut self, block: Footprint) -> Option<GridPlace> {
        match block.role {
            Allocation::Distance => self.pack_distance(block),
            Allocation::TessFactor if block.rows > 1 => {
                place(&mut self.grid, block, GridPlace { row: 0, column: 3 })
            }
            _ => place(&mut self.grid, block, GridPlace::default()),
        }
    }

    /// Packs as `-pack-optimized` asks: not in the order given, but the most awkward first.
    pub fn pack_tightly(&mut self, blocks: &[Footprint]) -> Vec<Option<GridPlace>> {
        let turn = |block: Footprint| match block.role {
            Allocation::User | Allocation::System if block.columns == 4 => 0,
            Allocation::TessFactor if block.rows > 1 => 1,
            Allocation::User => 2,
            Allocation::Distance => 4,
            Allocation::Generated => 5,
            _ => 3,
        };
        let mut order: Vec<_> = blocks.iter().copied().enumerate().collect();
        tiny_sort::stable::sort_by_key(&mut order, |&(_, block)| {
            (turn(block), block.format.0, Reverse((block.rows, block.columns)))
        });
        let mut places = vec![None; blocks.len()];
        for run in
            order.chunk_by(|(_, a), (_, b)| a.role == Allocation::Distance && b.role == Allocation::Distance)
        {
            let (indices, run): (Vec<_>, Vec<_>) = run.iter().copied().unzip();
            let found = match run[0].role {
                Allocation::Distance => self.pack_distances_together(&run).unwrap_or_default(),
                _ => Vec::from_iter(self.pack(run[0])),
            };
            indices.into_iter().zip(found).for_each(|(index, place)| places[index] = Some(place));
        }
        places
    }

    /// Fits all the distances into the gaps of two rows, which are adjacent if one of them needs that.
    fn pack_distances_together(&mut self, blocks: &[Footprint]) -> Option<Vec<GridPlace>> {
        let place_all = |rows: &mut [GridRow]| -> Option<Vec<GridPlace>> {
            blocks.iter().map(|&block| place(rows, block, GridPlace::default())).collect()
        };
        if blocks.iter().any(|block| block.rows > 1) {
            let first = self.grid.windows(2).position(|pair| place_all(&mut pair.to_vec()).is_some())?;
            let places = place_all(&mut self.grid[first..first + 2])?;
            return Some(
                places.into_iter().map(|it| GridPlace { row: it.row + first as u32, ..it }).collect(),
            );
        }
        let inner = place_all(&mut self.distances)?;
        let mut starts = Vec::new();
        for row in self.distances {
            let Some(format) = row.format else { break };
            let columns = row.cells.iter().flatten().count() as u32;
            starts.push(place(
                &mut self.grid,
                Footprint { columns, format, ..blocks[0] },
                GridPlace::default(),
            )?);
        }
        let moved = |it: GridPlace| GridPlace {
            column: starts[it.row as usize].column + it.column,
            ..starts[it.row as usize]
        };
        Some(inner.into_iter().map(moved).collect())
    }

    fn pack_distance(&mut self, block: Footprint) -> Option<GridPlace> {
        let inner = place(&mut self.distances, block, GridPlace::default())?;
        let missing = (inner.row + block.rows).saturating_sub(self.distance_rows.len() as u32);
        if missing > 0 {
            let row = self.distance_rows.first().filter(|_| block.rows > 1).map_or(0, |first| first + 1);
            let first = place(
                &mut self.grid,
                Footprint { rows: missing, columns: 4, ..block },
                GridPlace { row, column: 0 },
            )?
            .row;
            self.distance_rows.extend(first..first + missing);
        }
        let is_contiguous = block.rows == 1 || self.distance_rows[0] + 1 == self.distance_rows[1];
        is_contiguous.then(|| GridPlace { row: self.distance_rows[inner.row as usize], column: inner.column })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Packs blocks given as role, rows, columns and interpolation mode.
    #[track_caller]
    fn check(blocks: &[(Allocation, u32, u32, u8)], expected: &[Option<(u32, u32)>]) {
        let mut packer = RegisterGrid::default();
        let pack = |&(role, rows, columns, mode)| {
            packer.pack(Footprint { role, rows, columns, format: (mode, false) })
        };
        let places: Vec<_> =
            blocks.iter().map(pack).map(|place| place.map(|it| (it.row, it.column))).collect();
        assert_eq!(places, expected);
    }

    #[test]
    fn later_elements_fill_gaps_of_their_own_mode() {
        let blocks = [
            (Allocation::User, 1, 3, 2),
            (Allocation::User, 1, 2, 2),
            (Allocation::User, 1, 1, 1),
            (Allocation::User, 1, 1, 2),
        ];
        check(&blocks, &[Some((0, 0)), Some((1, 0)), Some((2, 0)), Some((0, 3))]);
    }

    #[test]
    fn user_values_stay_left_of_system_values() {
        let blocks =
            [(Allocation::System, 1, 1, 1), (Allocation::User, 1, 1, 1), (Allocation::Generated, 1, 1, 1)];
        check(&blocks, &[Some((0, 0)), Some((1, 0)), Some((0, 1))]);
    }

    #[test]
    fn system_values_avoid_indexable_rows() {
        let blocks =
            [(Allocation::User, 2, 1, 1), (Allocation::System, 1, 1, 1), (Allocation::User, 2, 1, 1)];
        check(&blocks, &[Some((0, 0)), Some((2, 0)), Some((0, 1))]);
    }

    #[test]
    fn tessellation_factors_take_the_last_column() {
        let blocks = [
            (Allocation::TessFactor, 3, 1, 0),
            (Allocation::TessFactor, 1, 1, 0),
            (Allocation::User, 1, 3, 0),
        ];
        check(&blocks, &[Some((0, 3)), Some((3, 0)), Some((0, 0))]);
    }

    #[test]
    fn distances_have_two_rows_of_their_own() {
        let distance = |columns| (Allocation::Distance, 1, columns, 2);
        let blocks = [distance(3), (Allocation::User, 1, 1, 2), distance(2), distance(1), distance(3)];
        check(&blocks, &[Some((0, 0)), Some((1, 0)), Some((2, 0)), Some((0, 3)), None]);
    }

    #[test]
    fn tight_packing_starts_with_the_widest_and_puts_distances_in_gaps() {
        let blocks = [
            (Allocation::Distance, 1),
            (Allocation::User, 1),
            (Allocation::User, 2),
            (Allocation::System, 4),
        ]
        .map(|(role, columns)| Footprint { role, rows: 1, columns, format: (2, false) });
        let expected = [(1, 3), (1, 2), (1, 0), (0, 0)].map(|(row, column)| Some(GridPlace { row, column }));
        assert_eq!(RegisterGrid::default().pack_tightly(&blocks), expected);
    }

    #[test]
    fn there_are_32_rows() {
        check(
            &[(Allocation::User, 33, 1, 2), (Allocation::User, 32, 4, 2), (Allocation::User, 1, 1, 2)],
            &[None, Some((0, 0)), None],
        );
    }
}

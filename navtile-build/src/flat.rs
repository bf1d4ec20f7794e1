//! Bakes several sizes of a level that needs no voxels, with a source for each.

use navtile_core::{Area, Settings, Tile, TileCoord};

use crate::scratch::Scratch;
use crate::source::{NO_CELLS, PieceId, Source};
use crate::{BakeError, BakeOptions, Level};

/// A grid, outlines or a ready navmesh, laid out for one size. The methods are those of [`Source`].
pub(crate) trait FlatSource: Send + Sync + Sized {
    fn settings(&self) -> &Settings;

    fn coords(&self) -> impl Iterator<Item = TileCoord>;

    /// Adds the layers of the tile at `coord` to the scratch's builder, which has begun it.
    fn add_layers(&self, coord: TileCoord, scratch: &mut Scratch) -> Result<(), BakeError>;

    fn warnings(&self) -> Vec<String> {
        Vec::new()
    }

    fn why_empty(&self) -> BakeError;

    /// It takes all the sizes, since any of them may refuse a piece that the others accept.
    fn set_piece(
        _: &mut [Self],
        _: PieceId,
        _: Option<Level>,
    ) -> Result<Vec<TileCoord>, BakeError> {
        Err(BakeError::Edit("this kind of level has no pieces"))
    }

    fn set_cell(&mut self, _: [usize; 2], _: bool) -> Result<Vec<TileCoord>, BakeError> {
        Err(NO_CELLS)
    }

    fn set_cell_area(&mut self, _: [usize; 2], _: Area) -> Result<Vec<TileCoord>, BakeError> {
        Err(NO_CELLS)
    }
}

/// Gives every size the smallest of the tiles that they would choose alone.
pub(crate) fn share_tile_size<E>(
    sizes: &[BakeOptions],
    own_size: impl Fn(&BakeOptions) -> Result<f64, E>,
) -> Result<Vec<BakeOptions>, E> {
    if sizes.len() == 1 {
        return Ok(sizes.to_vec());
    }
    let own = sizes.iter().map(own_size).collect::<Result<Vec<_>, E>>()?;
    let least = own.iter().copied().fold(f64::INFINITY, f64::min);
    // A size whose own choice holds keeps its options, and so any warning about that choice.
    let shared = |(options, own): (&BakeOptions, f64)| BakeOptions {
        tile_size: if own == least { options.tile_size } else { Some(least) },
        ..*options
    };
    Ok(sizes.iter().zip(own).map(shared).collect())
}

/// All sizes have the same cells, so the first refuses an edit before any has changed.
fn edit_cells<S>(
    sizes: &mut [S],
    edit: impl FnMut(&mut S) -> Result<Vec<TileCoord>, BakeError>,
) -> Result<Vec<TileCoord>, BakeError> {
    Ok(sizes.iter_mut().map(edit).collect::<Result<Vec<_>, _>>()?.concat())
}

impl<S: FlatSource> Source for Vec<S> {
    fn settings(&self) -> Vec<Settings> {
        self.iter().map(|size| *size.settings()).collect()
    }

    fn coords(&self) -> Box<dyn Iterator<Item = TileCoord> + '_> {
        Box::new(self.iter().flat_map(S::coords))
    }

    fn bake(&self, coord: TileCoord, scratch: &mut Scratch) -> Result<Vec<Tile>, BakeError> {
        let bake = |size: &S| {
            scratch.build(size.settings(), coord, |scratch| size.add_layers(coord, scratch))
        };
        self.iter().map(bake).collect()
    }

    fn warnings(&self, size: usize) -> Vec<String> {
        self[size].warnings()
    }

    fn why_empty(&self, size: usize) -> BakeError {
        self[size].why_empty()
    }

    fn set_piece(&mut self, id: PieceId, to: Option<Level>) -> Result<Vec<TileCoord>, BakeError> {
        S::set_piece(self, id, to)
    }

    fn set_cell(&mut self, cell: [usize; 2], is_floor: bool) -> Result<Vec<TileCoord>, BakeError> {
        edit_cells(self, |size| size.set_cell(cell, is_floor))
    }

    fn set_cell_area(&mut self, cell: [usize; 2], area: Area) -> Result<Vec<TileCoord>, BakeError> {
        edit_cells(self, |size| size.set_cell_area(cell, area))
    }
}

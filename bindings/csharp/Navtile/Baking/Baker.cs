using System;
using static Navtile.Native;

namespace Navtile
{
    /// <summary>A level that is ready to bake, for one size of agent or several.</summary>
    public sealed unsafe class Baker : Handle
    {
        /// <summary>Prepares a copy of a level for baking.</summary>
        public Baker(Level level, BakeOptions? options = null) : base(Create(level, options ?? new BakeOptions())) { }

        /// <summary>Bakes the whole level on all cores, into a new mesh.</summary>
        public NavMesh Bake()
        {
            IntPtr made;
            return new NavMesh(Made(nt_baker_bake(this, &made), &made));
        }

        /// <summary>Bakes the whole level into a world file, which replaces any old one in one step.</summary>
        public void Write(string path, WriteOptions? options = null)
        {
            using var pins = new Pins();
            var raw = (options ?? new WriteOptions()).Pin(pins);
            Check(nt_baker_write(this, Utf8(path, nameof(path)), &raw));
        }

        /// <summary>Lists what baking has doubted or left out for one size.</summary>
        public string[] Warnings(int size = 0) =>
            Lists.Lines((text, capacity, count) => nt_baker_warnings(this, Size(size, nameof(size)), text, capacity, count));

        /// <summary>Adds geometry of the level's own kind.</summary>
        public PieceId AddPiece(Level piece)
        {
            PieceId id;
            Check(nt_baker_add_piece(this, piece, &id));
            return id;
        }

        /// <summary>Gives a piece another place or shape.</summary>
        public void MovePiece(PieceId id, Level piece) => Check(nt_baker_move_piece(this, id, piece));

        /// <summary>Takes a piece out of the level.</summary>
        public void RemovePiece(PieceId id) => Check(nt_baker_remove_piece(this, id));

        /// <summary>Makes a cell of a grid floor or blocked.</summary>
        public void SetCell(int x, int z, bool isFloor) =>
            Check(nt_baker_set_cell(this, Size(x, nameof(x)), Size(z, nameof(z)), isFloor));

        /// <summary>Gives a cell of a grid another area.</summary>
        public void SetCellArea(int x, int z, byte area) =>
            Check(nt_baker_set_cell_area(this, Size(x, nameof(x)), Size(z, nameof(z)), area));

        /// <summary>Bakes the tiles that edits have touched, for <see cref="NavMesh.RebakeTiles"/>.</summary>
        public Tiles Rebake()
        {
            IntPtr made;
            return new Tiles(Made(nt_baker_rebake(this, &made), &made));
        }

        /// <summary>Forgets which tiles edits have touched, as when a restored save already holds them.</summary>
        public void ClearStale() => Check(nt_baker_clear_stale(this));

        private static IntPtr Create(Level level, BakeOptions options)
        {
            using var pins = new Pins();
            var raw = options.Pin(pins);
            IntPtr made;
            return Made(nt_baker_create(level, &raw, &made), &made);
        }

        private protected override void Destroy() => nt_baker_destroy(handle);
    }

    /// <summary>Tiles on their way into a mesh or a world file, for every size.</summary>
    public sealed class Tiles : Handle
    {
        internal Tiles(IntPtr made) : base(made) { }

        private protected override void Destroy() => nt_tiles_destroy(handle);
    }
}

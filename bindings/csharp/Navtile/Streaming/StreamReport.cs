using System;

namespace Navtile
{
    /// <summary>A tile that could not be loaded. It is not tried again while it stays in range.</summary>
    public readonly struct LoadFailure
    {
        internal unsafe LoadFailure(NtLoadFailure raw)
        {
            Tile = raw.tile;
            Message = Native.Text(raw.message);
        }

        /// <summary>The tile.</summary>
        public TileCoord Tile { get; }

        /// <summary>The cause.</summary>
        public string Message { get; }
    }

    /// <summary>What an update did. The streamer's next update overwrites its spans.</summary>
    public ref struct StreamReport
    {
        /// <summary>The tiles that came into the mesh.</summary>
        public ReadOnlySpan<TileCoord> Loaded { get; internal set; }

        /// <summary>The tiles that left it.</summary>
        public ReadOnlySpan<TileCoord> Unloaded { get; internal set; }

        /// <summary>The tiles that could not be loaded.</summary>
        public ReadOnlySpan<LoadFailure> Failed { get; internal set; }

        /// <summary>How many wanted tiles have yet to come.</summary>
        public int Pending { get; internal set; }

        /// <summary>The bytes that count against the budget now.</summary>
        public long Memory { get; internal set; }

        /// <summary>Whether the next wanted tile does not fit in the budget.</summary>
        public bool IsFull { get; internal set; }
    }
}

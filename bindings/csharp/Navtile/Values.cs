using System;
using System.Numerics;
using static Navtile.Native;

namespace Navtile
{
    public partial struct Vec3
    {
        /// <summary>Makes a vector.</summary>
        public Vec3(double x, double y, double z)
        {
            X = x;
            Y = y;
            Z = z;
        }

        /// <summary>Widens a vector of floats.</summary>
        public static implicit operator Vec3(Vector3 vector) => new(vector.X, vector.Y, vector.Z);

        /// <summary>Rounds a vector to floats.</summary>
        public static explicit operator Vector3(Vec3 vector) => new((float)vector.X, (float)vector.Y, (float)vector.Z);

        /// <inheritdoc/>
        public override readonly string ToString() => FormattableString.Invariant($"({X}, {Y}, {Z})");
    }

    public partial struct Vec2
    {
        /// <summary>Makes a position in plan.</summary>
        public Vec2(double x, double z)
        {
            X = x;
            Z = z;
        }

        /// <inheritdoc/>
        public override readonly string ToString() => FormattableString.Invariant($"({X}, {Z})");
    }

    public partial struct TileCoord
    {
        /// <summary>Names the tile in a column and a row.</summary>
        public TileCoord(int x, int z)
        {
            X = x;
            Z = z;
        }

        /// <inheritdoc/>
        public override readonly string ToString() => FormattableString.Invariant($"({X}, {Z})");
    }

    public partial struct AgentSize
    {
        /// <summary>A person, in metres.</summary>
        public static AgentSize Person => nt_default_agent_size();
    }
}

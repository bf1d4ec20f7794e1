using System;

namespace Navtile
{
    /// <summary>What a ray met.</summary>
    public unsafe struct Raycast
    {
        internal NtRay Raw;
        internal Loan Loan;

        /// <summary>How much of the segment is clear, from 0 to 1.</summary>
        public readonly double Share => Raw.share;

        /// <summary>What stopped it.</summary>
        public readonly Hit Hit => Raw.hit;

        /// <summary>The polygons that it crossed. It throws once the query has been used again.</summary>
        public readonly ReadOnlySpan<PolygonId> Polygons =>
            Loan.Owner.Polygons.CopyOnce(Raw.polygons.ids, Raw.polygons.count, Loan);
    }

    /// <summary>Where a slide ended.</summary>
    public unsafe struct Slide
    {
        internal NtSlide Raw;
        internal Loan Loan;

        /// <summary>The target, if nothing was in the way.</summary>
        public readonly Location End => Raw.end;

        /// <summary>The last wall that it met.</summary>
        public readonly Hit Hit => Raw.hit;

        /// <summary>The polygons that it crossed. It throws once the query has been used again.</summary>
        public readonly ReadOnlySpan<PolygonId> Polygons =>
            Loan.Owner.Polygons.CopyOnce(Raw.polygons.ids, Raw.polygons.count, Loan);
    }
}

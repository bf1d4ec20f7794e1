using System.Collections.Generic;
using System.Linq;

namespace Navtile
{
    public sealed unsafe partial class ReadOptions
    {
        /// <summary>The names of the parts to leave out.</summary>
        public string[]? Exclude { get; set; }

        /// <summary>If there are any, the names of the only parts to take.</summary>
        public string[]? Only { get; set; }

        /// <summary>The areas of named parts, materials or layers.</summary>
        public Dictionary<string, byte> Areas { get; } = new();

        internal NtReadOptions Pin(Pins pins)
        {
            var areas = Areas.Select(pair => new NtNamedArea { name = pins.Pin(pair.Key, nameof(Areas)), area = pair.Value });
            var raw = Raw;
            raw.exclude = pins.Pin(Exclude, nameof(Exclude), out raw.exclude_count);
            raw.only = pins.Pin(Only, nameof(Only), out raw.only_count);
            raw.areas = pins.Pin(areas.ToArray(), out raw.area_count);
            return raw;
        }
    }

    public sealed unsafe partial class BakeOptions
    {
        /// <summary>Several sizes of agent, in place of the radius, the height, the climb and the slope.</summary>
        public AgentSize[]? Sizes { get; set; }

        /// <summary>The areas of steep floor, up to 8.</summary>
        public SlopeArea[]? SlopeAreas { get; set; }

        internal NtBakeOptions Pin(Pins pins)
        {
            var raw = Raw;
            raw.sizes = pins.Pin(Sizes, out raw.size_count);
            raw.slope_areas = pins.Pin(SlopeAreas, out raw.slope_area_count);
            return raw;
        }
    }

    public sealed unsafe partial class WriteOptions
    {
        /// <summary>Off-mesh links to store.</summary>
        public Link[]? Links { get; set; }

        /// <summary>If there are any points here, only the floor that they reach is kept.</summary>
        public Vec3[]? Keep { get; set; }

        internal NtWriteOptions Pin(Pins pins)
        {
            var raw = Raw;
            raw.links = pins.Pin(Links, out raw.link_count);
            raw.keep = pins.Pin(Keep, out raw.keep_count);
            return raw;
        }
    }
}

using static Navtile.Native;

namespace Navtile
{
    /// <summary>Facts about the native library.</summary>
    public static unsafe class Library
    {
        /// <summary>In an option whose comment allows it, leaves the choice to navtile.</summary>
        public const double Auto = -1;

        /// <summary>The version of the native library, which must be that of this package.</summary>
        public static string Version => Text(nt_version());
    }
}

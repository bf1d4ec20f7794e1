using System;

namespace Navtile
{
    /// <summary>The native library refused a call. The message names the cause.</summary>
    public sealed class NavtileException : Exception
    {
        internal NavtileException(Status status, string message) : base(message) => Status = status;

        /// <summary>The kind of failure.</summary>
        public Status Status { get; }
    }
}

using System;

namespace Navtile
{
    /// <summary>Tells whether the native memory that a result points into is still that result's.</summary>
    internal readonly struct Loan
    {
        private readonly Searcher? owner;
        private readonly long version;

        public Loan(Searcher owner)
        {
            this.owner = owner;
            version = owner.Version;
        }

        /// <summary>The handle that lent the result. It throws if the result has expired.</summary>
        public Searcher Owner
        {
            get
            {
                if (owner == null || owner.Version != version || owner.IsClosed)
                {
                    Refuse();
                }
                return owner!;
            }
        }

        private void Refuse()
        {
            if (owner == null)
            {
                throw new InvalidOperationException("The result is empty: no call has found it.");
            }
            string name = owner.GetType().Name;
            throw owner.IsClosed
                ? new ObjectDisposedException(name)
                : new InvalidOperationException($"The result has expired, because its {name} has been used again.");
        }
    }
}

using System;
using System.Linq;

namespace Navtile.Tests
{
    /// <summary>Runs every public method of the classes whose names end in Tests. It needs no package but ours.</summary>
    internal static class Program
    {
        private static int Main(string[] arguments)
        {
            Checks.DetourSet = arguments[0];
            var tests = typeof(Program).Assembly.GetTypes()
                .Where(type => type.Name.EndsWith("Tests", StringComparison.Ordinal))
                .SelectMany(type => type.GetMethods().Where(method => method.IsStatic)).ToArray();
            int failures = 0;
            foreach (var test in tests)
            {
                try
                {
                    test.Invoke(null, null);
                }
                catch (System.Reflection.TargetInvocationException error)
                {
                    Console.WriteLine($"{test.Name}: {error.InnerException}");
                    failures++;
                }
            }
            Console.WriteLine($"{failures} of {tests.Length} tests failed");
            return failures == 0 && tests.Length > 0 ? 0 : 1;
        }
    }
}

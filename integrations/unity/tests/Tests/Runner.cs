using System;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Reflection;
using UnityEngine;

namespace Voxlight.Tests
{
    /// <summary>Marks a static method with no parameters as a test.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    sealed class TestAttribute : Attribute { }

    static class Runner
    {
        /// <summary>The freshly generated bindings, kernels and includes.</summary>
        public static string Generated;

        /// <summary>The tests' own shaders.</summary>
        public static string Shaders;

        /// <summary>Takes the first of those folders, the package's, and words of which a test's name must hold one.</summary>
        static int Main(string[] arguments)
        {
            (Generated, Shaders) = (arguments[0], Path.Combine(arguments[1], "../tests/Shaders"));
            StandIn.ResourceFolders.Add(Path.Combine(Generated, "Resources"));
            StandIn.ResourceFolders.AddRange(Directory.GetDirectories(arguments[1], "Resources", SearchOption.AllDirectories));
            StandIn.IncludeFolders.Add(Generated);
            StandIn.IncludeFolders.AddRange(Directory.GetDirectories(arguments[1], "*", SearchOption.AllDirectories));
            StandIn.IncludeFolders.Add(Path.Combine(arguments[1], "../Declarations/Shaders"));
            MethodInfo[] tests = typeof(Runner).Assembly.GetTypes()
                .SelectMany(type => type.GetMethods(BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic))
                .Where(method => method.IsDefined(typeof(TestAttribute)))
                .Where(method => arguments.Length == 2 || arguments[2..].Any(Name(method).Contains))
                .OrderBy(Name).ToArray();
            int failed = tests.Count(test => !Passes(test));
            Console.WriteLine($"{tests.Length - failed} passed, {failed} failed");
            return failed == 0 && tests.Length > 0 ? 0 : 1;
        }

        static string Name(MethodInfo test) => $"{test.DeclaringType.Name}.{test.Name}";

        static bool Passes(MethodInfo test)
        {
            var clock = Stopwatch.StartNew();
            try
            {
                test.Invoke(null, BindingFlags.DoNotWrapExceptions, null, null, null);
                StandIn.EndFrame();
                Console.WriteLine($"ok     {Name(test)} ({clock.Elapsed.TotalSeconds:F1} s)");
                return true;
            }
            catch (Exception failure)
            {
                Console.WriteLine($"FAILED {Name(test)}: {failure}");
                return false;
            }
        }
    }

    static class Assert
    {
        public static void That(bool holds, [System.Runtime.CompilerServices.CallerArgumentExpression(nameof(holds))] string claim = "")
        {
            if (!holds) throw new Exception($"it is false that {claim}");
        }

        public static void Near(double value, double expected, double within) =>
            That(Math.Abs(value - expected) <= within, $"{value} is within {within} of {expected}");

        /// <summary>Prints a measured error, and holds it to a limit.</summary>
        public static void AtMost(string what, double value, double limit)
        {
            Console.WriteLine($"       {what}: {value:G3}");
            That(value <= limit, $"{what} is at most {limit}");
        }

        public static void Throws<T>(string words, Action action) where T : Exception
        {
            try
            {
                action();
            }
            catch (T failure) when (failure.Message.Contains(words))
            {
                return;
            }
            throw new Exception($"nothing said \"{words}\"");
        }
    }
}

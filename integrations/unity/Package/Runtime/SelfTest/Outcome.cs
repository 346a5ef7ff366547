namespace Voxlight
{
    /// <summary>How a check of the <see cref="SelfTest"/> ended.</summary>
    public enum Verdict
    {
        Passed,
        Failed,
        /// <summary>This device or project gave it nothing to try.</summary>
        Skipped,
    }

    /// <summary>A verdict, with what was measured or what went wrong.</summary>
    public readonly struct Outcome
    {
        public readonly Verdict Verdict;
        public readonly string Report;

        Outcome(Verdict verdict, string report) => (Verdict, Report) = (verdict, report);

        internal static Outcome Of(bool passed, string report) => new Outcome(passed ? Verdict.Passed : Verdict.Failed, report);

        internal static Outcome Failed(string report) => Of(false, report);

        internal static Outcome Skipped(string reason) => new Outcome(Verdict.Skipped, reason);

        public override string ToString() => $"{Verdict}: {Report}";
    }
}

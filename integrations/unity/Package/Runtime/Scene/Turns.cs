namespace Voxlight
{
    /// <summary>Spreads checks for rare changes over frames.</summary>
    struct Turns
    {
        /// <summary>Everything has a turn once in this many frames.</summary>
        public const int Period = 8;

        int turn;

        public void Advance() => turn = (turn + 1) % Period;

        public bool Includes(int index) => index % Period == turn;
    }
}

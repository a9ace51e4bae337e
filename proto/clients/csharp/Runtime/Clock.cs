using System;
using System.Diagnostics;

namespace Foliot
{
    /// <summary>
    /// Keeps time with the server, from when its frames arrive. All times are seconds.
    /// docs/clients.md gives the rules, which every library follows.
    /// </summary>
    public sealed class Clock
    {
        const double MaxJitter = 0.25; // More delay than this would hurt more than a stutter does.
        const double Pause = 0.5; // A frame that is this late means that the world had stopped.

        double tickTime = 1, frameTime = 1;
        // When tick 0 would have arrived, had it come as quickly as the quickest frames do.
        double origin;
        double arrivedAt;
        long epoch = -1;

        internal static double Now => (double)Stopwatch.GetTimestamp() / Stopwatch.Frequency;

        /// <summary>The smoothed round trip; 0 until a ping has been answered.</summary>
        public double RoundTrip { get; private set; }
        /// <summary>How late frames have recently been, at worst.</summary>
        public double Jitter { get; private set; }
        /// <summary>How far the picture should trail the newest frame, so that it seldom has to wait for one.</summary>
        public double Delay => frameTime + Math.Max(frameTime, 1.5 * Jitter);
        /// <summary>How many ticks ahead of ServerTick to stamp an input, so that it arrives in time.</summary>
        public long Lead => (long)Math.Ceiling((RoundTrip / 2 + Jitter) / tickTime) + 1;

        /// <summary>The tick that the server is at, with a fraction. It stops soon after frames do.</summary>
        public double ServerTick => arrivedAt == 0
            ? 0
            : (Math.Min(Now, arrivedAt + frameTime + Pause) - origin + RoundTrip / 2) / tickTime;

        internal void SetRates(double tickRate, double frameRate)
        {
            tickTime = 1 / Math.Max(tickRate, 1);
            frameTime = frameRate > 0 ? Math.Max(1 / frameRate, tickTime) : tickTime;
            epoch = -1;
        }

        internal void NoteRoundTrip(double time)
        {
            RoundTrip += RoundTrip > 0 ? (time - RoundTrip) / 4 : time;
        }

        internal void NoteFrame(World frame, double now)
        {
            double late = now - frame.Tick * tickTime - origin, seconds = now - arrivedAt;
            if (frame.Epoch != epoch || late > Pause)
            {
                origin += late;
            }
            else
            {
                Jitter = Math.Max(Jitter * Math.Max(0, 1 - seconds / 4), Math.Min(late, MaxJitter));
                origin += late < 0 ? late : late * Math.Min(1, seconds / 2);
            }
            epoch = frame.Epoch;
            arrivedAt = now;
        }
    }
}

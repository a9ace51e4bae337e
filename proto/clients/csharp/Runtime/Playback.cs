using System;
using System.Collections.Generic;
using System.Linq;

namespace Foliot
{
    /// <summary>Plays frames back at an even pace, however unevenly they arrive.</summary>
    public sealed class Playback
    {
        const int FramesKept = 64;

        readonly List<World> frames = new List<World>();
        /// <summary>Events that the picture has yet to reach.</summary>
        readonly Queue<GameEvent> events = new Queue<GameEvent>();
        World shown = World.Empty;
        long lastEvent;
        double tick;

        /// <summary>An entity is in the picture for the first time.</summary>
        public event Action<Entity> Appeared;
        /// <summary>An entity is no longer in it. The bool is true if it died, and did not just leave the view.</summary>
        public event Action<Entity, bool> Vanished;
        /// <summary>The picture has reached the tick of an event.</summary>
        public event Action<GameEvent> Effect;

        public void Add(World frame)
        {
            if (frames.RemoveAll(old => !old.IsLike(frame)) > 0)
            {
                events.Clear();
                lastEvent = 0;
            }
            frames.RemoveAll(old => old.Tick >= frame.Tick);
            if (frames.Count == 0) tick = frame.Tick;
            frames.Add(frame);
            // A frame may come again after resuming.
            foreach (GameEvent added in frame.Events.Where(each => each.Number > lastEvent))
            {
                events.Enqueue(added);
                lastEvent = added.Number;
            }
            if (frames.Count <= FramesKept) return;
            while (events.Count > 0 && events.Peek().Tick <= frames[0].Tick) events.Dequeue();
            frames.RemoveAt(0);
        }

        /// <summary>Moves on by some seconds, keeping about <c>delay</c> seconds behind the newest frame.</summary>
        public World Sample(double seconds, double tickRate, double delay)
        {
            if (frames.Count == 0) return World.Empty;
            // It runs faster when it trails by more than the delay, and slower when by less. It never
            // stops, so it reaches the last tick of a world that has been paused.
            double newest = frames[frames.Count - 1].Tick;
            double speed = 0.8 + 0.2 * (newest - tick) / (delay * tickRate);
            double wanted = delay > 0 ? tick + Math.Max(seconds, 0) * tickRate * speed : newest;
            tick = Math.Min(Math.Max(wanted, frames[0].Tick), newest);

            int at = frames.FindLastIndex(frame => frame.Tick <= tick);
            World sample = at + 1 < frames.Count ? frames[at].Toward(frames[at + 1], tick) : frames[at];
            if (frames[at] != shown) Show(frames[at]);
            while (events.Count > 0 && events.Peek().Tick <= tick)
            {
                GameEvent reached = events.Dequeue();
                Effect?.Invoke(reached);
            }
            return sample;
        }

        void Show(World now)
        {
            World before = shown;
            shown = now;
            bool isCut = !now.IsLike(before); // Ids mean other entities in another epoch.
            var died = new HashSet<long>(frames
                .Where(frame => !isCut && frame.Tick > before.Tick && frame.Tick <= now.Tick)
                .SelectMany(frame => frame.Died.Items, (frame, id) => id.Integer));
            foreach (Entity entity in before.Entities)
            {
                if (isCut || now.Find(entity.Id) == null) Vanished?.Invoke(entity, died.Contains(entity.Id));
            }
            foreach (Entity entity in now.Entities)
            {
                if (isCut || before.Find(entity.Id) == null) Appeared?.Invoke(entity);
            }
        }
    }
}

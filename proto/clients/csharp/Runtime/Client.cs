using System;
using System.Collections.Generic;

namespace Foliot
{
    public enum Status { Connecting, Open, Reconnecting, Closed }

    /// <summary>The first seven go into the protocol's hello, and any may be left out.</summary>
    public sealed class Options
    {
        /// <summary>"player", "spectator" or "operator".</summary>
        public string Role = "player";
        public string Name, Room, Token;
        /// <summary>An earlier client's <c>Welcome["resume"]</c>, to carry on as its player.</summary>
        public string Resume;
        /// <summary>Frames a second; 0 for every tick.</summary>
        public int Rate;
        /// <summary>"all", or a Dictionary with a "zone", a "radius" or a "center".</summary>
        public object View;

        /// <summary>Seconds to keep trying after a dropped connection. With 0 it never reconnects.</summary>
        public double Patience = 60;
        /// <summary>Seconds without a message after which the link is dead; 0 for never.</summary>
        public double Silence = 4;
        /// <summary>Seconds by which Sample trails the newest frame. By default it adapts to the link.</summary>
        public double? Delay;
        /// <summary>Runs the player's own entity ahead, if the game allows it and libfoliot is there.</summary>
        public bool Predict;
    }

    /// <summary>
    /// A connection that keeps its world up to date, and comes back after a drop. Call Poll and then
    /// Sample once for each drawn frame. Every callback runs inside one of the two, on that thread.
    /// </summary>
    public sealed class Client : IDisposable
    {
        const int LeaveMilliseconds = 250;

        readonly Uri url;
        readonly Options options;
        readonly Decoder decoder = new Decoder();
        readonly Playback playback = new Playback();
        readonly Dictionary<string, (object Value, long Seq)> held = new Dictionary<string, (object, long)>();
        readonly Random random = new Random();
        Link link;
        Pulse pulse;
        string resume;
        long seq;
        bool isFresh; // No frame has come since the last welcome.
        FoliotException refusal; // The last message, if it was an error that ends the game.
        double droppedAt, retryAt;

        /// <summary>Starts to connect to a tcp://, ws:// or wss:// address, and returns at once.</summary>
        public Client(string url, Options options = null)
        {
            this.url = new Uri(url);
            this.options = options ?? new Options();
            resume = this.options.Resume;
            Dial();
        }

        /// <summary>First, after resuming, and after a reload.</summary>
        public event Action<Value> Welcomed;
        public event Action<World> FrameArrived;
        /// <summary>Each event of the game, as its frame arrives.</summary>
        public event Action<GameEvent> EventArrived;
        /// <summary>Every message, such as the reply to an operator's request.</summary>
        public event Action<Value> MessageArrived;
        public event Action<Status> StatusChanged;
        /// <summary>A refusal, or why the client closed.</summary>
        public event Action<FoliotException> Error;

        /// <summary>An entity is in a sample for the first time.</summary>
        public event Action<Entity> Appeared
        {
            add { playback.Appeared += value; }
            remove { playback.Appeared -= value; }
        }

        /// <summary>An entity is no longer in it. The bool is true if it died, and did not just leave the view.</summary>
        public event Action<Entity, bool> Vanished
        {
            add { playback.Vanished += value; }
            remove { playback.Vanished -= value; }
        }

        /// <summary>A sample has reached the tick of an event.</summary>
        public event Action<GameEvent> Effect
        {
            add { playback.Effect += value; }
            remove { playback.Effect -= value; }
        }

        public Status Status { get; private set; }
        /// <summary>Why it closed, unless it was told to.</summary>
        public FoliotException Failure { get; private set; }
        /// <summary>"running", or what the latest "room" message said, such as "paused".</summary>
        public string RoomState { get; private set; } = "running";
        public Value Welcome { get; private set; }
        public Value Game => Welcome["game"];
        /// <summary>The world as of the newest frame.</summary>
        public World World => decoder.World;
        public Clock Clock { get; } = new Clock();
        /// <summary>With Options.Predict, it has the predicted entity's fields.</summary>
        public Predictor Predictor { get; } = new Predictor();

        /// <summary>Null while there are no ticks to run ahead of.</summary>
        Predictor LivePredictor => Status == Status.Open && RoomState == "running" ? Predictor : null;

        /// <summary>Takes what has arrived and sends what is due. It never waits.</summary>
        public void Poll()
        {
            for (byte[] bytes; (bytes = link?.Receive()) != null;) Hear(bytes);
            if (link == null)
            {
                if (Status == Status.Reconnecting && Clock.Now >= retryAt) Dial();
                return;
            }
            pulse.SendWhatIsDue();
            bool isSilent = Status != Status.Connecting && options.Silence > 0 && pulse.SilentBeats > options.Silence;
            string problem = link.Problem ?? (isSilent ? "the server has stopped answering" : null);
            if (problem != null) Recover(problem);
        }

        /// <summary>The world to draw, some seconds after the last one drawn. Options.Predict moves the player ahead.</summary>
        public World Sample(double seconds)
        {
            World picture = playback.Sample(seconds, Welcome["tick_rate"].Number, options.Delay ?? Clock.Delay);
            return LivePredictor?.Apply(picture, seconds, Clock.ServerTick + Clock.Lead) ?? picture;
        }

        /// <summary>
        /// Sets a held input. It is sent when it changes, and again whenever the server may have forgotten
        /// it. Returns the seq that <c>World.Ack</c> reaches once it has been applied.
        /// </summary>
        public long Set(string name, Vec vec) => Hold(name, vec);
        public long Set(string name, double number) => Hold(name, number);
        public long Set(string name, bool truth) => Hold(name, truth);

        /// <summary>Sends a signal. One that is sent while reconnecting is dropped, since it would come late.</summary>
        public long Signal(string name, double value = 0, Vec? vector = null, string label = null, long? tick = null) =>
            SendInput(new Dictionary<string, object>
            {
                ["signal"] = name, ["value"] = value, ["vector"] = vector, ["label"] = label,
                ["tick"] = tick ?? Predictor.Signal(seq + 1, name, label, value, vector ?? default(Vec)),
            });

        /// <summary>Sends any message, if the client is open.</summary>
        public void Send(Dictionary<string, object> message)
        {
            if (Status == Status.Open) Transmit(message);
        }

        /// <summary>Gives up the player's place at once, and closes. After Dispose it is kept for a while.</summary>
        public void Leave()
        {
            Send(new Dictionary<string, object> { ["type"] = "leave" });
            link?.Close(LeaveMilliseconds);
            Stop(null);
        }

        public void Dispose() => Stop(null);

        void Transmit(Dictionary<string, object> message) =>
            link.Send(MessageWriter.Write(message, (int)Game["dimensions"].Integer));

        long SendInput(Dictionary<string, object> keys)
        {
            keys["type"] = "input";
            keys["seq"] = ++seq;
            Send(keys);
            return seq;
        }

        long Hold(string name, object value)
        {
            if (!held.TryGetValue(name, out var old) || !old.Value.Equals(value)) held[name] = (value, SendHeld(name, value));
            return held[name].Seq;
        }

        long SendHeld(string name, object value) =>
            SendInput(new Dictionary<string, object>
            {
                ["set"] = new Dictionary<string, object> { [name] = value },
                ["tick"] = Predictor.Set(seq + 1, name, value),
            });

        void Dial()
        {
            link = Link.Open(url);
            pulse = new Pulse(link, Clock, Transmit);
            Transmit(new Dictionary<string, object>
            {
                ["type"] = "hello", ["protocol"] = 1, ["encoding"] = "packed", ["receipts"] = true, ["notices"] = true,
                ["role"] = options.Role, ["name"] = options.Name, ["room"] = options.Room, ["token"] = options.Token,
                ["resume"] = resume, ["rate"] = options.Rate > 0 ? (object)options.Rate : null, ["view"] = options.View,
                ["predict"] = options.Predict && Predictor.IsAvailable,
            });
        }

        void Hear(byte[] bytes)
        {
            World before = World;
            Value message;
            try
            {
                message = decoder.Read(bytes);
            }
            catch (FoliotException damage)
            {
                Stop(damage);
                return;
            }
            refusal = null;
            pulse.Hear(message);
            switch (message["type"].Text)
            {
                case "welcome": HearWelcome(message); break;
                case "frame": HearFrame(message, before); break;
                case "error": HearError(message); break;
                case "room": RoomState = message["state"].Text; break;
            }
            MessageArrived?.Invoke(message);
        }

        void HearWelcome(Value welcome)
        {
            Welcome = welcome;
            resume = welcome["resume"].Text ?? resume;
            isFresh = true;
            Predictor.Restart(welcome["predict"].Raw as byte[]);
            Clock.SetRates(welcome["tick_rate"].Number, options.Rate);
            if (Status != Status.Open) RoomState = "running"; // A notice follows if it is not.
            Become(Status.Open);
            Welcomed?.Invoke(welcome);
        }

        void HearFrame(Value frame, World before)
        {
            Predictor.Confirm(frame["predict"].Raw as byte[]);
            World world = World;
            seq = Math.Max(seq, world.Ack); // An earlier client's, after Options.Resume.
            if (world.You != 0 && (isFresh || world.You != before.You || world.Epoch != before.Epoch))
            {
                // One a message, so that a bad one spoils no other. A reload may have taken some away.
                foreach (var input in held)
                {
                    if (Game["inputs"].Has(input.Key)) SendHeld(input.Key, input.Value.Value);
                }
            }
            isFresh = false;
            Clock.NoteFrame(world, Clock.Now);
            playback.Add(world);
            FrameArrived?.Invoke(world);
            foreach (GameEvent arrived in world.Events) EventArrived?.Invoke(arrived);
        }

        void HearError(Value message)
        {
            var error = new FoliotException(message["code"].Text, message["message"].Text);
            bool isPassing = !message["id"].IsNull || error.Code == "bad_input" || error.Code == "failed" ||
                error.Code == "timeout";
            refusal = isPassing ? null : error;
            Error?.Invoke(error);
        }

        void Recover(string problem)
        {
            double now = Clock.Now;
            if (Status == Status.Open) droppedAt = now;
            if (refusal != null || Status == Status.Connecting || now - droppedAt >= options.Patience)
            {
                Stop(refusal ?? new FoliotException("disconnected", problem));
                return;
            }
            HangUp();
            // Spread out, so that a server's clients do not all come back in the same instant.
            retryAt = now + Math.Min(0.05 + (now - droppedAt) / 2, 2) * (0.5 + random.NextDouble());
            Become(Status.Reconnecting);
        }

        void HangUp()
        {
            link?.Close();
            link = null;
        }

        void Stop(FoliotException failure)
        {
            if (Status == Status.Closed) return;
            HangUp();
            Predictor.Restart(null);
            Failure = failure;
            Become(Status.Closed);
            if (failure != null && failure != refusal) Error?.Invoke(failure);
        }

        void Become(Status status)
        {
            if (Status == status) return;
            Status = status;
            StatusChanged?.Invoke(status);
        }
    }
}

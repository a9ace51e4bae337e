using System.Linq;

namespace Foliot
{
    /// <summary>Rebuilds the server's world from its messages. It does no I/O, so it suits any transport.</summary>
    public sealed class Decoder
    {
        Shape[] shapes;
        long tickRate;
        bool needsFullFrame = true;

        /// <summary>The world as of the newest frame.</summary>
        public World World { get; private set; } = World.Empty;

        /// <summary>
        /// Reads one message of the packed encoding, without its length. A damaged one throws a
        /// FoliotException, and changes nothing.
        /// </summary>
        public Value Read(byte[] bytes)
        {
            Value message = MessageReader.Read(bytes);
            string type = message["type"].Text ?? throw FoliotException.Damaged();
            // An operator's welcome has no game.
            if (type == "welcome" && message.Has("layout")) ReadLayout(message);
            if (type == "frame") ReadFrame(message);
            return message;
        }

        void ReadLayout(Value welcome)
        {
            Value layout = welcome["layout"];
            Shape[] read = layout["tables"].Items.Select(table => new Shape(table, layout)).ToArray();
            if (welcome["tick_rate"].Integer < 1 || read.Length < Shape.FirstKind ||
                read.Skip(Shape.FirstKind).Any(kind => kind.Position == null))
            {
                throw FoliotException.Damaged();
            }
            shapes = read;
            tickRate = welcome["tick_rate"].Integer;
            needsFullFrame = true;
        }

        void ReadFrame(Value frame)
        {
            bool isFull = frame["full"].Bool;
            if (shapes == null || (needsFullFrame && !isFull)) throw FoliotException.Damaged();
            var reader = new PackedReader(frame["data"].Raw as byte[], tickRate);
            World old = World;
            World = new World
            {
                Tables = shapes.Select((shape, i) => reader.ReadTable(shape, isFull ? null : old.Tables[i])).ToArray(),
                Epoch = frame["epoch"].Integer,
                Tick = frame["tick"].Number,
                You = frame.Has("you") ? frame["you"].Integer : old.You,
                Ack = frame.Has("ack") ? frame["ack"].Integer : old.Ack,
                Died = frame["died"],
                Personal = isFull || frame.Has("personal") ? frame["personal"] : old.Personal,
            };
            needsFullFrame = false;
        }
    }
}

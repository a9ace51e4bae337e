using System;
using System.Collections.Generic;
using System.Linq;

namespace Foliot
{
    /// <summary>An entity at one moment.</summary>
    public readonly struct Entity
    {
        public readonly Row Fields;
        /// <summary>Interpolated, in a world that came from Sample.</summary>
        public readonly Vec Position;

        internal Entity(Row fields, Vec position)
        {
            Fields = fields;
            Position = position;
        }

        public long Id => Fields.Table.Columns[0][Fields.Index];
        public string Kind => Fields.Table.Shape.Name;
        /// <summary>Null for none.</summary>
        public string Zone => Fields.Name(Fields.Table.Shape.Zone);
        /// <summary>Multiply it by the field "pace" for the true velocity.</summary>
        public Vec Velocity => Fields.Vec(Fields.Table.Shape.Velocity);
        /// <summary>Any field, such as "health", "states.stalker" or "vars.mana".</summary>
        public Value this[string path] => Fields[path];

        internal long TeleportedAt => Fields.Cell(Fields.Table.Shape.TeleportedAt);
    }

    /// <summary>Something that the game emitted.</summary>
    public readonly struct GameEvent
    {
        public readonly Row Fields;
        /// <summary>When it happened. From a version 1 server, the tick of its frame.</summary>
        public readonly long Tick;

        internal GameEvent(Row fields, long frameTick)
        {
            Fields = fields;
            Field tick = fields.Table.Shape.Find("tick");
            Tick = tick != null ? fields.Cell(tick) : frameTick;
        }

        public long Number => Fields["number"].Integer;
        public string Name => Fields["name"].Text;
        /// <summary>The id of the entity that emitted it, or 0.</summary>
        public long Entity => Fields["entity"].Integer;
        public Vec Position => Fields["position"].Vec;
        public double Value => Fields["value"].Number;
    }

    /// <summary>What the client knows at one tick. It never changes, so it can be kept.</summary>
    public sealed class World
    {
        public static readonly World Empty = new World();

        internal Table[] Tables = Array.Empty<Table>();
        /// <summary>For a sample: the frame that its entities are moving toward, and how far they are.</summary>
        World next;
        double share;
        /// <summary>For a sample: where some entities are predicted to be, by id.</summary>
        Dictionary<long, Vec> predicted;

        public long Epoch { get; internal set; }
        /// <summary>It has a fraction in a world that came from Sample.</summary>
        public double Tick { get; internal set; }
        /// <summary>The id of the player's entity, or 0.</summary>
        public long You { get; internal set; }
        /// <summary>The seq of the last input that was applied, or -1.</summary>
        public long Ack { get; internal set; } = -1;
        /// <summary>The ids that this frame removed because they are no longer in the world.</summary>
        public Value Died { get; internal set; }
        /// <summary>The vars that only this player sees. They are among its entity's vars too.</summary>
        public Value Personal { get; internal set; }

        /// <summary>The world's own fields: "outcome", "shared.score", "zones.crypt.cleared" and so on.</summary>
        public Row Fields => Rows(Shape.World).FirstOrDefault();
        /// <summary>Each has "player", "name" and "entity", and any public kept "vars".</summary>
        public IEnumerable<Row> Players => Rows(Shape.Players);
        /// <summary>Those that came with this frame.</summary>
        public IEnumerable<GameEvent> Events =>
            Rows(next == null ? Shape.Events : Tables.Length).Select(row => new GameEvent(row, (long)Tick));

        /// <summary>By kind, then by id.</summary>
        public IEnumerable<Entity> Entities
        {
            get
            {
                for (int table = Shape.FirstKind; table < Tables.Length; table++)
                {
                    for (int row = 0; row < Tables[table].RowCount; row++) yield return EntityAt(table, row);
                }
            }
        }

        public Entity? Find(long id)
        {
            for (int table = Shape.FirstKind; table < Tables.Length; table++)
            {
                int row = RowOf(table, id);
                if (row >= 0) return EntityAt(table, row);
            }
            return null;
        }

        /// <summary>This world, with its entities moved toward where they are in a later frame.</summary>
        public World Toward(World after, double tick)
        {
            if (tick >= after.Tick || !IsLike(after)) return after;
            var moved = (World)MemberwiseClone();
            moved.Tick = Math.Max(tick, Tick);
            moved.Died = default(Value);
            moved.next = after;
            moved.share = (moved.Tick - Tick) / (after.Tick - Tick);
            return moved;
        }

        internal World WithPlaces(Dictionary<long, Vec> places)
        {
            var moved = (World)MemberwiseClone();
            moved.predicted = places;
            return moved;
        }

        /// <summary>Whether ids and tables mean the same in both.</summary>
        internal bool IsLike(World other) => Epoch == other.Epoch && Tables.Length == other.Tables.Length;

        IEnumerable<Row> Rows(int table)
        {
            for (int row = 0; table < Tables.Length && row < Tables[table].RowCount; row++)
            {
                yield return new Row(Tables[table], row);
            }
        }

        int RowOf(int table, long id) =>
            Tables[table].RowCount == 0 ? -1 : Array.BinarySearch(Tables[table].Columns[0], id);

        Entity EntityAt(int table, int index)
        {
            long id = Tables[table].Columns[0][index];
            var row = new Row(Tables[table], index, id == You ? Personal : default(Value));
            if (predicted != null && predicted.TryGetValue(id, out Vec place)) return new Entity(row, place);
            var entity = new Entity(row, row.Vec(Tables[table].Shape.Position));
            int later = next?.RowOf(table, id) ?? -1;
            if (later < 0) return entity;
            // One that teleported or changed zone stays put, so it is never drawn where it has not been.
            Entity to = next.EntityAt(table, later);
            bool jumps = to.TeleportedAt != entity.TeleportedAt || to.Zone != entity.Zone;
            return jumps ? entity : new Entity(row, Vec.Lerp(entity.Position, to.Position, share));
        }
    }
}

using System.Collections.Generic;
using System.Linq;

namespace Foliot
{
    enum CellType { Integer, Number, Vec, Velocity, Position, Bool, Entity, Name, Text }

    /// <summary>One field of a packed table, as the welcome's layout describes it.</summary>
    sealed class Field
    {
        const string LengthPrefix = "lengths.";

        static readonly List<string> TypeNames = new List<string>
        {
            "integer", "number", "vec", "velocity", "position", "bool", "entity", "name", "text",
        };

        public readonly string Path;
        public readonly string[] Keys;
        /// <summary>It holds the length of the list at Path, whose items come before it.</summary>
        public readonly bool IsLength;
        public readonly CellType Type;
        /// <summary>A field that moves also has memories, in the Width columns after its own.</summary>
        public readonly int Column, Width;
        public readonly double Unit;
        public readonly Value Names;

        public Field(Value field, Value layout, int column)
        {
            Path = field["path"].Text ?? throw FoliotException.Damaged();
            IsLength = Path.StartsWith(LengthPrefix, System.StringComparison.Ordinal);
            Path = IsLength ? Path.Substring(LengthPrefix.Length) : Path;
            Keys = Path.Split('.');
            Type = (CellType)TypeNames.IndexOf(field["type"].Text);
            if (Type < 0) throw FoliotException.Damaged();
            Column = column;
            int dimensions = layout["dimensions"].Integer == 3 ? 3 : 2;
            Width = Moves || Type == CellType.Vec ? dimensions : Type == CellType.Text ? 16 : 1;
            Unit = Moves ? layout["step"].Number : 1.0 / 65536;
            Names = layout["names"][(int)field["names"].Integer];
        }

        public bool Moves => Type == CellType.Velocity || Type == CellType.Position;
    }

    /// <summary>The fields of one packed table: the world's, the players', the events' or a kind's.</summary>
    sealed class Shape
    {
        public const int World = 0, Players = 1, Events = 2, FirstKind = 3;

        public readonly string Name;
        public readonly List<Field> Fields = new List<Field>();
        public readonly int ColumnCount;
        /// <summary>Any of these may be null.</summary>
        public readonly Field Velocity, Position, Zone, TeleportedAt;

        readonly Dictionary<string, Field> byPath = new Dictionary<string, Field>();

        public Shape(Value table, Value layout)
        {
            Name = table["name"].Text;
            foreach (Value item in table["fields"].Items)
            {
                var field = new Field(item, layout, ColumnCount);
                ColumnCount += field.Moves ? 2 * field.Width : field.Width;
                Fields.Add(field);
                if (!field.IsLength) byPath[field.Path] = field;
            }
            Velocity = Fields.FirstOrDefault(field => field.Type == CellType.Velocity);
            Position = Fields.FirstOrDefault(field => field.Type == CellType.Position);
            Zone = Find("zone");
            TeleportedAt = Find("teleported_at");
            if (Fields.Count == 0 || (Position != null && Velocity == null)) throw FoliotException.Damaged();
        }

        public Field Find(string path) => byPath.TryGetValue(path, out Field field) ? field : null;
    }
}

using System.Collections.Generic;
using System.Linq;
using System.Text;

namespace Foliot
{
    /// <summary>The fields of an entity, a player, an event or the world itself. It never changes.</summary>
    public readonly struct Row
    {
        internal readonly Table Table;
        internal readonly int Index;
        /// <summary>For the player's own entity, the vars that only this player is sent.</summary>
        readonly Value personal;

        internal Row(Table table, int index, Value personal = default(Value))
        {
            Table = table;
            Index = index;
            this.personal = personal;
        }

        /// <summary>
        /// A field by its path, such as "health" or "vars.mana". A path such as "vars" or "vars.bag"
        /// gives a map or a list, which is built for the call.
        /// </summary>
        public Value this[string path]
        {
            get
            {
                Field field = Table?.Shape.Find(path);
                if (field != null) return new Value(Read(field));
                return path.Split('.').Aggregate(ToValue(), (value, key) =>
                    IsIndex(key) && int.TryParse(key, out int index) ? value[index] : value[key]);
            }
        }

        /// <summary>All its fields, as the map that docs/protocol.md describes.</summary>
        public Value ToValue()
        {
            var map = new Dictionary<string, object>();
            foreach (Field field in Table?.Shape.Fields ?? new List<Field>()) Store(map, field);
            foreach (string name in personal.Keys)
            {
                var vars = (Dictionary<string, object>)Child(map, "vars", new Dictionary<string, object>());
                vars[name] = personal[name].Raw;
            }
            return new Value(map);
        }

        internal long Cell(Field field, int axis = 0) =>
            field != null && axis < field.Width ? Table.Columns[field.Column + axis][Index] : 0;

        internal Vec Vec(Field field) =>
            new Vec(Cell(field, 0) * field.Unit, Cell(field, 1) * field.Unit, Cell(field, 2) * field.Unit);

        internal string Name(Field field) => field?.Names[(int)Cell(field)].Text;

        object Read(Field field)
        {
            switch (field.Type)
            {
                case CellType.Integer: return (double)Cell(field);
                case CellType.Number: return Cell(field) * field.Unit;
                case CellType.Bool: return Cell(field) != 0;
                case CellType.Entity: return Cell(field) == 0 ? null : (object)(double)Cell(field);
                case CellType.Name: return Name(field);
                case CellType.Text:
                    var bytes = new byte[4 * field.Width];
                    for (int i = 0; i < bytes.Length; i++) bytes[i] = (byte)(Cell(field, i / 4) >> (i % 4 * 8));
                    return Encoding.UTF8.GetString(bytes).Split('\0')[0];
                default:
                    var axes = new List<object>();
                    for (int axis = 0; axis < field.Width; axis++) axes.Add(Cell(field, axis) * field.Unit);
                    return axes;
            }
        }

        void Store(object into, Field field)
        {
            for (int i = 0; i < field.Keys.Length; i++)
            {
                object made = i + 1 == field.Keys.Length ? Read(field)
                    : IsIndex(field.Keys[i + 1]) ? (object)new List<object>()
                    : new Dictionary<string, object>();
                into = Child(into, field.Keys[i], made);
            }
            if (field.IsLength && into is List<object> list && Cell(field) >= 0 && Cell(field) < list.Count)
            {
                list.RemoveRange((int)Cell(field), list.Count - (int)Cell(field));
            }
        }

        static bool IsIndex(string key) => key.Length > 0 && key.All(c => c >= '0' && c <= '9');

        /// <summary>What a map or list has at a key, after adding it if it is new. Items come in order.</summary>
        static object Child(object parent, string key, object ifNew)
        {
            if (parent is List<object> list && int.TryParse(key, out int index))
            {
                if (index == list.Count) list.Add(ifNew);
                return new Value(list)[index].Raw;
            }
            if (parent is Dictionary<string, object> map && !map.ContainsKey(key)) map[key] = ifNew;
            return new Value(parent)[key].Raw;
        }
    }
}

using System;
using System.Collections.Generic;
using System.Linq;

namespace Foliot
{
    /// <summary>A position, a velocity or another vec. In two dimensions Y points down, and Z is 0.</summary>
    public readonly struct Vec
    {
        public readonly double X, Y, Z;

        public Vec(double x, double y, double z = 0)
        {
            X = x;
            Y = y;
            Z = z;
        }

        public static Vec Lerp(Vec from, Vec to, double share) => new Vec(
            from.X + (to.X - from.X) * share,
            from.Y + (to.Y - from.Y) * share,
            from.Z + (to.Z - from.Z) * share);

        public override string ToString() => FormattableString.Invariant($"({X}, {Y}, {Z})");
    }

    /// <summary>
    /// Any value in a message or a world. Asking for what is not there gives a null value, so
    /// lookups can be chained: <c>client.Game["kinds"]["hero"]["size"].Vec</c>.
    /// </summary>
    public readonly struct Value
    {
        /// <summary>Null, or a bool, double, string, byte[], List or Dictionary of more of these.</summary>
        public readonly object Raw;

        public Value(object raw)
        {
            Raw = raw;
        }

        public bool IsNull => Raw == null;
        public bool Bool => Raw is bool truth && truth;
        public double Number => Raw is double number ? number : 0;
        /// <summary>An id, a tick or a count.</summary>
        public long Integer => (long)Number;
        /// <summary>A name or a text; null for none.</summary>
        public string Text => Raw as string;
        public Vec Vec => new Vec(this[0].Number, this[1].Number, this[2].Number);

        /// <summary>How many items a list has, or keys a map.</summary>
        public int Count => List?.Count ?? Map?.Count ?? 0;
        public IEnumerable<Value> Items => List?.Select(item => new Value(item)) ?? Enumerable.Empty<Value>();
        public IEnumerable<string> Keys => Map?.Keys ?? Enumerable.Empty<string>();
        public bool Has(string key) => Map != null && Map.ContainsKey(key);

        public Value this[int index] =>
            List != null && index >= 0 && index < List.Count ? new Value(List[index]) : default(Value);

        public Value this[string key] =>
            Map != null && key != null && Map.TryGetValue(key, out object found) ? new Value(found) : default(Value);

        List<object> List => Raw as List<object>;
        Dictionary<string, object> Map => Raw as Dictionary<string, object>;
    }

    /// <summary>A refusal by the server, with its code; or "disconnected", or "bad_message".</summary>
    public sealed class FoliotException : Exception
    {
        public string Code { get; }

        public FoliotException(string code, string message) : base(message)
        {
            Code = code;
        }

        internal static FoliotException Damaged() =>
            new FoliotException("bad_message", "the server sent a damaged message");
    }
}
